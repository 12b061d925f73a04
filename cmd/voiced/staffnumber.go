package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"voiced/internal/courier"
	"voiced/internal/stafftrial"
	"voiced/internal/store"
)

type tryStaffNumberCmd struct {
	Number string `arg:"" optional:"" help:"The number to ring. By default, the branch's staff number."`
	courierFlags
}

func (c *tryStaffNumberCmd) Run(ctx context.Context) error {
	return c.withCourier(ctx, func(receivers *courier.Service) error {
		trials := stafftrial.Trials{Store: receivers.Store(), Receivers: receivers}
		trial, err := trials.Start(ctx, c.Branch, c.Number, c.actor())
		if err == nil && trial.Outcome == store.TrialRinging {
			fmt.Fprintln(os.Stderr, stafftrial.Advice(trial))
		}
		for err == nil && trial.Outcome == store.TrialRinging {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(time.Second):
				trial, err = trials.Latest(ctx, c.Branch)
			}
		}
		if err != nil {
			return err
		} else if trial.Outcome != store.TrialAnswered {
			return errors.New(stafftrial.Advice(trial))
		}
		_, err = fmt.Println(stafftrial.Advice(trial))
		return err
	})
}
