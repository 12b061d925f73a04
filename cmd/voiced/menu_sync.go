package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"voiced/internal/courier"
	"voiced/internal/squaremenu"
	"voiced/internal/squarepos"
	"voiced/internal/store"
)

type menuSyncCmd struct {
	Preview bool `env:"VOICED_PREVIEW" help:"Show what would change in the branch's menu, and change nothing."`
	Replace bool `env:"VOICED_REPLACE" help:"Keep none of the aliases, allergens and facts of the branch's menu."`
	courierFlags
}

func (c *menuSyncCmd) Run(ctx context.Context) error {
	return c.withReceivers(ctx, func(s *store.Store, receivers *courier.Service) error {
		menus := squaremenu.Service{Accounts: squarepos.Accounts{Store: s, Courier: receivers}}
		synced, err := menus.Sync(ctx, c.Branch, squaremenu.Options{Preview: c.Preview, Replace: c.Replace, Actor: c.actor()})
		for _, warning := range synced.Warnings {
			fmt.Fprintln(os.Stderr, "warning:", warning)
		}
		switch {
		case errors.Is(err, squarepos.ErrNoAccount):
			return fmt.Errorf("%w, with voiced receiver add --kind square", err)
		case err != nil:
			return err
		case c.Preview:
			return preview(synced.Old, synced.Menu)
		}
		fmt.Printf("The branch %s now has %d items (menu version %s). Sold out in Square: %d.\n", c.Branch, len(synced.Menu.Items), synced.Menu.Version(), len(synced.SoldOut))
		return nil
	})
}
