package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"voiced/internal/branch"
	"voiced/internal/rulebook"
	"voiced/internal/store"
	"voiced/menu"
)

type branchCmd struct {
	List branchListCmd `cmd:"" help:"List the branches."`
	Show branchShowCmd `cmd:"" help:"Print a branch's settings."`
	Set  branchSetCmd  `cmd:"" help:"Change the settings that are given. An empty value clears one."`

	Holiday   ruleCmd[holidayAddCmd]   `cmd:"" help:"Days on which it is closed, or has other hours."`
	Mealtime  ruleCmd[mealtimeAddCmd]  `cmd:"" help:"Parts of the menu that are served only at some times."`
	Zone      ruleCmd[zoneAddCmd]      `cmd:"" help:"Where it delivers."`
	Tax       ruleCmd[taxAddCmd]       `cmd:"" help:"Its taxes."`
	Fee       ruleCmd[feeAddCmd]       `cmd:"" help:"What it adds to an order."`
	Promotion ruleCmd[promotionAddCmd] `cmd:"" help:"Its discounts."`
	Upsell    ruleCmd[upsellAddCmd]    `cmd:"" help:"What the agent may suggest."`
}

type branchListCmd struct{ databaseFlags }

func (c *branchListCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		all, err := s.Branches(ctx)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "NAME", "TIME ZONE", "NUMBERS"}}
		for _, b := range all {
			rows = append(rows, []string{b.ID, b.Name, cmp.Or(b.TimeZone, "UTC"), strings.Join(b.Numbers, ",")})
		}
		return printTable(rows)
	})
}

type branchShowCmd struct{ branchFlags }

func (c *branchShowCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error { return printBranch(ctx, s, c.Branch) })
}

// localeOf returns a branch, and how things are written there.
func localeOf(ctx context.Context, s *store.Store, branchID string) (branch.Branch, rulebook.Locale, error) {
	var m *menu.Menu
	b, err := s.Snapshot(ctx, branchID)
	if err == nil && b.MenuVersion != "" {
		m, err = s.Menu(ctx, b.MenuVersion)
	}
	return b.Branch, rulebook.LocaleOf(m, b.Local(time.Now())), err
}

// printBranch names each setting by its flag.
func printBranch(ctx context.Context, s *store.Store, branchID string) error {
	b, l, err := localeOf(ctx, s, branchID)
	if err != nil {
		return err
	}
	over := ""
	if b.Approval.Over > 0 {
		over = l.Currency.Format(b.Approval.Over)
	}
	rows := [][]string{
		{"branch", b.ID}, {"name", b.Name}, {"time-zone", cmp.Or(b.TimeZone, "UTC")}, {"number", strings.Join(b.Numbers, ",")},
		{"staff-number", b.StaffNumber}, {"shared-number", strings.Join(b.SharedNumbers, ",")},
		{"address", b.Address}, {"hours", b.Hours.String()}, {"wait-minutes", fmt.Sprint(b.Wait().Minutes())},
		{"patience", fmt.Sprint(cmp.Or(b.Patience, 1))},
		{"record", fmt.Sprint(b.Record)}, {"transcript-days", fmt.Sprint(b.Retention().Hours() / 24)},
		{"approval-over", over}, {"manager", strings.Join(b.Approval.Managers, ",")}, {"approval-minutes", fmt.Sprint(b.Approval.Within().Minutes())},
	}
	for _, text := range b.Specials {
		rows = append(rows, []string{"special", text})
	}
	for _, text := range b.Promotions {
		rows = append(rows, []string{"promotion", text})
	}
	return printTable(append(rows, ruleRows(l, b)...))
}

