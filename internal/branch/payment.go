package branch

import (
	"errors"
	"fmt"
	"time"

	"voiced/menu"
)

// Payment says which orders are paid by a texted link before the kitchen gets them. By default none is.
type Payment struct {
	// Always asks it of every order, and Over, if it is not zero, of those above that total.
	Always bool       `json:"always,omitempty"`
	Over   menu.Money `json:"over,omitempty"`
	// Minutes is how long a caller has to pay. Zero is the default: see Within.
	Minutes int `json:"minutes,omitempty"`
}

const defaultPayWithin = 15 * time.Minute

// Needed reports whether an order with this total is paid by link.
func (p Payment) Needed(total menu.Money) bool {
	return total > 0 && (p.Always || p.Over > 0 && total > p.Over)
}

// Within is how long a caller has to pay.
func (p Payment) Within() time.Duration {
	if p.Minutes == 0 {
		return defaultPayWithin
	}
	return time.Duration(p.Minutes) * time.Minute
}

func (p Payment) validate() error {
	switch {
	case p.Over < 0:
		return errors.New("the total that is paid by link is negative")
	case p.Minutes < 0 || p.Minutes > 240:
		return fmt.Errorf("%d minutes to pay is outside 1 to 240", p.Minutes)
	}
	return nil
}
