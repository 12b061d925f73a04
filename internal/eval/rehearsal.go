// Package eval rehearses calls through the same understanding and state
// machine as a live call, with no phone line and no real order, and scores them.
package eval

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dialog"
	"voiced/internal/understand"
	"voiced/order"
)

// Rehearsal is a call to a branch that exists only in memory, by a caller who
// listens to every reply in full.
type Rehearsal struct {
	*dialog.Dialog
	// Branch may be changed between turns.
	Branch branch.Snapshot
	// Records is what a live call would have logged.
	Records []order.Record
	// Reply is the last thing that the agent said.
	Reply dialog.Reply

	heard string
}

// The made-up details of a rehearsal. The numbers are ones reserved for fiction.
const (
	callerName   = "Alex"
	callerNumber = "+12025550100"
	staffNumber  = "+12025550199"
)

// Begin answers a call at an open branch, and brings it to start if that is given.
func Begin(ctx context.Context, agent *dialog.Agent, name string, start *Start, refiners ...dialog.Refiner) (*Rehearsal, error) {
	r := &Rehearsal{Branch: branch.Snapshot{Branch: branch.Branch{ID: "rehearsal", Name: name, StaffNumber: staffNumber}}}
	cfg := dialog.Config{
		Agent: agent, Refiners: refiners, Ledger: r, Branches: r, Branch: r.Branch, CanTransfer: true,
		CallID: "rehearsal", OrderID: "rehearsal", From: callerNumber, Now: time.Now, Log: slog.New(slog.DiscardHandler),
	}
	if start != nil && start.Asked == order.AskPhone {
		cfg.From = ""
	}
	r.Dialog = dialog.New(cfg)
	if err := r.Listen(r.Greet(ctx)); err != nil || start == nil {
		return r, err
	}
	intents := []order.Intent{{Kind: order.IntentDone}}
	for _, line := range start.Lines {
		intents = append(intents, order.Intent{Kind: order.IntentEdit, Edit: order.Edit{Lines: []order.Line{line}}})
	}
	if start.Asked != order.AskName {
		intents = append(intents, order.Intent{Kind: order.IntentName, Words: order.Private{Text: callerName}})
	}
	if err := r.Listen(r.Act(ctx, "", understand.Hearing{Intents: intents})); err != nil {
		return nil, err
	}
	if r.Reply.Unsure || r.Reply.Asked != start.Asked {
		return nil, errors.New("the menu does not allow the starting cart: " + r.Reply.Text())
	}
	return r, nil
}

// Say takes one turn.
func (r *Rehearsal) Say(ctx context.Context, words string) error {
	return r.Listen(r.Hear(ctx, dialog.Turn{Words: words, Heard: r.heard}))
}

// Listen hears a reply of the Dialog out, and passes its error on.
func (r *Rehearsal) Listen(reply dialog.Reply, err error) error {
	r.Reply = reply
	for _, p := range reply.Phrases {
		if p.ReadBack != "" {
			r.heard = p.ReadBack
		}
	}
	return err
}

// Snapshot implements dialog.Branches.
func (r *Rehearsal) Snapshot(context.Context, string) (branch.Snapshot, error) { return r.Branch, nil }

// Append implements dialog.Ledger.
func (r *Rehearsal) Append(_ context.Context, records ...order.Record) error {
	r.Records = append(r.Records, records...)
	return nil
}

// Place implements dialog.Ledger, with a kitchen that takes every order.
func (r *Rehearsal) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	outcome := order.Outcome{Status: order.OutcomePlaced, Number: 1, ReadyAt: p.At.Add(r.Branch.Wait())}
	if p.Cancel {
		outcome.Status = order.OutcomeCancelled
	}
	return outcome, r.Append(ctx, records(outcome)...)
}
