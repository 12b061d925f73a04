package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"voiced/internal/paylink"
	"voiced/internal/store"
)

type paymentCmd struct {
	List  paymentListCmd  `cmd:"" help:"List the orders that wait for their link to be paid."`
	Waive paymentWaiveCmd `cmd:"" help:"Place one of them now, to be paid on collection."`
}

type paymentListCmd struct{ branchFlags }

func (c *paymentListCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		b, err := s.Branch(ctx, c.Branch)
		if err != nil {
			return err
		}
		orders, err := s.UnpaidOrders(ctx, c.Branch)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "ORDER", "SINCE", "CALLER", "TOTAL"}}
		for _, o := range orders {
			rows = append(rows, []string{
				o.ID, "#" + strconv.Itoa(o.Number), b.Local(o.PlacedAt).Format("Jan 2 15:04"), strings.TrimSpace(o.Name + " " + o.Phone), o.Currency.Format(o.Total),
			})
		}
		return printTable(rows)
	})
}

type paymentWaiveCmd struct {
	ID string `arg:"" help:"The order's id, from voiced payment list."`
	staffFlags
}

func (c *paymentWaiveCmd) Run(ctx context.Context) error {
	return c.asStaff(ctx, func(s *store.Store) error {
		if err := paylink.Waive(ctx, s, c.Branch, c.ID, c.actor()); err != nil {
			return err
		}
		fmt.Println("The order is placed, to be paid on collection. Its link will be deleted.")
		return nil
	})
}
