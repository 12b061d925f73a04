package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"voiced/internal/branch"
	"voiced/internal/devstack"
	"voiced/internal/store"
	"voiced/menu"
)

type menuCmd struct {
	Import menuImportCmd `cmd:"" help:"Load a menu into a branch, which is made if it is new."`
	Schema menuSchemaCmd `cmd:"" help:"Print the JSON Schema of a menu file."`
}

type menuSchemaCmd struct{}

func (menuSchemaCmd) Run() error {
	schema, err := menu.Schema()
	if err != nil {
		return err
	}
	_, err = fmt.Printf("%s\n", schema)
	return err
}

type menuImportCmd struct {
	File        string   `arg:"" help:"The menu file."`
	Out         string   `env:"VOICED_OUT" placeholder:"MENU.json" help:"Only check the file and write it here. No database is needed."`
	Branch      string   `env:"VOICED_BRANCH" default:"demo" placeholder:"ID" help:"The branch to load it into."`
	Number      []string `env:"VOICED_NUMBER" placeholder:"+1…" help:"The numbers that reach the branch, in place of those it has."`
	StaffNumber string   `env:"VOICED_STAFF_NUMBER" placeholder:"+1…" help:"Where callers are put through to a person."`
	TimeZone    string   `env:"VOICED_TIME_ZONE" placeholder:"ZONE" help:"The branch's time zone, such as America/Chicago. UTC for a new branch, if absent."`
	databaseFlags
}

func (c *menuImportCmd) Run(ctx context.Context) error {
	m, err := readMenu(c.File)
	if err != nil {
		return err
	}
	named := map[string]string{}
	for _, item := range m.Items {
		if sku, repeated := named[strings.ToLower(item.Name)]; repeated {
			fmt.Fprintf(os.Stderr, "warning: %s and %s are both named %q, so a caller cannot tell them apart\n", sku, item.SKU, item.Name)
		}
		named[strings.ToLower(item.Name)] = item.SKU
	}
	if c.Out != "" {
		data, err := json.MarshalIndent(m, "", "  ")
		if err != nil {
			return err
		}
		// An owner edits this file, and should not meet "Mac \u0026 Cheese" in it.
		text := strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">").Replace(string(data))
		return writeFile(c.Out, []byte(text+"\n"), 0o644)
	}
	return c.withStore(ctx, func(s *store.Store) error {
		b, err := s.Branch(ctx, c.Branch)
		if err != nil && !errors.Is(err, branch.ErrUnknown) {
			return err
		}
		b.ID, b.Name = c.Branch, cmp.Or(m.Name, b.Name)
		b.StaffNumber, b.TimeZone = cmp.Or(c.StaffNumber, b.StaffNumber), cmp.Or(c.TimeZone, b.TimeZone)
		if c.Number != nil {
			b.Numbers = c.Number
		}
		if err := s.SaveBranchAndMenu(ctx, b, m); err != nil {
			return err
		}
		fmt.Printf("The branch %s now has %d items (menu version %s).\n", b.ID, len(m.Items), m.Version())
		return nil
	})
}

// databaseFlags are the flags of every command that works on a database.
type databaseFlags struct {
	DatabaseURL string `env:"VOICED_DATABASE_URL" placeholder:"URL" help:"The database. By default, that of voiced dev."`
	Data        string `env:"VOICED_DATA" placeholder:"DIR" help:"The data folder of a voiced dev, running or not."`
}

func (f databaseFlags) withStore(ctx context.Context, work func(*store.Store) error) (err error) {
	if f.DatabaseURL == "" {
		if f.Data, err = dataDir(f.Data); err != nil {
			return err
		}
		var release func() error
		if f.DatabaseURL, release, err = devstack.OpenPostgres(ctx, f.Data, os.Stderr); err != nil {
			return fmt.Errorf("%w; name a database with --database-url or --data", err)
		}
		defer func() { err = errors.Join(err, release()) }()
	}
	s, err := store.Open(ctx, f.DatabaseURL)
	if err != nil {
		return err
	}
	defer s.Close()
	return work(s)
}
