package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"voiced/internal/app"
	"voiced/internal/courier"
	"voiced/internal/printer"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

type receiverCmd struct {
	Add    receiverAddCmd    `cmd:"" help:"Send a branch's orders to a webhook, a printer or another receiver from now on."`
	List   receiverListCmd   `cmd:"" help:"List a branch's receivers."`
	Set    receiverSetCmd    `cmd:"" help:"Give a receiver a new secret or other options."`
	Remove receiverRemoveCmd `cmd:"" help:"Stop sending to a receiver, and erase its secret."`
	Test   receiverTestCmd   `cmd:"" help:"Send a receiver one test message."`
}

// courierFlags are the flags of the commands that open a receiver's settings.
type courierFlags struct {
	staffFlags
	app.DeliverySettings
}

func (f courierFlags) withCourier(ctx context.Context, work func(*courier.Service) error) error {
	return f.withReceivers(ctx, func(_ *store.Store, s *courier.Service) error { return work(s) })
}

func (f courierFlags) withReceivers(ctx context.Context, work func(*store.Store, *courier.Service) error) error {
	return f.asStaff(ctx, func(s *store.Store) error {
		if f.SecretKey == "" && f.DatabaseURL == "" {
			dir, err := dataDir(f.Data)
			if err == nil {
				f.SecretKey, err = devSecretKey(dir)
			}
			if err != nil {
				return err
			}
		}
		cfg, err := f.Courier(nil)
		if err != nil {
			return err
		}
		return work(s, courier.New(s, cfg))
	})
}

type receiverAddCmd struct {
	Name            string            `arg:"" help:"What staff call it, such as pos."`
	Address         string            `arg:"" optional:"" help:"Where it is: a webhook's URL, or a printer's host. A print relay has none."`
	Kind            string            `env:"VOICED_RECEIVER_KIND" default:"webhook" help:"Its kind, such as webhook, printer or print-relay."`
	Secret          string            `env:"VOICED_RECEIVER_SECRET" placeholder:"SECRET" help:"Its secret, best given by the variable. If absent, one is made and printed once."`
	Option          map[string]string `env:"VOICED_RECEIVER_OPTION" placeholder:"NAME=VALUE" help:"A setting of its kind."`
	Deduplicates    bool              `env:"VOICED_RECEIVER_DEDUPLICATES" help:"It makes one ticket however often a key is sent, so a lost reply can be retried."`
	CancelOnRefusal bool              `env:"VOICED_RECEIVER_CANCEL_ON_REFUSAL" help:"An order that it refuses for good is cancelled, and not just shown to staff."`
	Attempts        int               `env:"VOICED_RECEIVER_ATTEMPTS" default:"10" placeholder:"N" help:"How often to try, from 1 to 100."`
	DeadlineMinutes int               `env:"VOICED_RECEIVER_DEADLINE_MINUTES" default:"5" placeholder:"N" help:"How long to try, from 1 to 120."`
	courierFlags
}

func (c *receiverAddCmd) Run(ctx context.Context) error {
	return c.withCourier(ctx, func(s *courier.Service) error {
		made, err := s.AddReceiver(ctx, store.Receiver{
			Branch: c.Branch, Name: c.Name, Kind: c.Kind, Deduplicates: c.Deduplicates, CancelOnRefusal: c.CancelOnRefusal,
			MaxAttempts: c.Attempts, DeadlineMinutes: c.DeadlineMinutes,
		}, courier.Settings{Address: c.Address, Secret: c.Secret, Options: c.Option}, c.actor())
		if err != nil {
			return err
		}
		added := "The orders of %s now go to %s."
		if c.Kind == store.KindSMS {
			added = "Callers of %s are now offered texts, which %s sends."
		}
		fmt.Fprintf(os.Stderr, added+" Try it with `voiced receiver test %[2]s`.\n", c.Branch, c.Name)
		if made != "" {
			if c.Kind == printer.RelayKind().Name {
				fmt.Fprintln(os.Stderr, "First run `voiced print-relay --url URL --printer HOST` in the restaurant, with VOICED_RELAY_TOKEN set to its secret.")
			}
			fmt.Fprintln(os.Stderr, "Give it this secret, which cannot be shown again:")
			_, err = fmt.Println(made)
		}
		return err
	})
}

type receiverListCmd struct{ branchFlags }

func (c *receiverListCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		receivers, err := s.Receivers(ctx, c.Branch)
		if err != nil {
			return err
		}
		says := map[bool]string{true: "yes", false: "no"}
		rows := [][]string{{"NAME", "KIND", "HOST", "DEDUPLICATES", "CANCELS ON REFUSAL", "ATTEMPTS", "DEADLINE"}}
		for _, r := range receivers {
			rows = append(rows, []string{r.Name, r.Kind, r.Host, says[r.Deduplicates], says[r.CancelOnRefusal], strconv.Itoa(r.MaxAttempts), fmt.Sprint(r.DeadlineMinutes, " min")})
		}
		return printTable(rows)
	})
}

type receiverSetCmd struct {
	Name   string            `arg:"" help:"The receiver."`
	Secret string            `env:"VOICED_RECEIVER_SECRET" placeholder:"SECRET" help:"Its new secret, best given by the variable."`
	Option map[string]string `env:"VOICED_RECEIVER_OPTION" placeholder:"NAME=VALUE" help:"A setting of its kind. One with no value is taken out, and the others stay."`
	courierFlags
}

func (c *receiverSetCmd) Run(ctx context.Context) error {
	if c.Secret != "" && len(c.Option) > 0 { // The variable may be left over from another receiver.
		return errors.New("change the secret or the options, not both at once: unset VOICED_RECEIVER_SECRET to change only the options")
	}
	return c.withCourier(ctx, func(s *courier.Service) error {
		if err := s.ChangeReceiver(ctx, c.Branch, c.Name, c.Secret, c.Option, c.actor()); err != nil {
			return err
		}
		changed := "options"
		if c.Secret != "" {
			changed = "secret"
		}
		fmt.Printf("Changed the %s of %s. Try it with `voiced receiver test %[2]s`.\n", changed, c.Name)
		return nil
	})
}

type receiverRemoveCmd struct {
	Name string `arg:"" help:"The receiver."`
	staffFlags
}

func (c *receiverRemoveCmd) Run(ctx context.Context) error {
	return c.asStaff(ctx, func(s *store.Store) error {
		if err := s.RemoveReceiver(ctx, c.Branch, c.Name, c.actor()); err != nil {
			return err
		}
		fmt.Printf("Nothing more goes to %s.\n", c.Name)
		return nil
	})
}

type receiverTestCmd struct {
	Name string `arg:"" help:"The receiver."`
	courierFlags
}

func (c *receiverTestCmd) Run(ctx context.Context) error {
	return c.withCourier(ctx, func(s *courier.Service) error {
		result, err := s.TestReceiver(ctx, c.Branch, c.Name, c.actor())
		if err != nil {
			return err
		} else if result.Outcome != delivery.Accepted {
			return fmt.Errorf("%s did not accept the test: %s", c.Name, result.Detail)
		}
		fmt.Printf("%s accepted the test: %s.\n", c.Name, result.Detail)
		return nil
	})
}
