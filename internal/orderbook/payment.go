package orderbook

import (
	"context"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/menu"
)

// Terms say how a revision of an order is to be paid.
type Terms int

// The terms.
const (
	// NoLink is paid on collection, or has been paid.
	NoLink Terms = iota
	// ByLink is held until a texted link is paid.
	ByLink
	// Unreachable ought to be, but no link can be sent. A manager decides whether it goes unpaid.
	Unreachable
)

// Sale is what Terms depend on, apart from the branch's rules and what has been paid.
type Sale struct {
	Total    menu.Money
	HasPhone bool
	// ByStaff take payment as they see fit, so they start no link. Their change to an unpaid order still replaces its link.
	ByStaff bool
}

// TermsOf returns those of an order's next revision.
func TermsOf(ctx context.Context, tx Tx, o store.OrderState, b branch.Snapshot, sale Sale) (Terms, error) {
	if !b.Payment.Needed(sale.Total) {
		return NoLink, nil
	}
	standing, err := tx.PaymentStanding(ctx, o)
	switch {
	case err != nil || standing.Settled || sale.ByStaff && !standing.Awaited:
		return NoLink, err
	case sale.HasPhone && b.CanText && standing.HasSquare:
		return ByLink, nil
	}
	return Unreachable, nil
}
