// Package squaremenu makes a branch's menu from its Square account, and keeps
// what is sold out there sold out here.
package squaremenu

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"voiced/internal/menuedit"
	"voiced/internal/pricelist"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/menu/importer"
)

// Service syncs menus. Log is needed only by Follow.
type Service struct {
	squarepos.Accounts
	Log *slog.Logger
}

// Options say how to sync.
type Options struct {
	// Preview saves nothing.
	Preview bool
	// Replace keeps none of the aliases, allergens and facts of the branch's menu.
	Replace bool
	// Actor is who is logged as having saved the menu.
	Actor string
}

// Result is what a sync made, or would make.
type Result struct {
	importer.Result
	// Old is the menu that the branch had, or nil.
	Old *menu.Menu
	// SoldOut holds SKUs, and options as "group id/option id".
	SoldOut []string
}

// Sync reads the catalog of a branch's Square location and makes it the branch's menu. From
// then on, sold-out flags follow Square. A branch with no account gives squarepos.ErrNoAccount.
func (s Service) Sync(ctx context.Context, branchID string, o Options) (r Result, err error) {
	a, err := s.Of(ctx, branchID)
	if err != nil {
		return r, err
	}
	location, err := a.Location(ctx, a.LocationID)
	if err != nil {
		return r, err
	}
	objects, err := a.Catalog(ctx)
	if err != nil {
		return r, err
	}
	// The old menu is read last, so that an edit made while Square answered is kept.
	b, err := s.Store.Snapshot(ctx, branchID)
	if err == nil && b.MenuVersion != "" {
		r.Old, err = s.Store.Menu(ctx, b.MenuVersion)
	}
	if err != nil {
		return r, err
	}
	c := readCatalog(objects, location)
	list, err := pricelist.FromCatalog(location.Currency, c.variations)
	if err != nil {
		return r, err
	}
	if err := keep(list, r.Old, o.Replace); err != nil {
		return r, err
	}
	list.File.Name = cmp.Or(list.File.Name, b.Name, location.Name)
	r.Warnings = slices.Concat(c.warnings, list.Warnings)
	if r.Menu, err = list.File.Build(); err != nil {
		return r, err
	}
	if r.SoldOut = soldOut(r.Menu, objects, location.ID, time.Now()); o.Preview {
		return r, nil
	}
	if err := s.Store.ReplaceMenu(ctx, b.MenuVersion, r.Menu, store.Action{Branch: branchID, Actor: o.Actor, Action: "sync_menu", Subject: "Square"}); err != nil {
		return r, err
	}
	if err := s.Store.FollowSoldOut(ctx, branchID, r.SoldOut); err != nil {
		return r, err
	}
	return r, s.Wake(ctx, branchID)
}

func keep(list *pricelist.List, previous *menu.Menu, replace bool) error {
	if previous == nil {
		return nil
	}
	old, err := menuedit.Open(previous)
	if err != nil {
		return err
	}
	if list.File.Country = old.Country; replace {
		return nil
	}
	if list.Continues(old) {
		list.Keep(old)
	} else {
		list.Warnings = append(list.Warnings, "few items are on the menu that this replaces, so none of its aliases, allergens or facts are kept")
	}
	return nil
}
