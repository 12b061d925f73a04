package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/alecthomas/kong"

	"voiced/internal/branch"
	"voiced/internal/rulebook"
	"voiced/internal/store"
)

// ruleCmd is the commands of one of the rulebook's lists, whose id is the command's name.
type ruleCmd[Add any] struct {
	List   ruleListCmd   `cmd:"" help:"List them, with their numbers."`
	Add    Add           `cmd:"" help:"Add one."`
	Remove ruleRemoveCmd `cmd:"" help:"Remove one."`
}

func listOf(command *kong.Context) *rulebook.List {
	return rulebook.ListNamed(command.Selected().Parent.Name)
}

type ruleListCmd struct{ branchFlags }

func (c *ruleListCmd) Run(ctx context.Context, command *kong.Context) error {
	return c.withStore(ctx, func(s *store.Store) error { return printList(ctx, s, c.Branch, listOf(command)) })
}

func printList(ctx context.Context, s *store.Store, branchID string, list *rulebook.List) error {
	b, l, err := localeOf(ctx, s, branchID)
	if err != nil {
		return err
	}
	var rows [][]string
	for i, e := range list.Entries(l, b) {
		rows = append(rows, []string{strconv.Itoa(i + 1), e.Title, e.Summary})
	}
	if rows == nil {
		fmt.Println(list.None)
	}
	return printTable(rows)
}

// editList changes a list, and prints it.
func (f staffFlags) editList(ctx context.Context, list *rulebook.List, edit func(rulebook.Locale, *branch.Branch) (string, error)) error {
	return f.asStaff(ctx, func(s *store.Store) error {
		_, l, err := localeOf(ctx, s, f.Branch)
		if err != nil {
			return err
		}
		err = s.EditBranch(ctx, f.Branch, f.actor(), func(b *branch.Branch) error {
			_, err := edit(l, b)
			return asFlagError(err)
		})
		if err != nil {
			return err
		}
		return printList(ctx, s, f.Branch, list)
	})
}

// ruleAdder is embedded in each add command, whose other flags are the list's fields.
type ruleAdder struct{ staffFlags }

func (c *ruleAdder) Run(ctx context.Context, command *kong.Context) error {
	list := listOf(command)
	return c.editList(ctx, list, func(l rulebook.Locale, b *branch.Branch) (string, error) {
		return list.Put(l, b, "", givenFlags(command, list.Fields()))
	})
}

type ruleRemoveCmd struct {
	Number int `arg:"" help:"Its number in the list."`
	staffFlags
}

func (c *ruleRemoveCmd) Run(ctx context.Context, command *kong.Context) error {
	list := listOf(command)
	return c.editList(ctx, list, func(l rulebook.Locale, b *branch.Branch) (string, error) {
		entries := list.Entries(l, *b)
		if c.Number < 1 || c.Number > len(entries) {
			return "", fmt.Errorf("there is no number %d in a list of %d", c.Number, len(entries))
		}
		return list.Remove(l, b, entries[c.Number-1].Key)
	})
}

// givenFlags collects the flags that were given for some fields. Each such flag is a pointer or a slice.
func givenFlags(command *kong.Context, fields []rulebook.Field) rulebook.Values {
	given := rulebook.Values{}
	for _, flag := range command.Selected().Flags {
		if !slices.ContainsFunc(fields, func(f rulebook.Field) bool { return f.Name == flag.Name }) || flag.Target.IsNil() {
			continue
		}
		texts, ok := reflect.TypeAssert[[]string](flag.Target)
		if !ok {
			texts = []string{fmt.Sprint(flag.Target.Elem())}
		}
		given[flag.Name] = texts
	}
	return given
}

func asFlagError(err error) error {
	if _, ok := errors.AsType[*rulebook.FieldError](err); ok {
		return fmt.Errorf("--%w", err)
	}
	return err
}

// flagForms are the forms whose fields are flags of "branch set". The week has --hours instead.
func flagForms() []*rulebook.Form {
	return slices.DeleteFunc(slices.Clone(rulebook.Forms), func(f *rulebook.Form) bool { return f == rulebook.Week })
}

func setRules(command *kong.Context, l rulebook.Locale, b *branch.Branch) error {
	for _, form := range flagForms() {
		if err := form.Fill(l, b, givenFlags(command, form.Fields())); err != nil {
			return asFlagError(err)
		}
	}
	return nil
}

// ruleRows names each setting by its flag, and each entry of a list by its command and number.
func ruleRows(l rulebook.Locale, b branch.Branch) (rows [][]string) {
	for _, form := range flagForms() {
		values := form.Values(l, b)
		for _, f := range form.Fields() {
			rows = append(rows, []string{f.Name, values.Get(f.Name)})
		}
	}
	for _, list := range rulebook.Lists {
		for i, e := range list.Entries(l, b) {
			rows = append(rows, []string{fmt.Sprintf("%s %d", list.ID, i+1), e.Title + ": " + e.Summary})
		}
	}
	return rows
}
