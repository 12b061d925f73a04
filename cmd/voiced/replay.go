package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"voiced/internal/replay"
	"voiced/internal/store"
)

type replayCmd struct {
	Call string `arg:"" optional:"" help:"The id of a call to show step by step: an order's call_id."`
	All  bool   `env:"VOICED_ALL" help:"Check every stored call."`
	databaseFlags
}

func (c *replayCmd) Validate() error {
	if c.All == (c.Call != "") {
		return errors.New("give either a call's id or --all")
	}
	return nil
}

func (c *replayCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		if c.All {
			return replayAll(ctx, s)
		}
		if _, err := s.Call(ctx, c.Call); err != nil {
			return err
		}
		records, err := s.Records(ctx, c.Call)
		if err != nil {
			return err
		}
		if err := replay.Show(os.Stdout, records); err != nil {
			return err
		}
		_, err = replay.New(s).Check(ctx, records)
		return err
	})
}

func replayAll(ctx context.Context, s *store.Store) error {
	checker := replay.New(s)
	var calls, steps, older, differ int
	for after := ""; ; {
		ids, err := s.CallIDs(ctx, after)
		if err != nil {
			return err
		} else if len(ids) == 0 {
			break
		}
		for _, after = range ids {
			records, err := s.Records(ctx, after)
			if err != nil {
				return err
			}
			skipped, err := checker.Check(ctx, records)
			if difference := new(replay.DifferenceError); errors.As(err, &difference) {
				fmt.Println(difference)
				differ++
			} else if err != nil {
				return err
			}
			calls, steps, older = calls+1, steps+len(records), older+skipped
		}
	}
	if older > 0 {
		fmt.Printf("%d steps were decided by an older version, and taken as stored.\n", older)
	}
	if differ > 0 {
		return fmt.Errorf("%d of %d calls differ", differ, calls)
	}
	fmt.Printf("Replayed %d calls, %d steps: no differences.\n", calls, steps)
	return nil
}
