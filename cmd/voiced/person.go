package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"voiced/internal/app"
	"voiced/internal/auth"
	"voiced/internal/store"
)

type personCmd struct {
	List   personListCmd   `cmd:"" help:"List those who have a role at a branch."`
	Invite personInviteCmd `cmd:"" help:"Print a one-time link that gives a role, by default the owner's."`
	Reset  personResetCmd  `cmd:"" help:"Print a one-time link that sets a person's password."`
}

type personListCmd struct{ branchFlags }

func (c *personListCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		if _, err := s.Branch(ctx, c.Branch); err != nil {
			return err
		}
		people, err := s.People(ctx, c.Branch)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "NAME", "EMAIL", "ROLE"}}
		for _, p := range people {
			rows = append(rows, []string{p.ID, p.Name, p.Email, p.Roles[c.Branch]})
		}
		return printTable(rows)
	})
}

// linkFlags are the flags of every command that prints a link.
type linkFlags struct {
	PublicURL string `env:"VOICED_PUBLIC_URL" placeholder:"URL" help:"Where browsers reach the server. By default, http://127.0.0.1:8080."`
}

func (f linkFlags) Validate() error {
	return app.CheckURL("VOICED_PUBLIC_URL", f.PublicURL, "https", "http")
}

func (f linkFlags) print(link auth.Issued) {
	fmt.Println(strings.TrimRight(cmp.Or(f.PublicURL, "http://127.0.0.1:8080"), "/") + link.Path)
	fmt.Fprintf(os.Stderr, "It works once, for whoever opens it, until %s.\n", link.ExpiresAt.Format(time.RFC1123))
}

type personInviteCmd struct {
	Role auth.Role `env:"VOICED_ROLE" default:"owner" enum:"kitchen,manager,owner" help:"kitchen, manager or owner."`
	linkFlags
	staffFlags
}

func (c *personInviteCmd) Run(ctx context.Context) error {
	return c.asStaff(ctx, func(s *store.Store) error {
		link, err := auth.New(auth.Config{Store: s}).Invite(ctx, c.actor(), c.Branch, "From the command line", c.Role)
		if err == nil {
			c.print(link)
		}
		return err
	})
}

type personResetCmd struct {
	Email string `arg:"" help:"The email that they sign in with."`
	linkFlags
	databaseFlags
}

func (c *personResetCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		person, err := s.PersonByEmail(ctx, auth.CleanEmail(c.Email))
		if err != nil {
			return err
		}
		link, err := auth.New(auth.Config{Store: s}).OfferReset(ctx, auth.Principal{Kind: auth.KindOperator, Actor: "cli"}, person.ID)
		if err == nil {
			c.print(link)
		}
		return err
	})
}
