package squarepos

import (
	"context"
	"encoding/json"
	"fmt"

	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/menu"
)

// Request returns the body that makes an order, or a link for it, under a key. It
// is the same on every call until the store forgets it, and Square's total for it is the order's.
func (a *Account) Request(ctx context.Context, key string, m delivery.Message, byLink bool) (json.RawMessage, error) {
	if byLink {
		return a.request(ctx, key, m, paidByLink)
	}
	return a.request(ctx, key, m, paidOnCollection)
}

func (a *Account) request(ctx context.Context, key string, m delivery.Message, paid payment) (json.RawMessage, error) {
	request, err := a.store.KeptRequest(ctx, key)
	if err != nil || request != nil {
		return request, err
	}
	dishes, err := a.store.Menu(ctx, m.Order.MenuVersion)
	if err != nil {
		return nil, err
	}
	d, err := a.draft(dishes, m, paid)
	if err != nil {
		return nil, err
	}
	if d.taxed {
		b, err := a.store.Snapshot(ctx, m.Order.Branch)
		if err != nil {
			return nil, err
		}
		d.feeTax = d.taxOnFees(b.Pricing.Taxes)
	}
	o, differs, err := a.price(ctx, d)
	if err != nil {
		return nil, err
	}
	if request, err = square.OrderRequest(key, o); err != nil {
		return nil, err
	}
	err = a.store.Transact(ctx, func(tx *store.Tx) (err error) {
		if request, err = tx.KeepRequest(ctx, key, m.Order.ID, request); err != nil || differs.reason == "" {
			return err
		}
		return a.tell(ctx, tx, m.Order, differs.reason, differs.detail)
	})
	return request, err
}

type difference struct{ reason, detail string }

// maxRounding is how far apart two ways of rounding the same taxes may come out.
const maxRounding menu.Money = 2

// price has Square work the order out from its own catalog. If that is not
// the total that the caller was told, the order goes at our prices instead.
func (a *Account) price(ctx context.Context, d draft) (square.Order, difference, error) {
	o := d.order(atCatalog)
	theirs, err := a.Calculate(ctx, o)
	if square.Has(err, square.CodeNotFound) {
		o = d.order(adHoc)
		_, err = a.Calculate(ctx, o) // It may be the location that is not found.
		return o, difference{store.ReasonNotInCatalog, "Something on it is no longer in Square's catalog, so its items went by name. Sync the menu."}, err
	}
	over := theirs.Total.Amount - d.total
	if err != nil || over == 0 && theirs.Total.Currency == d.currency {
		return o, difference{}, err
	}
	name, unexplained := "Rounding", over
	if d.feeTax > 0 && over < 0 {
		name, unexplained = "Tax on fees", over+d.feeTax
	}
	if max(unexplained, -unexplained) <= maxRounding && theirs.Total.Currency == d.currency && d.taxed {
		d.charge(&o, name, -over)
		if rounded, err := a.Calculate(ctx, o); err != nil || rounded.Total.Amount == d.total {
			return o, difference{}, err
		}
	}
	differs := difference{store.ReasonTotalDiffers, fmt.Sprintf(
		"Square's prices and taxes make it %s, and the caller was told %s, which is what Square is sent. Sync the menu, and compare the taxes.",
		d.currency.Format(theirs.Total.Amount), d.currency.Format(d.total))}
	o = d.order(atOurs)
	if theirs, err = a.Calculate(ctx, o); err == nil && theirs.Total.Amount != d.total { // With nothing of the catalog's left, there is nothing to differ.
		o = d.order(adHoc)
	}
	return o, differs, err
}
