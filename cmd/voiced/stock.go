package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
)

type stockCmd struct {
	Entry string        `arg:"" optional:"" help:"An item's SKU, or an option as GROUP/OPTION. With none, every limit is listed."`
	Left  string        `arg:"" optional:"" help:"How many are left: a number, 0 for sold out, or unlimited."`
	For   time.Duration `env:"VOICED_STOCK_FOR" placeholder:"2h" help:"How long the limit lasts. By default, until it is changed."`
	staffFlags
}

func (c *stockCmd) Run(ctx context.Context) error {
	unlimited := strings.EqualFold(c.Left, "unlimited")
	left, err := strconv.Atoi(c.Left)
	switch {
	case c.Entry != "" && err != nil && !unlimited:
		return fmt.Errorf("say how many of %s are left: a number, 0 for sold out, or unlimited", c.Entry)
	case c.For < 0 || c.For > 0 && err != nil:
		return errors.New("--for needs a count, and a time such as 90m or 2h")
	}
	return c.asStaff(ctx, func(s *store.Store) error {
		b, err := s.Branch(ctx, c.Branch)
		if err != nil {
			return err
		}
		if unlimited {
			if limited, err := s.ClearStockAs(ctx, c.Branch, c.actor(), c.Entry); err != nil {
				return err
			} else if !limited {
				fmt.Printf("%s had no limit.\n", c.Entry)
			}
		} else if c.Entry != "" {
			limit := store.Stock{Entry: c.Entry, Left: left}
			if c.For > 0 {
				limit.Until = time.Now().Add(c.For)
			}
			if err := s.SetStockAs(ctx, c.Branch, c.actor(), limit); err != nil {
				return err
			}
		}
		return printStock(ctx, s, b)
	})
}

func printStock(ctx context.Context, s *store.Store, b branch.Branch) error {
	limits, err := s.Stock(ctx, b.ID)
	if err != nil {
		return err
	}
	rows := [][]string{{"ENTRY", "LEFT", "UNTIL"}}
	for _, limit := range limits {
		row := []string{limit.Entry, strconv.Itoa(limit.Left), ""}
		if limit.Left == 0 {
			row[1] = "sold out"
		}
		if !limit.Until.IsZero() {
			row[2] = b.Local(limit.Until).Format("Jan 2 15:04")
		}
		rows = append(rows, row)
	}
	return printTable(rows)
}
