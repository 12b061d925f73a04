package branch

import "voiced/menu"

// Payment says which orders are paid by a texted link before the kitchen gets them. By default none is.
type Payment struct {
	// Always asks it of every order, and Over, if it is not zero, of those above that total.
	Always bool       `json:"always,omitempty"`
	Over   menu.Money `json:"over,omitempty"`
}

// Needed reports whether an order with this total is paid by link.
func (p Payment) Needed(total menu.Money) bool {
	return total > 0 && (p.Always || p.Over > 0 && total > p.Over)
}

func (Payment) validate() error { return nil }
