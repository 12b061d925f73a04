package eval

import (
	"context"
	"fmt"
	"slices"

	"voiced/internal/audio"
	"voiced/internal/dialog"
	"voiced/menu"
	"voiced/order"
	"voiced/stt"
)

// Result is how one case went.
type Result struct {
	ID      string     `json:"id"`
	Lines   []Line     `json:"lines"`
	Total   string     `json:"total"`
	Placed  bool       `json:"placed"`
	Handoff bool       `json:"handoff"`
	Name    string     `json:"name"`
	Phone   string     `json:"phone"`
	Unsure  bool       `json:"unsure"`
	Turns   []Exchange `json:"turns"`
	// Failures says how it differs from what the case expects.
	Failures []string `json:"failures,omitempty"`

	checked, wrongCart bool
}

// Line is a cart line that always shows its list of modifiers.
type Line struct {
	SKU       string           `json:"sku"`
	Quantity  int              `json:"quantity"`
	Modifiers []order.Modifier `json:"modifiers"`
	Notes     []order.Note     `json:"notes,omitempty"`
}

// Exchange is one turn and its reply.
type Exchange struct {
	Heard string `json:"heard"`
	Reply string `json:"reply"`
}

// Runner runs cases on one menu.
type Runner struct {
	Menu  *menu.Menu
	Agent *dialog.Agent
	// Recognizer is needed only for audio turns.
	Recognizer stt.Recognizer
	// Refiners each make one for a call.
	Refiners []func(*dialog.Agent) dialog.Refiner
}

// NeedsAudio reports whether any case has an audio turn.
func NeedsAudio(cases []Case) bool {
	return slices.ContainsFunc(cases, func(c Case) bool {
		return slices.ContainsFunc(c.Turns, func(t Turn) bool { return t.Audio != "" })
	})
}

// Run rehearses one case and checks it. An error means that it could not run.
func (r Runner) Run(ctx context.Context, c Case) (Result, error) {
	var refiners []dialog.Refiner
	for _, refiner := range r.Refiners {
		refiners = append(refiners, refiner(r.Agent))
	}
	call, err := Begin(ctx, r.Agent, r.Menu.Name, c.Start, refiners...)
	if err != nil {
		return Result{}, err
	}
	result := Result{ID: c.ID, Lines: []Line{}, Turns: []Exchange{}}
	for _, turn := range c.Turns {
		words, err := r.words(ctx, turn)
		if err != nil {
			return Result{}, err
		}
		if call.State().Ending != "" { // nobody is there to reply
			result.Turns = append(result.Turns, Exchange{Heard: words})
			continue
		}
		if err := call.Say(ctx, words); err != nil {
			return Result{}, err
		}
		result.Turns = append(result.Turns, Exchange{words, call.Reply.Text()})
	}

	state := call.State()
	lines := order.Merge(r.Menu, state.Cart.Lines())
	for _, l := range lines {
		result.Lines = append(result.Lines, Line{l.SKU, l.Quantity, append([]order.Modifier{}, l.Modifiers...), l.Notes})
	}
	result.Total = r.Menu.Currency.Format(order.Total(r.Menu, lines))
	result.Placed, result.Handoff, result.Unsure = state.Placed != nil && state.Placed.Outcome.Status == order.OutcomePlaced, state.Handoff != "", call.Reply.Unsure
	result.Name, result.Phone = state.Name.Text, state.Phone.Text
	if c.Expect != nil {
		result.check(r.Menu, *c.Expect, lines, call.Reply.Text())
	}
	return result, nil
}

func (r Runner) words(ctx context.Context, turn Turn) (string, error) {
	if turn.Text != nil {
		return *turn.Text, nil
	}
	clip, err := audio.ReadWAVFile(turn.Audio)
	if err != nil {
		return "", err
	}
	words, err := stt.Transcribe(ctx, r.Recognizer, clip, r.Agent.KeyTerms())
	if err != nil {
		return "", fmt.Errorf("recognise %s: %w", turn.Audio, err)
	}
	return words, nil
}
