package kitchen

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

const (
	// attemptTimeout leaves time to try another connection when one hangs.
	attemptTimeout = 4 * time.Second
	// sureAttempts is how often a placement that certainly failed is tried: a
	// caller is waiting. One that is in doubt is tried until the deadline.
	sureAttempts = 5
)

// Place commits a revision of an order, and with it the records that record
// gives for the outcome. A refusal is an outcome: it changes nothing but the
// log, and the same revision may be placed again with another cart.
//
// A repeat returns the first outcome and appends nothing. Because of repeats
// and retries, record may run any number of times, and must have no effects.
//
// Place ignores the cancellation of ctx, since a hang-up must not undo a yes,
// and returns within 10 seconds. With ErrUnknown the outcome is OutcomeUnknown.
func (k *Kitchen) Place(ctx context.Context, log orderbook.Log, p order.Placement, record func(order.Outcome) []order.Record) (order.Outcome, error) {
	if err := check(log, p); err != nil {
		return order.Outcome{}, fmt.Errorf("place order %q: %w", p.OrderID, err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), k.deadline)
	defer cancel()
	run := placing{Placement: p, book: k.book, log: log, record: record}
	for attempt := 1; ; attempt++ {
		err := run.attempt(ctx)
		if err == nil {
			return run.outcome, nil
		}
		if store.Transient(err) && (run.inDoubt || attempt < sureAttempts) && pause(ctx, attempt) {
			continue
		}
		if run.inDoubt && run.outcome.Status != order.OutcomeRefused {
			return order.Outcome{Status: order.OutcomeUnknown}, fmt.Errorf("place order %s: %w: %w", p.OrderID, ErrUnknown, err)
		}
		return order.Outcome{}, fmt.Errorf("place order %s: %w", p.OrderID, err)
	}
}

func check(log orderbook.Log, p order.Placement) error {
	switch {
	case p.OrderID == "" || p.Revision < 1 || p.At.IsZero():
		return errors.New("it needs an id, a revision from 1 and a time")
	case p.CallID != log.CallID() || p.Branch != log.BranchID():
		return errors.New("its call or branch is not the log's")
	case !p.Cancel && (p.Digest == "" || len(p.Lines) == 0 || len(p.Ticket) == 0):
		return errors.New("it needs a digest, lines and a ticket")
	}
	return nil
}

// pause waits longer after each attempt, and reports whether there is time for another.
func pause(ctx context.Context, attempt int) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(25 * time.Millisecond << min(attempt, 4)):
		return true
	}
}

// keyOf must never change: stored keys were made with it.
func keyOf(orderID string, revision int) store.Key {
	return sha256.Sum256(fmt.Appendf(nil, "order:%s:%d", orderID, revision))
}

// placing is one Place, over all its attempts.
type placing struct {
	order.Placement
	book   orderbook.Book
	log    orderbook.Log
	record func(order.Outcome) []order.Record
	menu   *menu.Menu

	// outcome is the last one reached. While inDoubt, it may have been committed.
	outcome order.Outcome
	inDoubt bool
}

func (p *placing) attempt(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	if p.inDoubt && p.outcome.Status == order.OutcomeRefused {
		// A refusal has no key. The log may hold it already, so it stands.
		return p.log.Append(ctx, p.record(p.outcome)...)
	}
	var claims []orderbook.Claim
	if !p.Cancel {
		var err error
		if p.menu, err = p.book.Menu(ctx, p.MenuVersion); err != nil {
			return err
		}
		if claims, err = orderbook.Claims(p.menu, p.Lines); err != nil {
			return err
		}
		if err := checkBill(p.menu, p.Placement); err != nil {
			return err
		}
	}
	repeat := false
	err := p.book.Transact(ctx, func(tx orderbook.Tx) (err error) {
		if err := tx.LockOrder(ctx, p.OrderID); err != nil {
			return err
		}
		if repeat, err = p.findAnswer(ctx, tx); err != nil || repeat {
			return err
		}
		if p.outcome, err = p.decide(ctx, tx, claims); err != nil {
			return err
		}
		return p.account(ctx, tx)
	})
	if repeat { // which wrote nothing, so its commit does not matter
		return nil
	}
	p.inDoubt = p.inDoubt || errors.Is(err, store.ErrCommitUnknown)
	return err
}

