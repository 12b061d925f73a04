package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"unicode"

	"voiced/internal/branch"
	"voiced/internal/store"
)

// branchFlags are the flags of every command that looks at one branch.
type branchFlags struct {
	Branch string `env:"VOICED_BRANCH" default:"demo" placeholder:"ID" help:"The branch."`
	databaseFlags
}

// staffFlags are the flags of every command that changes one.
type staffFlags struct {
	branchFlags
	As string `env:"VOICED_AS" placeholder:"ID" help:"Your staff id, which is logged for ever. By default, cli."`
}

func (f staffFlags) actor() string { return cmp.Or(f.As, "cli") }

func (f staffFlags) asStaff(ctx context.Context, work func(*store.Store) error) error {
	if err := branch.CheckStaff(f.actor()); err != nil {
		return fmt.Errorf("--as: %w", err)
	}
	return f.withStore(ctx, work)
}

// devSecretKey keeps one key for a data folder. Linking it into place means
// that two commands that start together end up with the same one.
func devSecretKey(dir string) (string, error) {
	path := filepath.Join(dir, "secret-key")
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		draft := path + "." + rand.Text()
		if err := writeFile(draft, []byte(rand.Text()+rand.Text()+"\n"), 0o600); err != nil {
			return "", err
		}
		defer func() { _ = os.Remove(draft) }()
		if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		stored, err = os.ReadFile(path)
	}
	return strings.TrimSpace(string(stored)), err
}

// printTable lines rows up. Cells may hold what callers said, so a terminal's control codes are taken out.
func printTable(rows [][]string) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Map(func(r rune) rune {
				if unicode.IsGraphic(r) {
					return r
				}
				return ' '
			}, cmp.Or(cell, "-"))
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	return w.Flush()
}
