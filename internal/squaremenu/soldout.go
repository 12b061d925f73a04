package squaremenu

import (
	"context"
	"errors"
	"slices"
	"time"

	"voiced/internal/square"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/menu"
)

// followEvery is how soon a flag is noticed whose webhook is lost or not set up, and one that has lapsed.
const followEvery = 2 * time.Minute

// Wake has some node read a branch's sold-out flags now, and go on doing so.
func (s Service) Wake(ctx context.Context, branchID string) error {
	return s.Store.Transact(ctx, func(tx *store.Tx) error {
		return tx.Wake(ctx, store.Timer{What: store.TimerSoldOut, OrderID: branchID})
	})
}

// Hear takes a branch's verified webhook. One says only that something has changed.
func (s Service) Hear(ctx context.Context, branchID string, e square.Event) error {
	if e.Type != "catalog.version.updated" {
		return nil
	}
	return s.Wake(ctx, branchID)
}

// Follow is the handler of store.TimerSoldOut. It stops, and lifts what it
// had set, once the branch has no account or its menu none of Square's ids.
func (s Service) Follow(ctx context.Context, timer store.Timer) (time.Time, error) {
	branchID := timer.OrderID
	b, err := s.Store.Snapshot(ctx, branchID)
	if err != nil || b.MenuVersion == "" {
		return time.Time{}, err
	}
	m, err := s.Store.Menu(ctx, b.MenuVersion)
	if err != nil {
		return time.Time{}, err
	}
	a, err := s.Of(ctx, branchID)
	if errors.Is(err, squarepos.ErrNoAccount) || len(entries(m, func(id string) bool { return id != "" })) == 0 {
		return time.Time{}, s.Store.FollowSoldOut(ctx, branchID, nil)
	}
	var objects []square.Object
	if err == nil {
		objects, err = a.Catalog(ctx)
	}
	if err != nil {
		s.Log.Warn("Square's sold-out flags could not be read, and stand as they were", "branch", branchID, "error", err)
		return time.Now().Add(followEvery), nil
	}
	return time.Now().Add(followEvery), s.Store.FollowSoldOut(ctx, branchID, soldOut(m, objects, a.LocationID, time.Now()))
}

// soldOut returns the stock entries of a menu that a location has run out of.
func soldOut(m *menu.Menu, objects []square.Object, location string, now time.Time) []string {
	out := map[string]bool{}
	for _, o := range objects {
		var parts []square.Object
		if o.Item != nil {
			parts = o.Item.Variations
		} else if o.List != nil {
			parts = o.List.Modifiers
		}
		for _, part := range parts {
			out[part.ID] = part.Variation != nil && part.Variation.SoldOutAt(location, now) || part.Modifier != nil && part.Modifier.SoldOutAt(location, now)
		}
	}
	return entries(m, func(id string) bool { return id != "" && out[id] })
}

// entries returns the stock entries whose ids in Square are picked, and the items all of whose sizes are.
func entries(m *menu.Menu, picked func(id string) bool) (all []string) {
	for _, item := range m.Items {
		if picked(item.SquareVariation) || slices.ContainsFunc(item.Groups, func(g *menu.Group) bool {
			return !slices.ContainsFunc(g.Options, func(o *menu.Option) bool { return !picked(o.SquareVariation) })
		}) {
			all = append(all, item.SKU)
		}
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			if picked(o.SquareVariation) || picked(o.SquareModifier) {
				all = append(all, store.OptionEntry(o))
			}
		}
	}
	return all
}