// findAnswer takes the outcome of an earlier commit, if there was one.
func (p *placing) findAnswer(ctx context.Context, tx orderbook.Tx) (bool, error) {
	first, found, err := tx.Answer(ctx, keyOf(p.OrderID, p.Revision))
	if err != nil {
		return false, err
	}
	// Any earlier attempt held the order's lock until it ended, so this look is final.
	p.inDoubt = false
	if !found {
		return false, nil
	}
	if first.Digest != p.Digest || first.Branch != p.Branch || p.Cancel != (first.Outcome.Status == order.OutcomeCancelled) {
		return false, fmt.Errorf("%w: revision %d was placed with other content", ErrConflict, p.Revision)
	}
	p.outcome = first.Outcome
	return true, nil
}

// decide writes the revision, or refuses it and writes nothing.
func (p *placing) decide(ctx context.Context, tx orderbook.Tx, claims []orderbook.Claim) (order.Outcome, error) {
	o, err := tx.OrderState(ctx, p.OrderID)
	switch {
	case errors.Is(err, store.ErrNoOrder) && p.Cancel:
		return refused(order.Refusal{Reason: order.RefusedStep}), nil
	case errors.Is(err, store.ErrNoOrder):
		o = store.OrderState{ID: p.OrderID, Branch: p.Branch, CallID: p.CallID, Status: store.StatusNew}
	case err != nil:
		return order.Outcome{}, err
	case o.Branch != p.Branch:
		return order.Outcome{}, fmt.Errorf("%w: it is another branch's", ErrConflict)
	case o.Revision > p.Revision:
		return order.Outcome{}, fmt.Errorf("%w: it is at revision %d, past %d", ErrConflict, o.Revision, p.Revision)
	case o.Status != store.StatusNew && o.Status != store.StatusPending:
		return refused(order.Refusal{Reason: order.RefusedStarted}), nil
	}

	if err := tx.LockBranch(ctx, p.Branch); err != nil {
		return order.Outcome{}, err
	}
	var b branch.Snapshot
	if !p.Cancel {
		if b, err = tx.Snapshot(ctx, o.Branch); err != nil {
			return order.Outcome{}, err
		}
		if r := p.breach(o, b.Branch); r != nil {
			return refused(*r), nil
		}
		if over, err := p.overCap(ctx, tx, o, b.Branch); err != nil {
			return order.Outcome{}, err
		} else if over {
			return refused(order.Refusal{Reason: order.RefusedTooMany}), nil
		}
	}
	short, err := orderbook.Hold(ctx, tx, &o, claims, p.Handover.At, p.At)
	if err != nil {
		return order.Outcome{}, err
	}
	if short != nil {
		return refused(short.Refusal), nil
	}
	var terms orderbook.Terms
	outcome := order.Outcome{Status: order.OutcomeCancelled, Number: o.Number}
	if p.Cancel {
		o.Status = store.StatusCancelled
	} else {
		if err := p.schedule(ctx, tx, &o, b); err != nil {
			return order.Outcome{}, err
		}
		o.Status, outcome = store.StatusNew, order.Outcome{Status: order.OutcomePlaced, Number: o.Number, ReadyAt: o.ReadyAt}
		if terms, err = p.terms(ctx, tx, o, b); err != nil {
			return order.Outcome{}, err
		}
		if waiting, waits := p.wait(o, b, terms); waits {
			o.Status, outcome = store.StatusPending, waiting
		}
	}
	o.Revision = p.Revision
	// The caller has just heard how the order stands, so nothing older is left to decide or to tell.
	if err := tx.Withdraw(ctx, o.ID, store.TaskApproval, store.TaskTellCaller, store.TaskDropped); err != nil {
		return order.Outcome{}, err
	}
	if err := orderbook.Enter(ctx, tx, &o, b.Branch, p.actor(), p.At); err != nil {
		return order.Outcome{}, err
	}
	if o.Status == store.StatusPending {
		if err := p.ask(ctx, tx, o, b, terms, outcome); err != nil {
			return order.Outcome{}, err
		}
	}
	return outcome, tx.SaveRevision(ctx, keyOf(p.OrderID, p.Revision), p.Placement, outcome)
}

func refused(r order.Refusal) order.Outcome {
	return order.Outcome{Status: order.OutcomeRefused, Refusal: r}
}
