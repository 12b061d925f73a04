package whisper

import (
	"slices"
	"strings"
)

var digitWords = strings.Fields("oh zero one two three four five six seven eight nine")

// countDigits counts the digits in folded text, as figures or as words.
func countDigits(text string) (digits int) {
	for word := range strings.FieldsSeq(text) {
		if strings.Trim(word, "0123456789") == "" {
			digits += len(word)
		} else if slices.Contains(digitWords, word) {
			digits++
		}
	}
	return digits
}

// phoneBonus favours a whole telephone number. Whisper writes digits in groups, and loses or doubles a repeated one.
func phoneBonus(text string) float64 {
	const local, withArea, bonus = 7, 10, 3.0
	if digits := countDigits(text); digits == local || digits == withArea {
		return bonus
	}
	return 0
}

// loops reports whether folded text ends by repeating itself more than people do.
func loops(text string) bool {
	const maxRepeats, maxRepeatedDigits, sentence = 3, 10, 5
	words := strings.Fields(text)
	for size := 1; size <= len(words)/2; size++ {
		unit, repeats := words[len(words)-size:], 1
		for at := len(words) - 2*size; at >= 0 && slices.Equal(words[at:at+size], unit); at -= size {
			repeats++
		}
		if countDigits(strings.Join(unit, " ")) >= size {
			if repeats > 2 && repeats*size > maxRepeatedDigits {
				return true
			}
		} else if repeats > maxRepeats || (repeats > 1 && size >= sentence) {
			return true
		}
	}
	return false
}

// focus returns the frame by which half of the model's attention is spent, or 0 if it looked mostly elsewhere.
// The first few frames are where it rests when it needs no audio, and do not count.
func focus(look []float32) int {
	const resting = 10
	var share float32
	for f := resting; f < len(look); f++ {
		if share += look[f]; share > 0.5 {
			return f
		}
	}
	return 0
}
