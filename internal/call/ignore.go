package call

import (
	"slices"
	"strings"
	"unicode"

	"voiced/internal/dialog"
)

// ignorable says that the turn's words are only a sign of listening, or our own voice.
func (l *loop) ignorable(words string) bool {
	if !strings.ContainsFunc(words, inWord) {
		return true
	}
	began := l.history.at(l.turn.speech.start)
	if began.busy && l.weigh(words, false) == dialog.Backchannel {
		return true
	}
	switch {
	case !began.audible:
		return false
	case !l.turn.voiced:
		return quotes(words, l.said.Text()) || l.echo.possible() && l.history.at(l.turn.speech.end).audible && !unlike(words, l.said.Text())
	case began.heard != "" && hasReadBack(l.said.Phrases):
		// The "right" of "is that right?" must not place the order.
		return quotes(words, l.said.Phrases[len(l.said.Phrases)-1].Text)
	}
	return len(strings.Fields(words)) >= 4 && quotes(words, l.said.Text())
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !inWord(r) })
}

// quotes says that words are a run of text's words.
func quotes(words, text string) bool {
	plain := func(s string) string { return " " + strings.Join(plainWords(s), " ") + " " }
	return strings.Contains(plain(text), plain(words))
}

// unlike says that words are too many, and too far from text, to be a garbled echo of it.
func unlike(words, text string) bool {
	heard, ours := plainWords(words), plainWords(text)
	total := len(heard)
	foreign := len(slices.DeleteFunc(heard, func(word string) bool { return slices.Contains(ours, word) }))
	return foreign >= 3 && 2*foreign > total
}
