package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/callback"
	"voiced/internal/dialog"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

const (
	maxCalls, maxStreams, maxTurns = 5, 6, 30
	// patience is how long a line may be silent before the carrier or the guest gives it up.
	patience = 15 * time.Second
)

// caller is a guest with a phone.
type caller struct {
	*world
	diner.Guest
	phone string
}

// stream is a call on one node.
type stream struct {
	node   *node
	life   int
	dialog *dialog.Dialog
	// heard is the mark of the last read-back that played.
	heard string
}

func (w *world) guest(n int) {
	defer func() { w.calling-- }()
	c := caller{w, diner.Guest{Name: []string{"Ana", "John", "Lee"}[n%3], Meal: diner.Meal(w.rand), Hesitant: w.rand}, fmt.Sprintf("+120255501%02d", n)}
	for w.rand.IntN(5) < 2 {
		c.Wishes = append(c.Wishes, diner.Wish(w.rand))
	}
	c.Forgetful, c.Hungry = w.rand.IntN(5) == 0, w.rand.IntN(3) == 0
	if w.later {
		c.planAhead()
	}
	for range maxCalls {
		knew := c.Knows
		c.call()
		c.Forgetful = c.Forgetful && !knew
		if c.GaveUp || c.Knows && len(c.Wishes) == 0 && !c.Forgetful {
			return
		}
		w.sleep(w.between(5*time.Second, time.Minute))
	}
}

func (c *caller) note(m audit.Moment) {
	m.At = c.now
	c.evidence.Calls[c.phone] = append(c.evidence.Calls[c.phone], m)
}

func (c *caller) call() {
	c.count("conversations")
	c.note(audit.Moment{Dialled: true})
	c.Dial()
	id := c.newID("call")
	defer delete(c.holders, id)
	for range maxStreams {
		s := &stream{node: c.anyNode()}
		s.life, c.holders[id] = s.node.life, s
		if broke := c.converse(s, id); !broke || c.fault("hang-up on a broken line", 12) {
			return
		}
		c.count("resumes")
		c.sleep(c.between(0, 2*time.Second))
	}
}

// converse talks on one stream, and reports whether it broke.
func (c *caller) converse(s *stream, callID string) (broke bool) {
	reply, broke, err := c.ask(s, func() (dialog.Reply, error) { return c.connect(s, callID) })
	said := ""
	for range maxTurns {
		switch {
		case broke, errors.Is(err, store.ErrFenced):
			return true
		case err != nil: // the apology
			c.end(s, order.EndFault)
			return false
		}
		over := reply.Then == dialog.HangUp || reply.Then == dialog.Transfer
		played := len(reply.Phrases)
		cut, leaves := c.fault("line cut", 0.5), c.fault("hang-up", 0.5)
		repeats := !over && said == "yes" && c.fault("repeated yes", 4)
		impatient := reply.Asked == order.AskConfirm && c.fault("yes over the read-back", 2)
		if repeats {
			played = 0
		} else if cut || leaves || impatient {
			played = c.rand.IntN(played)
		}
		heard := c.listen(s, reply.Phrases[:played])
		switch {
		case over:
			return false
		case cut, leaves:
			c.end(s, order.EndHangup)
			return cut
		case repeats, impatient:
			said = "yes"
		default:
			said = c.Answer(heard)
		}
		c.note(audit.Moment{Said: said})
		turn := dialog.Turn{Words: said, Heard: s.heard}
		reply, broke, err = c.ask(s, func() (dialog.Reply, error) { return s.dialog.Hear(c.ctx, turn) })
	}
	c.end(s, order.EndHangup)
	return false
}

func (c *caller) listen(s *stream, phrases []dialog.Phrase) string {
	var texts []string
	for _, p := range phrases {
		texts = append(texts, p.Text)
		if p.ReadBack != "" {
			s.heard = p.ReadBack
		}
	}
	heard := strings.Join(texts, " ")
	c.sleep(c.between(100*time.Millisecond, 3*time.Second))
	c.note(audit.Moment{Heard: heard})
	c.Hear(heard)
	return heard
}

