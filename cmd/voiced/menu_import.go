package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/menuedit"
	"voiced/internal/rulebook"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/menu/importer"
)

type menuImportCmd struct {
	File        string   `arg:"" help:"The menu: JSON, CSV, TSV or XLSX."`
	Out         string   `env:"VOICED_OUT" placeholder:"MENU.json" help:"Only convert the file and write it here. No database is needed."`
	Preview     bool     `env:"VOICED_PREVIEW" help:"Show what would change in the branch's menu, and change nothing."`
	Replace     bool     `env:"VOICED_REPLACE" help:"Keep none of the aliases, allergens and facts of the branch's menu."`
	Branch      string   `env:"VOICED_BRANCH" default:"demo" placeholder:"ID" help:"The branch to load it into."`
	Name        string   `env:"VOICED_RESTAURANT_NAME" placeholder:"NAME" help:"The restaurant's name, as the greeting says it."`
	Country     string   `env:"VOICED_COUNTRY" placeholder:"CODE" help:"The country, such as GB, which sets the length of phone numbers."`
	Number      []string `env:"VOICED_NUMBER" placeholder:"+1…" help:"The numbers that reach the branch, in place of those it has."`
	StaffNumber string   `env:"VOICED_STAFF_NUMBER" placeholder:"+1…" help:"Where callers are put through to a person."`
	TimeZone    string   `env:"VOICED_TIME_ZONE" placeholder:"ZONE" help:"The branch's time zone, such as America/Chicago. UTC for a new branch, if absent."`
	spreadsheetFlags
	databaseFlags
}

// spreadsheetFlags settle what a file leaves open.
type spreadsheetFlags struct {
	Currency    string `env:"VOICED_CURRENCY" placeholder:"CODE" help:"The currency, such as GBP, if the file names none. By default that of the menu being updated, or USD."`
	Decimal     string `env:"VOICED_DECIMAL" placeholder:"point|comma" help:"The decimal mark of a price such as 1.250."`
	Sheet       string `env:"VOICED_SHEET" placeholder:"NAME" help:"The only sheet to take items from."`
	NameColumn  string `env:"VOICED_NAME_COLUMN" placeholder:"HEADING" help:"The column of names."`
	PriceColumn string `env:"VOICED_PRICE_COLUMN" placeholder:"HEADING" help:"The column of the prices that callers pay."`
	SkipBadRows bool   `env:"VOICED_SKIP_BAD_ROWS" help:"Leave out rows that cannot be read, with a warning for each."`
}

func (f spreadsheetFlags) options() importer.Options {
	return importer.Options{
		Currency: f.Currency, Decimal: f.Decimal, Sheet: f.Sheet, NameColumn: f.NameColumn, PriceColumn: f.PriceColumn, SkipBadRows: f.SkipBadRows,
	}
}

// importMenu converts the data of the file at path, and prints the warnings.
func importMenu(path string, data []byte, o importer.Options) (*menu.Menu, error) {
	result, err := importer.Import(data, o)
	if err != nil {
		return nil, fileError(path, err)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	return result.Menu, nil
}

func (c *menuImportCmd) Run(ctx context.Context) error {
	if c.Out != "" && c.Preview {
		return errors.New("--preview compares with a branch, and --out uses none: give one of them")
	}
	data, err := readFile(c.File, menu.MaxFileSize)
	if err != nil {
		return err
	}
	o := c.options()
	o.Name, o.Country = c.Name, c.Country
	if c.Out != "" {
		m, err := importMenu(c.File, data, o)
		if err != nil {
			return err
		}
		return writeMenu(c.Out, m)
	}
	if _, err := importer.Import(data, o); err != nil { // before a database is started for it
		return fileError(c.File, err)
	}
	return c.withStore(ctx, func(s *store.Store) error { return c.load(ctx, s, data, o) })
}

func (c *menuImportCmd) load(ctx context.Context, s *store.Store, data []byte, o importer.Options) error {
	now, err := s.Snapshot(ctx, c.Branch)
	if err != nil && !errors.Is(err, branch.ErrUnknown) {
		return err
	}
	var old *menu.Menu
	if now.MenuVersion != "" {
		if old, err = s.Menu(ctx, now.MenuVersion); err != nil {
			return err
		}
	}
	if !c.Replace {
		o.Previous = old
	}
	m, err := importMenu(c.File, data, o)
	if err != nil {
		return err
	}
	if c.Preview {
		return preview(old, m)
	}
	l := rulebook.LocaleOf(m, time.Now())
	staff, err := l.ReadStaffNumber(c.StaffNumber)
	if err != nil {
		return fmt.Errorf("--staff-number: %w", err)
	}
	numbers, err := l.ReadNumbers(c.Number)
	if err != nil {
		return fmt.Errorf("--number: %w", err)
	}
	err = s.EditBranchAndMenu(ctx, c.Branch, now.MenuVersion, m, func(b *branch.Branch) {
		b.Name = cmp.Or(m.Name, b.Name)
		b.StaffNumber, b.TimeZone = cmp.Or(staff, b.StaffNumber), cmp.Or(c.TimeZone, b.TimeZone)
		if c.Number != nil {
			b.Numbers = numbers
		}
	})
	if errors.Is(err, store.ErrMenuChanged) {
		return errors.New("someone changed the branch's menu during the import, so nothing was saved: run it again")
	} else if err != nil {
		return err
	}
	fmt.Printf("The branch %s now has %d items (menu version %s).\n", c.Branch, len(m.Items), m.Version())
	return nil
}

// preview prints how m differs from old, which is nil for a new branch.
func preview(old, m *menu.Menu) error {
	changes, err := menuedit.Between(old, m)
	if err != nil {
		return err
	}
	for _, change := range changes {
		var fields []string
		for _, f := range change.Fields {
			value := f.Before + f.After
			if change.Verb == "changed" {
				value = cmp.Or(f.Before, "nothing") + " → " + cmp.Or(f.After, "nothing")
			}
			fields = append(fields, f.Label+": "+value)
		}
		fmt.Println(strings.TrimSpace(fmt.Sprintf("%-7s %s %q  %s", change.Verb, change.Kind, change.Name, strings.Join(fields, "; "))))
	}
	fmt.Printf("Changes: %d. Nothing was saved.\n", len(changes))
	return nil
}
