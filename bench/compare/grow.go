package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"

	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/devstack"
	"voiced/internal/load"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

// tenfoldMenu is the diner's menu, with each item also in nine styles. The names overlap, as a long menu's do.
func tenfoldMenu() (*menu.Menu, error) {
	data, err := demo.Menu().MarshalJSON()
	if err != nil {
		return nil, err
	}
	var file map[string]any
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	plain := file["items"].([]any)
	items := plain
	for _, style := range []string{"Boston", "Denver", "Memphis", "Portland", "Savannah", "Tulsa", "Vermont", "Alaska", "Nevada"} {
		for _, item := range plain {
			styled := maps.Clone(item.(map[string]any))
			styled["sku"], styled["name"] = fmt.Sprint(style, "_", styled["sku"]), fmt.Sprint(style, " ", styled["name"])
			delete(styled, "aliases")
			delete(styled, "combo")
			items = append(items, styled)
		}
	}
	file["items"] = items
	if data, err = json.Marshal(file); err != nil {
		return nil, err
	}
	return menu.Parse(data)
}

// pastOrders is about a year of a busy restaurant's. They are put within pastDays, so that the server has no backlog of transcripts to erase.
const pastOrders, pastDays = 100_000, 80

// fillOrders makes a database in a data folder, with a test branch that has a past.
func fillOrders(ctx context.Context, data string) (err error) {
	postgres, err := devstack.StartPostgres(ctx, data, os.Stderr)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, postgres.Stop()) }()
	db, err := store.Open(ctx, postgres.URL())
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.SaveBranchAndMenu(ctx, branch.Branch{ID: load.BranchID(0), Name: load.BranchName}, demo.Menu()); err != nil {
		return err
	}
	if err := (storetest.Bulk{Branch: load.BranchID(0), Orders: pastOrders, Days: pastDays}).Fill(ctx, postgres.URL()); err != nil {
		return err
	}
	return db.KeepFigures(ctx) // as a server that had been up would have
}
