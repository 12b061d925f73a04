package menucheck

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"voiced/internal/dialog"
	"voiced/menu"
	"voiced/stt"
	"voiced/tts"
)

// Speech plays the caller: the voice says a name at phone quality, and the recogniser hears it.
type Speech struct {
	Voice      tts.Synthesizer
	Recognizer stt.Recognizer
}

// Trial is how one spoken name fared.
type Trial struct {
	Item         *menu.Item
	Heard, Reply string
	Outcome      Outcome
}

// Sample returns n of a menu's items in the menu's order, the same ones for the same seed. With n of 0 it returns all.
func Sample(m *menu.Menu, n int, seed uint64) []*menu.Item {
	if n <= 0 || n >= len(m.Items) {
		return m.Items
	}
	places := rand.New(rand.NewPCG(seed, 0)).Perm(len(m.Items))[:n]
	slices.Sort(places)
	items := make([]*menu.Item, n)
	for i, at := range places {
		items[i] = m.Items[at]
	}
	return items
}

// Order asks for an item aloud. The recogniser has the menu's key terms, as on a call.
func (s Speech) Order(ctx context.Context, agent *dialog.Agent, item *menu.Item) (Trial, error) {
	words := request(cmp.Or(item.Pronunciation, item.Name)) + "."
	heard, err := s.hear(ctx, words, agent.KeyTerms())
	for n := 1; n < tries && err != nil && ctx.Err() == nil; n++ {
		heard, err = s.hear(ctx, words, agent.KeyTerms())
	}
	if err != nil {
		return Trial{}, fmt.Errorf("say %q: %w", item.Name, err)
	}
	reply, outcome, err := try(ctx, agent, item.SKU, heard)
	return Trial{item, heard, reply, outcome}, err
}

// tries allows for a busy machine, on which speech misses a live call's deadlines.
const tries = 3

func (s Speech) hear(ctx context.Context, words string, keyTerms []string) (string, error) {
	var clip bytes.Buffer
	if err := s.Voice.Synthesize(ctx, &clip, tts.Request{Text: words}); err != nil {
		return "", err
	}
	return stt.Transcribe(ctx, s.Recognizer, clip.Bytes(), keyTerms)
}
