// Package answer replies to a caller's questions from the menu, the branch's
// settings and the owner's own words. No model composes an answer.
package answer

import (
	"context"
	"time"

	"voiced/internal/branch"
	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

// Desk answers questions about one menu. It is safe for concurrent use.
type Desk struct {
	menu *menu.Menu
}

// New returns the desk for a menu.
func New(m *menu.Menu) *Desk { return &Desk{m} }

// Question is what a caller asked, and where their call stands.
type Question struct {
	order.Inquiry
	Words  string
	Branch branch.Snapshot
	Now    time.Time
	Cart   order.Cart
	// Placed is the kitchen's answer to the caller's order, if it has one.
	Placed *order.Outcome
}

const unknown = "Sorry, I don't know that."

// Answer returns the sentences to say.
func (d *Desk) Answer(_ context.Context, q Question) []string {
	switch q.Topic {
	case order.TopicHours:
		return []string{phrase.Hours(q.Branch.Branch, q.Now)}
	case order.TopicAddress:
		if q.Branch.Address != "" {
			return []string{"We're at " + q.Branch.Address}
		}
	case order.TopicWait:
		if q.Placed != nil {
			return []string{phrase.ReadyIn(q.Placed.ReadyAt.Sub(q.Now))}
		}
		return []string{"Orders are ready for pickup in " + phrase.Minutes(q.Branch.Wait())}
	case order.TopicDelivery:
		return []string{"I can only take orders for pickup."}
	case order.TopicPayment:
		return []string{phrase.Payment}
	case order.TopicNumber:
		if q.Placed != nil {
			return []string{phrase.OrderNumber(q.Placed.Number)}
		}
		return []string{"You'll get an order number once the order is placed."}
	case order.TopicAgent:
		return []string{"I'm an automated assistant. You can ask for a person at any time."}
	case order.TopicPrice:
		var prices []string
		for _, sku := range q.SKUs {
			if item := d.menu.Item(sku); item != nil {
				prices = append(prices, "The price of the "+item.Name+" starts at "+phrase.Price(d.menu.Currency, item.Price))
			}
		}
		if prices != nil {
			return prices
		}
	}
	return []string{unknown}
}
