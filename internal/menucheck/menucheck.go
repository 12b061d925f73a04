// Package menucheck orders every item of a menu by name, through the parser and
// the state machine of a live call, and finds the names that sound alike.
package menucheck

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/dialog"
	"voiced/internal/english"
	"voiced/internal/eval"
	"voiced/internal/menuedit"
	"voiced/menu"
)

// Finding is an item that callers will have trouble with.
type Finding struct {
	Item *menu.Item
	// Said and Reply are the turn that failed to order it. Both are empty if it only sounds like another.
	Said, Reply string
	Like        *menu.Item
	// Alias was tried, and orders the item. It is empty if none was found.
	Alias string
}

// Check returns the findings in the menu's order.
func Check(ctx context.Context, m *menu.Menu) ([]Finding, error) {
	agent, alike := dialog.NewAgent(m), soundAlike(m)
	var findings []Finding
	for _, item := range m.Items {
		reply, ok, err := orders(ctx, agent, item.SKU, item.Name)
		if err != nil {
			return nil, err
		}
		if !ok {
			findings = append(findings, Finding{Item: item, Said: request(item.Name), Reply: reply, Like: alike[item]})
		} else if alike[item] != nil {
			findings = append(findings, Finding{Item: item, Like: alike[item]})
		}
	}
	return findings, suggest(ctx, m, findings)
}

func request(name string) string { return "I'd like the " + name }

// Outcome is what came of asking for an item.
type Outcome string

// The outcomes.
const (
	// Ordered is one of the item in the cart, and nothing else. A question about its size is no fault.
	Ordered Outcome = "ordered"
	// Asked is a reply that asks which item was meant, or says that it could not use the words.
	Asked Outcome = "asked"
	Wrong Outcome = "wrong"
)

func orders(ctx context.Context, agent *dialog.Agent, sku, name string) (reply string, ok bool, err error) {
	reply, outcome, err := try(ctx, agent, sku, request(name))
	return reply, outcome == Ordered, err
}

func try(ctx context.Context, agent *dialog.Agent, sku, words string) (reply string, outcome Outcome, err error) {
	call, err := eval.Begin(ctx, agent, "", nil)
	if err == nil {
		err = call.Say(ctx, words)
	}
	if err != nil {
		return "", "", err
	}
	outcome = Wrong
	if lines := call.State().Cart.Lines(); call.Reply.Unsure {
		outcome = Asked
	} else if len(lines) == 1 && lines[0].SKU == sku && lines[0].Quantity == 1 && len(lines[0].Notes) == 0 {
		outcome = Ordered
	}
	return call.Reply.Text(), outcome, ctx.Err()
}

// soundAlike pairs names that have the same consonants, and differ by one sound at most.
func soundAlike(m *menu.Menu) map[*menu.Item]*menu.Item {
	alike, sounds, buckets := map[*menu.Item]*menu.Item{}, map[*menu.Item]string{}, map[string][]*menu.Item{}
	for _, item := range m.Items {
		numbers := ""
		for _, token := range english.Tokenize(item.Name) {
			if token.Number >= 0 {
				numbers += " " + token.Text
			} else {
				sounds[item] += english.Sound(token.Text)
			}
		}
		if sounds[item] == "" {
			continue
		}
		key := english.Skeleton(sounds[item]) + numbers
		if i := slices.IndexFunc(buckets[key], func(other *menu.Item) bool { return english.Distance(sounds[item], sounds[other]) <= 1 }); i >= 0 {
			alike[item], alike[buckets[key][i]] = buckets[key][i], item
		}
		buckets[key] = append(buckets[key], item)
	}
	return alike
}

var brackets = regexp.MustCompile(`\s*\([^)]*\)`)

// suggest tries one kind of alias after another, on a copy of the menu.
func suggest(ctx context.Context, m *menu.Menu, findings []Finding) error {
	taken := map[string]bool{}
	key := func(name string) string { return strings.Join(english.Words(name), " ") }
	for _, item := range m.Items {
		for _, name := range append([]string{item.Name}, item.Aliases...) {
			taken[key(name)] = true
		}
	}
	number := 0
	for _, kind := range []func(Finding) string{
		func(f Finding) string { return brackets.ReplaceAllString(f.Item.Name, "") },
		func(f Finding) string {
			if f.Like != nil && f.Like.Category == f.Item.Category {
				return ""
			}
			return f.Item.Name + " " + strings.ToLower(f.Item.Category)
		},
		func(Finding) string {
			for number++; taken[key(fmt.Sprint("number ", number))]; {
				number++
			}
			return fmt.Sprint("number ", number)
		},
	} {
		file, err := menuedit.Open(m)
		if err != nil {
			return err
		}
		tried := map[int]string{}
		for i, f := range findings {
			if f.Alias != "" {
				continue
			}
			if alias := strings.TrimSpace(kind(f)); alias != "" && len(alias) <= 200 && !taken[key(alias)] {
				item := file.Item(f.Item.SKU)
				item.Aliases, tried[i], taken[key(alias)] = append(item.Aliases, alias), alias, true
			}
		}
		if len(tried) == 0 {
			continue
		}
		trial, err := file.Build()
		if err != nil {
			return err
		}
		agent := dialog.NewAgent(trial)
		for i, alias := range tried {
			if _, ok, err := orders(ctx, agent, findings[i].Item.SKU, alias); err != nil {
				return err
			} else if ok {
				findings[i].Alias = alias
			}
		}
	}
	return nil
}
