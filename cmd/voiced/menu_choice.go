package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"voiced/internal/menuedit"
	"voiced/internal/store"
)

type menuChoiceCmd struct {
	Category string   `arg:"" help:"The category whose items get the choice."`
	Name     string   `arg:"" help:"The choice, as the agent says it: spice level."`
	Options  []string `arg:"" optional:"" help:"Its options, as Mild or Hot=0.50. With none, it is a choice that the menu has."`
	Required bool     `env:"VOICED_CHOICE_REQUIRED" help:"Ask a caller who does not choose."`
	Several  bool     `env:"VOICED_CHOICE_SEVERAL" help:"Let a caller take more than one option."`
	staffFlags
}

func (c *menuChoiceCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		now, err := s.Snapshot(ctx, c.Branch)
		if err != nil {
			return err
		} else if now.MenuVersion == "" {
			return fmt.Errorf("the branch %s has no menu: import one first", c.Branch)
		}
		m, err := s.Menu(ctx, now.MenuVersion)
		if err != nil {
			return err
		}
		f, err := menuedit.Open(m)
		if err != nil {
			return err
		}
		added, err := c.apply(f)
		if err != nil {
			return err
		}
		if m, err = f.Build(); err != nil {
			return err
		}
		if err := s.ReplaceMenu(ctx, now.MenuVersion, m, store.Action{Branch: c.Branch, Actor: c.actor(), Action: "offer_group", Subject: c.Name}); err != nil {
			return err
		}
		fmt.Printf("Items that gained the choice: %d (menu version %s).\n", added, m.Version())
		return nil
	})
}

func (c *menuChoiceCmd) apply(f *menuedit.File) (added int, err error) {
	at := slices.IndexFunc(f.Groups, func(g menuedit.Group) bool { return g.ID == c.Name || strings.EqualFold(g.Title(), c.Name) })
	switch {
	case len(c.Options) == 0 && at < 0:
		return 0, fmt.Errorf("the menu has no choice %q: give its options to make one", c.Name)
	case len(c.Options) == 0:
		return f.Offer(f.Groups[at].ID, c.Category)
	case at >= 0:
		return 0, errors.New("the menu has that choice already: leave the options out to use it, or give another name")
	}
	f.Groups = append(f.Groups, menuedit.Group{ID: f.NewGroupID(c.Name), Name: c.Name})
	g := &f.Groups[len(f.Groups)-1]
	if c.Required {
		g.Min = 1
	}
	if !c.Several {
		g.Max = new(1)
	}
	for _, option := range c.Options {
		name, price, _ := strings.Cut(option, "=")
		g.Options = append(g.Options, menuedit.Option{ID: f.NewOptionID(name), Name: strings.TrimSpace(name), Price: strings.TrimSpace(price)})
	}
	return f.Offer(g.ID, c.Category)
}
