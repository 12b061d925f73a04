package kitchen

import (
	"context"
	"fmt"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/order"
)

// reasonStaffOrder marks the approval of an order that staff entered and take payment for, so that no link follows it.
const reasonStaffOrder = "staff_order"

func (p *placing) byStaff() bool {
	_, staff := p.log.(staffLog)
	return staff
}

func (p *placing) terms(ctx context.Context, tx orderbook.Tx, o store.OrderState, b branch.Snapshot) (orderbook.Terms, error) {
	return orderbook.TermsOf(ctx, tx, o, b, orderbook.Sale{Total: p.Total, HasPhone: p.Phone.Ref != "", ByStaff: p.byStaff()})
}

// wait returns the outcome of an order that has to wait. A manager comes before a link, so that nobody pays for what is then rejected.
func (p *placing) wait(o store.OrderState, b branch.Snapshot, terms orderbook.Terms) (_ order.Outcome, waits bool) {
	outcome := order.Outcome{Status: order.OutcomePending, Number: o.Number}
	from := p.At.UTC().Truncate(time.Microsecond)
	if b.Approval.Needed(p.Total) || terms == orderbook.Unreachable {
		from, waits = from.Add(b.Approval.Within()), true
		outcome.DecideBy, outcome.ByText = from, p.Texts && b.CanText
	}
	if terms == orderbook.ByLink {
		outcome.PayBy, waits = from.Add(b.Payment.Within()), true
	}
	return outcome, waits
}

// ask starts what a pending order waits for first.
func (p *placing) ask(ctx context.Context, tx orderbook.Tx, o store.OrderState, b branch.Snapshot, terms orderbook.Terms, outcome order.Outcome) error {
	if outcome.DecideBy.IsZero() {
		return tx.AwaitPayment(ctx, o, p.At, outcome.PayBy)
	}
	task := store.Task{Key: fmt.Sprintf("approval/%s/%d", o.ID, o.Revision), Digest: p.Digest, DueAt: outcome.DecideBy}
	if terms == orderbook.Unreachable {
		task.Reason = store.ReasonUnpayable
	} else if terms == orderbook.NoLink && p.byStaff() && b.Payment.Needed(p.Total) {
		task.Reason = reasonStaffOrder
	}
	return orderbook.AskApproval(ctx, tx, o, b.Approval, task)
}
