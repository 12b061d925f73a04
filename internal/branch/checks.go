package branch

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/menu"
	"voiced/order"
)

// The limits that many rules share.
const (
	// MaxName is in characters.
	MaxName = 60
	// MaxScope is how many categories and items one rule may name.
	MaxScope = 200

	maxAmount menu.Money = 1_000_000_000
)

func tooMany(n int, what string, limit int) error {
	return fmt.Errorf("%d %s are more than the limit of %d", n, what, limit)
}

func checkEach[T any](list []T, what string, limit int, check func(T) error) error {
	if len(list) > limit {
		return tooMany(len(list), what, limit)
	}
	for i, v := range list {
		if err := check(v); err != nil {
			return fmt.Errorf("number %d of the %s: %w", i+1, what, err)
		}
	}
	return nil
}

// checkName is for a name that is spoken and printed.
func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("it needs a name")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a name must be plain text on one line")
	case utf8.RuneCountInString(name) > MaxName:
		return tooMany(utf8.RuneCountInString(name), "characters in a name", MaxName)
	}
	return nil
}

func checkScope(s order.Scope) error {
	if n := len(s.Categories) + len(s.SKUs); n > MaxScope {
		return tooMany(n, "categories and items", MaxScope)
	}
	return nil
}

func checkAmounts(amounts ...menu.Money) error {
	for _, amount := range amounts {
		if amount < 0 || amount > maxAmount {
			return fmt.Errorf("an amount of %d minor units is outside 0 to %d", amount, maxAmount)
		}
	}
	return nil
}

// checkWeek is for the hours of a rule.
func checkWeek(h Hours) error {
	if len(h) > week*MaxWindows {
		return tooMany(len(h), "spans of hours", week*MaxWindows)
	}
	return h.validate()
}
