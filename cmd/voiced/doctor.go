package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"voiced/internal/app"
	"voiced/internal/devstack"
	"voiced/internal/doctor"
)

type doctorCmd struct {
	Branch      string        `env:"VOICED_BRANCH" placeholder:"ID" help:"The only branch to check. By default, all."`
	FallbackURL string        `env:"VOICED_FALLBACK_URL" placeholder:"URL" help:"What Twilio asks when no node answers. It is also read from a branch's Twilio account."`
	Timeout     time.Duration `env:"VOICED_DOCTOR_TIMEOUT" default:"10s" placeholder:"TIME" help:"How long each check may take."`
	Listen      string        `env:"VOICED_LISTEN" placeholder:"ADDR" help:"The server's own address, which is tried if there is no public URL."`
	Data        string        `env:"VOICED_DATA" placeholder:"DIR" help:"The data folder of a voiced dev, which is checked if no database is named."`
	app.Settings
}

func (c *doctorCmd) Run(ctx context.Context) (err error) {
	if c.Timeout <= 0 {
		return errors.New("--timeout must be more than zero")
	}
	cfg := doctor.Config{Settings: c.Settings, Listen: c.Listen, FallbackURL: c.FallbackURL, Branch: c.Branch, Timeout: c.Timeout}
	if c.DatabaseURL == "" || c.Data != "" {
		release, notFound := c.findDev(ctx, &cfg)
		if notFound != nil {
			fmt.Fprintf(os.Stderr, "voiced: %v\n", notFound) // The checks say what to set.
		} else {
			defer func() { err = errors.Join(err, release()) }()
		}
	}
	report := doctor.Run(ctx, cfg)
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := report.Write(os.Stdout); err != nil {
		return err
	}
	if report.Count(doctor.Failed) > 0 {
		return errors.New("not every check passed")
	}
	return nil
}

// findDev fills the settings that are not given from the data folder of `voiced dev`.
func (c *doctorCmd) findDev(ctx context.Context, cfg *doctor.Config) (release func() error, err error) {
	dir, err := dataDir(c.Data)
	if err != nil {
		return nil, err
	}
	dev, running := runningDev(dir)
	release = func() error { return nil }
	if cfg.DatabaseURL = cmp.Or(cfg.DatabaseURL, dev.DatabaseURL); cfg.DatabaseURL == "" {
		if running {
			return nil, errors.New("`voiced dev` was given its database: give the doctor the same VOICED_DATABASE_URL, and --data")
		}
		if cfg.DatabaseURL, release, err = devstack.OpenPostgres(ctx, dir, os.Stderr); err != nil {
			return nil, err
		}
	}
	if running {
		fmt.Printf("Checking the `voiced dev` that runs on %s.\n\n", dir)
	} else {
		fmt.Printf("`voiced dev` is not running on %s, so its Redis, speech and server are not there to check.\n\n", dir)
	}
	kept := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // The checks report one that is missing.
		return strings.TrimSpace(string(text))
	}
	cfg.AnyNumber, cfg.Listen, cfg.PublicURL = demoBranch, cmp.Or(cfg.Listen, dev.Listen), cmp.Or(cfg.PublicURL, dev.PublicURL)
	cfg.RedisURL, cfg.STTURL, cfg.TTSURL = cmp.Or(cfg.RedisURL, dev.RedisURL), cmp.Or(cfg.STTURL, dev.STTURL), cmp.Or(cfg.TTSURL, dev.TTSURL)
	cfg.SecretKey, cfg.APIToken = cmp.Or(cfg.SecretKey, kept("secret-key")), cmp.Or(cfg.APIToken, kept("token"))
	if cfg.AllowPrivate == nil {
		cfg.AllowPrivate = dev.AllowPrivate
	}
	return release, nil
}
