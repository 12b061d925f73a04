package kitchen

import (
	"context"
	"fmt"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// checkBill holds a placement to its own sum. Its charges are not worked out
// again: whatever the rules are by now, the total is the one that was said.
func checkBill(m *menu.Menu, p order.Placement) error {
	sum := order.Total(m, p.Lines)
	for _, c := range p.Charges {
		if c.Kind != order.ChargeTaxIncluded {
			sum += c.Amount
		}
	}
	if len(p.Charges) > 0 && sum != p.Total {
		return fmt.Errorf("its lines and charges come to %s, and its total is %s", m.Currency.Format(sum), m.Currency.Format(p.Total))
	}
	return nil
}

// breach returns what the branch's hours and menus have against a caller's
// placement, if anything. What the order o already has for the same time stands.
func (p *placing) breach(o store.OrderState, b branch.Branch) *order.Refusal {
	if _, staff := p.log.(staffLog); staff {
		return nil
	}
	times, openAt := []time.Time{p.At, p.At.Add(-branch.FinishWithin)}, b.OrdersAt
	if wanted := p.Handover.At; !wanted.IsZero() {
		// A caller may collect at closing time, and a delivery that left before it may arrive after.
		times, openAt = []time.Time{wanted, wanted.Add(-p.Journey - time.Minute)}, b.DoorsAt
	}
	sameTime := o.Version > 0 && o.WantedAt.Equal(wantedAt(p.Placement))
	open, _ := openAt(times[0])
	if wasOpen, _ := openAt(times[1]); !open && !wasOpen && !sameTime {
		return &order.Refusal{Reason: order.RefusedClosed}
	}
	off, alsoOff := b.OffMenuAt(p.menu, times[0]), b.OffMenuAt(p.menu, times[1])
	for _, l := range p.Lines {
		if _, held := o.Holds[l.SKU]; slices.Contains(off, l.SKU) && slices.Contains(alsoOff, l.SKU) && (!held || !sameTime) {
			return &order.Refusal{Reason: order.RefusedSoldOut, SKU: l.SKU}
		}
	}
	return nil
}

func wantedAt(p order.Placement) time.Time { return p.Handover.At.UTC().Truncate(time.Microsecond) }

// schedule gives o the placement's time.
func (p *placing) schedule(ctx context.Context, tx orderbook.Tx, o *store.OrderState, b branch.Snapshot) error {
	// An order that staff sent early stays in the kitchen, unless its time changes.
	stays := !o.SentAt.IsZero() && !o.Upcoming && o.WantedAt.Equal(wantedAt(p.Placement))
	o.WantedAt, o.Journey = wantedAt(p.Placement), 0
	if p.Handover.Delivery {
		o.Journey = p.Journey
	}
	was := o.Upcoming
	err := orderbook.Schedule(ctx, tx, o, b, p.At)
	if o.Upcoming = o.Upcoming && !stays; was && !o.Upcoming {
		o.SentAt = time.Time{}
	}
	return err
}
