package dialog

import (
	"context"

	"voiced/internal/understand"
)

// Refiner improves on what the parser made of a turn, with something slower: a
// search by meaning, or a language model. What it proposes passes the same
// guard, and is recorded as the turn's input, so it is never asked twice.
type Refiner interface {
	// Warm may start work on a partial transcript. It does not block, and may
	// be called while Refine runs.
	Warm(h understand.Hearing)
	// Refine has its own deadline. If it fails, it returns h's intents as they were.
	Refine(ctx context.Context, h understand.Hearing) understand.Hearing
}

func (d *Dialog) warm(h understand.Hearing) {
	for _, r := range d.cfg.Refiners {
		r.Warm(h)
	}
}

func (d *Dialog) refine(ctx context.Context, h understand.Hearing) understand.Hearing {
	if h.Personal() {
		return h
	}
	for _, r := range d.cfg.Refiners {
		h = r.Refine(ctx, h)
	}
	return h
}