// branchSetCmd's variables have a prefix of their own, so that one that is set
// for another command changes no branch.
type branchSetCmd struct {
	Name            *string  `env:"VOICED_SET_NAME" placeholder:"TEXT" help:"The name in the greeting."`
	TimeZone        *string  `env:"VOICED_SET_TIME_ZONE" placeholder:"ZONE" help:"Its time zone, such as America/Chicago."`
	Number          *string  `env:"VOICED_SET_NUMBER" placeholder:"+1…,+1…" help:"The numbers that reach it."`
	StaffNumber     *string  `env:"VOICED_SET_STAFF_NUMBER" placeholder:"+1…" help:"Where callers are put through to a person."`
	SharedNumber    *string  `env:"VOICED_SET_SHARED_NUMBER" placeholder:"+1…,+1…" help:"Callers' numbers that many people use, such as a hotel's."`
	Address         *string  `env:"VOICED_SET_ADDRESS" placeholder:"TEXT" help:"Its address, as it is said to callers."`
	Hours           *string  `env:"VOICED_SET_HOURS" placeholder:"HOURS" help:"Such as \"mon-fri 11:00-14:00 17:00-22:00; sat,sun 12:00-01:00\", or always."`
	WaitMinutes     *int     `env:"VOICED_SET_WAIT_MINUTES" placeholder:"N" help:"How long an order takes."`
	Patience        *float64 `env:"VOICED_SET_PATIENCE" placeholder:"1.5" help:"Scales the silence that ends a caller's turn, from 0.5 to 4."`
	Special         []string `env:"VOICED_SET_SPECIAL" sep:"none" placeholder:"TEXT" help:"A special, as it is said to callers. Repeat it for each."`
	Promotion       []string `env:"VOICED_SET_PROMOTION" sep:"none" placeholder:"TEXT" help:"A promotion, likewise. For one that changes the total, see branch promotion."`
	ApprovalOver    *string  `env:"VOICED_SET_APPROVAL_OVER" placeholder:"150.00" help:"The total above which an order waits for a manager. With 0, none does."`
	Manager         *string  `env:"VOICED_SET_MANAGER" placeholder:"ID,ID" help:"The staff ids of those who may approve. With none, every manager may."`
	ApprovalMinutes *int     `env:"VOICED_SET_APPROVAL_MINUTES" placeholder:"N" help:"How soon a caller whose order waits is to hear."`
	Record          *bool    `env:"VOICED_SET_RECORD" negatable:"" help:"Keep calls' audio, and say so in the greeting."`
	TranscriptDays  *int     `env:"VOICED_SET_TRANSCRIPT_DAYS" placeholder:"N" help:"How long transcripts and audio are kept."`
	ruleFlags
	staffFlags
}

func (c *branchSetCmd) Run(ctx context.Context, command *kong.Context) error {
	return c.asStaff(ctx, func(s *store.Store) error {
		_, l, err := localeOf(ctx, s, c.Branch)
		if err != nil {
			return err
		}
		err = s.EditBranch(ctx, c.Branch, c.actor(), func(b *branch.Branch) error {
			if err := c.edit(b, l); err != nil {
				return err
			}
			return setRules(command, l, b)
		})
		if err != nil {
			return err
		}
		return printBranch(ctx, s, c.Branch)
	})
}

func (c *branchSetCmd) edit(b *branch.Branch, l rulebook.Locale) (err error) {
	setIfGiven(&b.Name, c.Name)
	setIfGiven(&b.TimeZone, c.TimeZone)
	setIfGiven(&b.Address, c.Address)
	setIfGiven(&b.WaitMinutes, c.WaitMinutes)
	setIfGiven(&b.Patience, c.Patience)
	setIfGiven(&b.Record, c.Record)
	setIfGiven(&b.TranscriptDays, c.TranscriptDays)
	setIfGiven(&b.Approval.Minutes, c.ApprovalMinutes)
	if c.StaffNumber != nil {
		if b.StaffNumber, err = l.ReadStaffNumber(*c.StaffNumber); err != nil {
			return fmt.Errorf("--staff-number: %w", err)
		}
	}
	if c.Number != nil {
		if b.Numbers, err = l.ReadNumbers(strings.Split(*c.Number, ",")); err != nil {
			return fmt.Errorf("--number: %w", err)
		}
	}
	if c.SharedNumber != nil {
		if b.SharedNumbers, err = l.ReadNumbers(strings.Split(*c.SharedNumber, ",")); err != nil {
			return fmt.Errorf("--shared-number: %w", err)
		}
	}
	if c.Manager != nil {
		b.Approval.Managers = nonEmpty(strings.Split(*c.Manager, ","))
	}
	if c.Special != nil {
		b.Specials = nonEmpty(c.Special)
	}
	if c.Promotion != nil {
		b.Promotions = nonEmpty(c.Promotion)
	}
	if c.Hours != nil {
		if b.Hours, err = rulebook.ReadHours(*c.Hours); err != nil {
			return fmt.Errorf("--hours: %w", err)
		}
	}
	if c.ApprovalOver != nil {
		if b.Approval.Over, err = l.ReadMoney(*c.ApprovalOver); err != nil {
			return fmt.Errorf("--approval-over: %w", err)
		}
	}
	return nil
}

func setIfGiven[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func nonEmpty(texts []string) []string {
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
