package call

import (
	"context"

	"voiced/internal/dialog"
)

// Pronouncing returns a voice that says each text as respell writes it.
func Pronouncing(v Voice, respell func(text string) string) Voice { return pronouncing{v, respell} }

type pronouncing struct {
	voice   Voice
	respell func(string) string
}

func (p pronouncing) Say(ctx context.Context, phrase dialog.Phrase, emit func(audio []byte)) error {
	phrase.Text = p.respell(phrase.Text)
	return p.voice.Say(ctx, phrase, emit)
}

func (p pronouncing) Cached(text string) []byte { return p.voice.Cached(p.respell(text)) }
