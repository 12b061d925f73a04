package branch

// Counter is how the agent treats callers.
type Counter struct {
	// Greeting replaces the agent's first sentence.
	Greeting string `json:"greeting,omitempty"`
	// Upsells are tried in order, and a call is offered one at most.
	Upsells []Upsell `json:"upsells,omitempty"`
	// MaxOpen is how many unfinished orders one number may have. Zero is no limit.
	MaxOpen int `json:"max_open,omitempty"`
}

// Upsell offers the item SKU to a cart that lacks anything of that item's category.
type Upsell struct {
	SKU string `json:"sku"`
	// With, if set, holds the SKUs and categories of which the cart must have one.
	With []string `json:"with,omitempty"`
}

func (Counter) validate() error { return nil }
