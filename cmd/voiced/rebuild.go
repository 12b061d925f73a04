package main

import (
	"context"
	"fmt"

	"voiced/internal/store"
)

type rebuildCmd struct{ databaseFlags }

func (c *rebuildCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		mended, err := s.Rebuild(ctx)
		if err != nil {
			return err
		}
		for _, m := range mended {
			fmt.Printf("Mended %s: %d.\n", m.Table, m.Rows)
		}
		if len(mended) == 0 {
			fmt.Println("Nothing to mend: the current rows agree with the logs.")
		}
		return nil
	})
}
