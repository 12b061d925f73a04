package branch

import (
	"time"

	"voiced/order"
)

// Pricing is the branch's taxes, fees and promotions.
type Pricing struct{}

func (Pricing) validate() error { return nil }

// TariffAt is the Pricing that holds at t.
func (b Branch) TariffAt(time.Time) order.Tariff { return order.Tariff{} }
