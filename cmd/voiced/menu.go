package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"voiced/internal/devstack"
	"voiced/internal/store"
	"voiced/menu"
)

type menuCmd struct {
	Import menuImportCmd `cmd:"" help:"Load a menu or a spreadsheet into a branch, which is made if it is new."`
	Sync   menuSyncCmd   `cmd:"" help:"Load a branch's menu from its Square account, and follow what is sold out there."`
	Choice menuChoiceCmd `cmd:"" help:"Give every item of a category one more choice, such as a spice level."`
	Export menuExportCmd `cmd:"" help:"Print a branch's menu as JSON, which import reads back."`
	Check  menuCheckCmd  `cmd:"" help:"Order every item by name, and list those that fail or sound alike."`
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

type menuExportCmd struct {
	Out    string `env:"VOICED_OUT" placeholder:"MENU.json" help:"Write it here, and not to standard output."`
	Branch string `env:"VOICED_BRANCH" default:"demo" placeholder:"ID" help:"The branch whose menu it is."`
	databaseFlags
}

func (c *menuExportCmd) Run(ctx context.Context) error {
	m, err := c.branchMenu(ctx, c.Branch)
	if err != nil {
		return err
	}
	return writeMenu(c.Out, m)
}

// writeMenu writes to standard output if there is no path.
func writeMenu(path string, m *menu.Menu) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	// An owner edits this file, and should not meet "Mac \u0026 Cheese" in it.
	text := strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">").Replace(string(data)) + "\n"
	if path == "" {
		_, err = fmt.Print(text)
		return err
	}
	return writeFile(path, []byte(text), 0o644)
}

func (f databaseFlags) branchMenu(ctx context.Context, id string) (m *menu.Menu, err error) {
	err = f.withStore(ctx, func(s *store.Store) error {
		now, err := s.Snapshot(ctx, id)
		if err != nil {
			return err
		} else if now.MenuVersion == "" {
			return fmt.Errorf("the branch %s has no menu: load one with voiced menu import", id)
		}
		m, err = s.Menu(ctx, now.MenuVersion)
		return err
	})
	return m, err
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
