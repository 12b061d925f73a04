package main

import (
	"context"
	"fmt"
	"slices"

	"voiced/internal/branch"
	"voiced/internal/store"
)

type blockCmd struct {
	Add    blockAddCmd    `cmd:"" help:"Refuse a number's calls from now on."`
	List   blockListCmd   `cmd:"" help:"List a branch's blocked numbers."`
	Remove blockRemoveCmd `cmd:"" help:"Take a number's calls again."`
}

type blockAddCmd struct {
	Number string `arg:"" help:"The caller's phone number."`
	staffFlags
}

func (c *blockAddCmd) Run(ctx context.Context) error {
	return c.asStaff(ctx, func(s *store.Store) error {
		blocked, err := s.Block(ctx, c.Branch, c.Number, c.actor())
		if err == nil {
			fmt.Printf("Calls from %s are refused.\n", blocked.Number)
		}
		return err
	})
}

type blockListCmd struct{ branchFlags }

func (c *blockListCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		b, err := s.Branch(ctx, c.Branch)
		if err != nil {
			return err
		}
		all, err := s.BlockedNumbers(ctx, c.Branch)
		if err != nil {
			return err
		}
		rows := [][]string{{"NUMBER", "SINCE", "BY"}}
		for _, blocked := range all {
			rows = append(rows, []string{blocked.Number, b.Local(blocked.At).Format("2006-01-02 15:04"), blocked.Actor})
		}
		return printTable(rows)
	})
}

type blockRemoveCmd struct {
	Number string `arg:"" help:"The blocked number."`
	staffFlags
}

func (c *blockRemoveCmd) Run(ctx context.Context) error {
	return c.asStaff(ctx, func(s *store.Store) error {
		country, err := s.Country(ctx, c.Branch)
		if err != nil {
			return err
		}
		all, err := s.BlockedNumbers(ctx, c.Branch)
		if err != nil {
			return err
		}
		number, _ := branch.E164(c.Number, country) // no other is blocked
		i := slices.IndexFunc(all, func(b store.Blocked) bool { return b.Number == number })
		if i < 0 {
			return fmt.Errorf("%w: see `voiced block list`", store.ErrNotBlocked)
		}
		if err := s.Unblock(ctx, c.Branch, all[i].ID, c.actor()); err != nil {
			return err
		}
		fmt.Printf("Calls from %s are taken again.\n", number)
		return nil
	})
}
