package branch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/order"
)

// Counter is how the agent treats callers.
type Counter struct {
	// Greeting replaces the agent's first sentence.
	Greeting string `json:"greeting,omitempty"`
	// Upsells are tried in order, and a call is offered one at most.
	Upsells []Upsell `json:"upsells,omitempty"`
	// MaxOpen is how many unfinished orders one number may have. Zero is no limit.
	MaxOpen int `json:"max_open,omitempty"`
}

// Upsell is an item to offer, and to which carts.
type Upsell = order.Upsell

// The limits of a Counter.
const (
	maxGreeting = 200
	maxUpsells  = 20
	maxWith     = 50
	maxMaxOpen  = 100
)

func (c Counter) validate() error {
	switch length := utf8.RuneCountInString(c.Greeting); {
	case length > maxGreeting:
		return fmt.Errorf("the greeting has %d characters, and may have %d", length, maxGreeting)
	case !utf8.ValidString(c.Greeting) || strings.ContainsFunc(c.Greeting, unicode.IsControl) || strings.ContainsAny(c.Greeting, "<>"):
		return errors.New("the greeting must be one line of plain text, without < or >")
	case c.Greeting != "" && !strings.ContainsFunc(c.Greeting, unicode.IsLetter):
		return errors.New("the greeting has no words")
	case c.MaxOpen < 0 || c.MaxOpen > maxMaxOpen:
		return fmt.Errorf("a cap of %d open orders is outside 1 to %d", c.MaxOpen, maxMaxOpen)
	case len(c.Upsells) > maxUpsells:
		return fmt.Errorf("there are %d upsells, and may be %d", len(c.Upsells), maxUpsells)
	}
	for i, u := range c.Upsells {
		switch {
		case u.SKU == "":
			return fmt.Errorf("upsell %d names no item", i+1)
		case len(u.With) > maxWith:
			return fmt.Errorf("the upsell of %s goes with %d items and categories, and may go with %d", u.SKU, len(u.With), maxWith)
		case slices.Contains(u.With, ""):
			return fmt.Errorf("the upsell of %s goes with an empty name", u.SKU)
		}
	}
	return nil
}
