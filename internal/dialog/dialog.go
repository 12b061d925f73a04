package dialog

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"voiced/internal/branch"
	"voiced/internal/understand"
	"voiced/order"
	"voiced/orderfsm"
)

// Ledger makes one call's steps durable.
type Ledger interface {
	Append(ctx context.Context, records ...order.Record) error
	// Place commits a placement, together with the records that its outcome
	// gives. A commit that may or may not have happened is OutcomeUnknown; an
	// error means that it certainly did not.
	Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error)
}

// Branches tells how a branch stands now.
type Branches interface {
	Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error)
}

// Config is what one call needs.
type Config struct {
	Agent    *Agent
	Ledger   Ledger
	Branches Branches
	// Refiners run in order, after the parser.
	Refiners []Refiner
	Now      func() time.Time
	Log      *slog.Logger

	CallID, OrderID string
	// Branch is the snapshot that the call begins with.
	Branch branch.Snapshot
	// From is the caller's number, if it is known.
	From string
	// Earlier is what that number's last call left behind, or nil.
	Earlier *order.Earlier
	// Find returns the branch's latest order with a ticket number, or nil.
	Find func(ctx context.Context, number int) *order.Earlier
	// Regular returns what the orders of that number tell. It is nil for a number that is not one person's.
	Regular func() Regular
	// CanTransfer is whether the line can put the caller through to a number.
	CanTransfer bool
}

// Dialog is one call's conversation. Weigh and KeyTerms may be called at any
// time; the other methods, one at a time.
type Dialog struct {
	cfg    Config
	branch branch.Snapshot
	at     atomic.Pointer[position]
	read   atomic.Pointer[reading]
	// wary is above zero for the turns just after a card was mentioned.
	wary atomic.Int32
}

// position is where a call stands. It moves on only when a step is durable.
type position struct {
	state orderfsm.State
	seq   int
	// refs finds the reference that each private text already has.
	refs map[string]string
	last []Phrase
	// part is the last step, if it was words that the caller may go on from.
	part *part
}

// New returns a dialog that is ready to Greet.
func New(cfg Config) *Dialog {
	d := &Dialog{cfg: cfg, branch: cfg.Branch}
	d.at.Store(&position{})
	return d
}

// State is the call as of its last durable step.
func (d *Dialog) State() orderfsm.State { return d.at.Load().state }

// Seq is the number of that step.
func (d *Dialog) Seq() int { return d.at.Load().seq }

// KeyTerms are the words for a recogniser to favour, the most useful first.
func (d *Dialog) KeyTerms() []string { return d.cfg.Agent.KeyTerms() }

// Greet opens the call, or goes on with one that Resume has rebuilt.
func (d *Dialog) Greet(ctx context.Context) (Reply, error) {
	switch s := d.State(); {
	case s.OrderID == "":
		return d.advance(ctx, order.Input{Kind: order.InputStart, OrderID: d.cfg.OrderID, Phone: order.Private{Text: d.cfg.From}, Earlier: d.cfg.Earlier})
	case s.Ending == order.EndHandoff:
		return d.advance(ctx, order.Input{Kind: order.InputReturn})
	}
	return d.advance(ctx, order.Input{Kind: order.InputResume})
}

// Hear answers one turn. After an error nothing has changed.
func (d *Dialog) Hear(ctx context.Context, turn Turn) (Reply, error) {
	if turn.TakenBy != "" {
		d.refresh(ctx)
		return d.advance(ctx, order.Input{Kind: order.InputTake, Staff: turn.TakenBy})
	}
	turn, state := d.join(turn)
	return d.act(ctx, state, turn, d.understand(ctx, state, turn))
}

// Act takes a turn whose meaning is already known.
func (d *Dialog) Act(ctx context.Context, heard string, h understand.Hearing) (Reply, error) {
	return d.act(ctx, d.State(), Turn{Heard: heard}, h)
}

func (d *Dialog) act(ctx context.Context, state orderfsm.State, turn Turn, h understand.Hearing) (Reply, error) {
	d.refresh(ctx)
	if turn.Clipped { // the caller is told, and a yes before what was lost is no consent
		h.Intents = append(h.Intents, order.Intent{Kind: order.IntentUnclear})
	}
	in := order.Input{Kind: order.InputTurn, Heard: turn.Heard, Replaces: turn.Continues, Words: order.Private{Text: h.Words}, Intents: h.Intents, Model: h.Model}
	return d.advance(ctx, d.checkOwner(ctx, state, in))
}

// Silence prompts a caller who has said nothing, and in the end says goodbye.
func (d *Dialog) Silence(ctx context.Context) (Reply, error) {
	return d.advance(ctx, order.Input{Kind: order.InputSilence})
}

// End records why the line closed, unless the dialog itself ended the call.
func (d *Dialog) End(ctx context.Context, why order.Ending) {
	if s := d.State(); s.OrderID == "" || s.Ending != "" {
		return
	}
	if _, err := d.advance(ctx, order.Input{Kind: order.InputEnd, Ending: why}); err != nil {
		d.cfg.Log.Warn("the call's end was not recorded", "error", err)
	}
}

// refresh keeps the last snapshot if there is no newer one to be had: the
// kitchen checks stock again when it commits.
func (d *Dialog) refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if snapshot, err := d.cfg.Branches.Snapshot(ctx, d.branch.ID); err == nil {
		d.branch = snapshot
	}
}

// appendTimeout is how long a caller waits in silence for the database.
const appendTimeout = 4 * time.Second

// advance runs one input through the machine, and returns the reply once the
// step is durable. A hang-up does not cancel it.
func (d *Dialog) advance(ctx context.Context, in order.Input) (Reply, error) {
	ctx = context.WithoutCancel(ctx)
	first := d.step(*d.at.Load(), in)
	first.answers = d.answer(ctx, first)
	for _, effect := range first.effects {
		if effect.Kind == orderfsm.EffectPlace {
			return d.place(ctx, first, effect.Placement)
		}
	}
	next, record, reply := d.speak(first)
	ctx, cancel := context.WithTimeout(ctx, appendTimeout)
	defer cancel()
	if err := d.cfg.Ledger.Append(ctx, record); err != nil {
		return Reply{}, fmt.Errorf("record step %d: %w", record.Seq, err)
	}
	d.at.Store(&next)
	return reply, nil
}

// place commits the caller's yes, the order and the kitchen's answer as one.
func (d *Dialog) place(ctx context.Context, yes step, p order.Placement) (Reply, error) {
	p.Branch, p.CallID, p.Journey = d.branch.ID, d.cfg.CallID, d.journey(yes.after.state.Plan)
	conclude := func(o order.Outcome) (position, order.Record, Reply) {
		decided := d.step(yes.after, order.Input{Kind: order.InputOutcome, At: yes.record.Input.At, Outcome: o})
		for _, e := range yes.record.Events {
			// The outcome itself tells the number, the wait and how to pay.
			if e.Kind == order.EventInquired && (e.Inquiry.Topic == order.TopicAddress || e.Inquiry.Topic == order.TopicHours) {
				decided.answers = yes.answers
			}
		}
		return d.speak(decided)
	}
	outcome, err := d.cfg.Ledger.Place(ctx, p, func(o order.Outcome) []order.Record {
		_, record, _ := conclude(o)
		return []order.Record{yes.record, record}
	})
	if err != nil {
		return Reply{}, fmt.Errorf("place revision %d: %w", p.Revision, err)
	}
	next, _, reply := conclude(outcome)
	d.at.Store(&next)
	return reply, nil
}
