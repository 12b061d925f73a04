// Package courier takes orders to their receivers. Courier carries out what
// package dispatch decides, and reaches storage only through a Book, so that a
// simulation can run it on a Book in memory and a clock of its own. Service
// is the Book in PostgreSQL, with what staff do about receivers and tasks.
package courier

import (
	"context"
	"log/slog"
	"time"

	"voiced/internal/dispatch"
	"voiced/kitchen/delivery"
)

// Book keeps routes.
type Book interface {
	// Receiver returns a receiver, ready to use. An error means to try later.
	Receiver(ctx context.Context, receiverID string) (delivery.Receiver, error)
	// Change commits what change does to a route, with its effects. If change
	// returns a revision other than zero, Change returns the order at it.
	Change(ctx context.Context, orderID, receiverID string, change func(*dispatch.Route) (revision int)) (delivery.Order, error)
}

// Courier works routes. Any number may work the same one at once.
type Courier struct {
	Book   Book
	Timing dispatch.Timing
	Now    func() time.Time
	Log    *slog.Logger
}

// Work does all that is due on a route, and returns when to come back: zero for never.
func (c Courier) Work(ctx context.Context, orderID, receiverID string) (time.Time, error) {
	receiver, err := c.Book.Receiver(ctx, receiverID)
	if err != nil {
		return time.Time{}, err
	}
	asker, canAsk := receiver.(delivery.Asker)
	for {
		var next dispatch.Action
		var replaced int
		contents, err := c.Book.Change(ctx, orderID, receiverID, func(r *dispatch.Route) int {
			next = r.Next(c.Now(), c.Timing, canAsk)
			replaced = replacedBy(next.Parcel, r)
			return next.Parcel.Revision
		})
		p := next.Parcel
		if err != nil || p.Key == "" {
			return next.Until, err
		}

		// A person who has it sent again may have passed it on meanwhile.
		message := delivery.Message{Key: p.Key, Type: p.Type, At: p.At, Order: contents, Again: p.Reached || p.Spent > 0}
		if _, wanted := receiver.(interface{ ShowsChanges() }); wanted && replaced > 0 {
			// The whole order is sent in any case, so a failure here does not hold it up.
			if before, err := c.Book.Change(ctx, orderID, receiverID, func(*dispatch.Route) int { return replaced }); err == nil {
				message.Before = &before
			}
		}

		// A node that was paused past its time sends nothing: another may have gone on.
		result := delivery.Result{Outcome: delivery.Refused, Detail: "the server was too slow to send it"}
		left := next.Until.Sub(c.Now())
		attempt, cancel := context.WithTimeout(ctx, left)
		if p.State == dispatch.Asking {
			result = asker.Ask(attempt, p.Key)
		} else if left > 0 {
			result = receiver.Send(attempt, message)
		}
		cancel()
		if result.Outcome != delivery.Accepted {
			c.Log.Warn("a receiver did not take an order", "order", orderID, "receiver", receiverID, "attempt", p.Attempts, "outcome", result.Outcome, "detail", result.Detail)
		}
		if err := c.finish(ctx, orderID, receiverID, func(r *dispatch.Route) int {
			r.Finish(p, result, c.Now(), c.Timing, canAsk)
			return 0
		}); err != nil {
			return time.Time{}, err
		}
	}
}

// replacedBy is the revision that the receiver has before a change, or zero if that is not certain.
func replacedBy(change dispatch.Parcel, r *dispatch.Route) (revision int) {
	for _, p := range r.Parcels {
		switch {
		case change.Type != delivery.Revised || p.Key == change.Key:
			return revision
		case p.Doubt:
			revision = 0
		case p.Reached:
			revision = p.Revision
		}
	}
	return 0
}

// finishTries outlasts a restart of the database, since a result that is lost
// leaves a person to check the ticket.
const finishTries = 60

func (c Courier) finish(ctx context.Context, orderID, receiverID string, record func(*dispatch.Route) int) error {
	for try := 1; ; try++ {
		_, err := c.Book.Change(ctx, orderID, receiverID, record)
		if err == nil || try == finishTries {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(c.Timing.Slack / 8):
		}
	}
}
