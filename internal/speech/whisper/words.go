package whisper

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Word is a recognised word with its punctuation. Times are from the start of the request's Audio. They cover it
// without gaps, so a pause counts toward a word beside it.
type Word struct {
	Text       string
	Start, End time.Duration
	// Confidence is the model's own probability for the word, without the key terms' bonus.
	Confidence float64

	tokens []int
}

// words runs the search, and groups the best tokens into words.
func (s *search) words(ctx context.Context) ([]Word, error) {
	best, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	var path []*hypothesis
	for h := best; h != s.start; h = h.before {
		if h.token < tokenEnd {
			path = append(path, h)
		}
	}
	slices.Reverse(path)

	var words []Word
	var looks [][]float32
	v := s.model.vocabulary
	for _, h := range path {
		text, mark := v.text[h.token], v.isMark(h.token)
		if mark && len(words) == 0 && text != " $" {
			continue
		}
		if len(words) == 0 || text[0] == ' ' && (!mark || text == " $") {
			words, looks = append(words, Word{Confidence: 1}), append(looks, h.look[s.leadFrames:s.frames])
		}
		w := &words[len(words)-1]
		w.Text, w.tokens = w.Text+strings.TrimSpace(text), append(w.tokens, h.token)
		if !mark {
			w.Confidence *= min(1, h.chance)
		}
	}
	edges := align(looks, s.frames-s.leadFrames)
	for i := range words {
		words[i].Start, words[i].End = time.Duration(edges[i])*frameTime, time.Duration(edges[i+1])*frameTime
	}
	return words, nil
}

// isMark reports whether a token is only punctuation.
func (v *vocabulary) isMark(token int) bool {
	return !strings.ContainsFunc(v.text[token], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// leadTokens returns the words' tokens without the final punctuation, which was only the sound of a pause.
func leadTokens(v *vocabulary, words []Word) []int {
	var tokens []int
	for _, w := range words {
		tokens = append(tokens, w.tokens...)
	}
	for len(tokens) > 0 && v.isMark(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// align shares the frames among the words, in order, so that each word gets those it looked at more than the
// others did. It returns the first frame of each word, and then frames.
func align(looks [][]float32, frames int) []int {
	edges := make([]int, len(looks)+1)
	edges[len(looks)] = frames
	// score[w] is the best total for the frames so far, with the latest given to word w.
	score := make([]float32, len(looks))
	cameFrom := make([][]int, frames)
	for f := range frames {
		total := float32(1e-12)
		for _, look := range looks {
			total += look[f]
		}
		cameFrom[f] = make([]int, len(looks))
		best, bestScore := 0, float32(-1)
		for w, look := range looks {
			if score[w] > bestScore {
				best, bestScore = w, score[w]
			}
			cameFrom[f][w], score[w] = best, bestScore+look[f]/total
		}
	}
	for f, w := frames-1, len(looks)-1; f > 0 && w > 0; f-- {
		for from := cameFrom[f][w]; w > from; w-- {
			edges[w] = f
		}
	}
	return edges
}
