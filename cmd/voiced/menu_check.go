package main

import (
	"context"
	"fmt"

	"voiced/internal/menucheck"
	"voiced/menu"
)

type menuCheckCmd struct {
	File     string `arg:"" optional:"" help:"A file that import reads. By default, the branch's menu."`
	Branch   string `env:"VOICED_BRANCH" default:"demo" placeholder:"ID" help:"The branch whose menu it is."`
	MinScore share  `env:"VOICED_MIN_SCORE" placeholder:"SHARE" help:"Fail if fewer items can be ordered than this: 0.9, 90 or 90%."`
	spokenFlags
	spreadsheetFlags
	databaseFlags
}

func (c *menuCheckCmd) menu(ctx context.Context) (*menu.Menu, error) {
	if c.File == "" {
		return c.branchMenu(ctx, c.Branch)
	}
	return c.readMenu(c.File)
}

func (c *menuCheckCmd) Run(ctx context.Context) error {
	m, err := c.menu(ctx)
	if err != nil {
		return err
	}
	findings, err := menucheck.Check(ctx, m)
	if err != nil {
		return err
	}
	good := len(m.Items)
	for _, f := range findings {
		fmt.Printf("%s (%s)\n", f.Item.Name, f.Item.SKU)
		if f.Said != "" {
			good--
			fmt.Printf("  cannot be ordered: %q gets %q\n", f.Said, f.Reply)
		}
		if f.Like != nil {
			fmt.Printf("  sounds like %s (%s)\n", f.Like.Name, f.Like.SKU)
		}
		if f.Alias != "" {
			fmt.Printf("  the alias %q would order it\n", f.Alias)
		} else {
			fmt.Println("  no alias was found that orders it: give it another name")
		}
	}
	score := float64(good) / float64(len(m.Items))
	fmt.Printf("%d of %d items (%.1f%%) can be ordered by name.\n", good, len(m.Items), 100*score)
	if c.Spoken {
		if err := c.checkSpoken(ctx, m); err != nil {
			return err
		}
	}
	if score < float64(c.MinScore) {
		return fmt.Errorf("the typed share is below the --min-score of %.1f%%", 100*float64(c.MinScore))
	}
	return nil
}