// ask has the stream's node work out a reply, and waits for it. A node that is
// given up on still goes on when it can.
func (c *caller) ask(s *stream, think func() (dialog.Reply, error)) (_ dialog.Reply, broke bool, _ error) {
	if s.life != s.node.life {
		return dialog.Reply{}, true, nil
	}
	var reply dialog.Reply
	var err error
	waiter, done := c.current, false
	wake := func() {
		if waiter != nil {
			waiter.due = c.now
		}
	}
	c.spawn(s.node, 0, func() {
		reply, err = think()
		if done = true; errors.Is(err, store.ErrFenced) {
			c.count("fenced")
		}
		wake()
	}, wake)
	c.sleep(patience)
	waiter = nil
	return reply, !done, err
}

func (c *caller) end(s *stream, why order.Ending) {
	if s.dialog != nil && s.life == s.node.life {
		c.spawn(s.node, 0, func() { s.dialog.End(c.ctx, why) }, nil)
	}
}

// connect begins a call, or takes it over.
func (c *caller) connect(s *stream, callID string) (_ dialog.Reply, err error) {
	log := callLog{world: c.world}
	if slices.Contains(c.calls, callID) {
		log.Log = get(c.db.TakeOver(c.ctx, callID))
	} else {
		log.Log = get(c.db.BeginCall(c.ctx, store.Call{ID: callID, Branch: c.branch.ID, Line: "sim", At: c.now}))
		c.calls = append(c.calls, callID)
	}
	records := get(c.db.Records(c.ctx, callID))
	cfg := dialog.Config{
		Ledger: callback.Contested{Ledger: ledger{log}}, Branches: c.db, Branch: get(c.db.Snapshot(c.ctx, c.branch.ID)), Log: quiet,
		Now: func() time.Time { return c.now }, CallID: callID, CanTransfer: true, Agent: agents()[c.prices],
	}
	if len(records) > 0 {
		cfg.Agent = agents()[slices.IndexFunc(agents(), func(a *dialog.Agent) bool { return a.Menu().Version() == records[0].MenuVersion })]
		if s.dialog, err = dialog.Resume(cfg, records); err != nil {
			return dialog.Reply{}, err
		}
	} else {
		cfg.OrderID, cfg.From = c.newID("order"), c.phone
		cfg.Earlier = get(callback.Earlier(c.ctx, c.world, c.branch.ID, c.phone, c.now))
		s.dialog = dialog.New(cfg)
	}
	return s.dialog.Greet(c.ctx)
}

// Past, Live and Fence are callback.Calls's.
func (w *world) Past(ctx context.Context, branchID, number string, since time.Time) (store.Past, error) {
	return w.db.Past(ctx, branchID, number, since)
}

func (w *world) Live(_ context.Context, callID string) bool {
	s := w.holders[callID]
	return s != nil && s.life == s.node.life && !s.node.pausedUntil.After(w.now)
}

func (w *world) Fence(ctx context.Context, callID string) error {
	_, err := w.db.TakeOver(ctx, callID)
	return err
}

// ledger joins a call's log to the kitchen, as the server does.
type ledger struct{ callLog }

func (l ledger) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	k := kitchen.On(book{l.world, "an order's commit", 3})
	outcome, err := k.Place(ctx, l.callLog, p, records)
	l.count(fmt.Sprint("outcome ", outcome.Status, " ", outcome.Refusal.Reason))
	switch {
	case errors.Is(err, kitchen.ErrUnknown):
		l.spawn(l.current.node, 0, func() {
			for k.Settle(l.ctx, p) != nil {
				l.sleep(time.Second)
			}
		}, nil)
		return outcome, nil
	case err == nil && l.rand.IntN(4) == 0: // the caller talks on
		l.spawn(l.current.node, l.between(0, 3*time.Second), func() {
			_, _ = l.desk().Delay(l.ctx, p.OrderID, l.between(0, time.Minute)) // without which the ticket just goes
		}, nil)
	}
	return outcome, err
}
