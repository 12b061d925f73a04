package call

import (
	"voiced/internal/dialog"
	"voiced/menu"
	"voiced/order"
	"voiced/telephony"
)

// screen shows the call on a line that has a display, and does nothing on any other.
type screen struct{ line telephony.Line }

func (s screen) present() bool {
	_, ok := s.line.(telephony.Display)
	return ok
}

func (s screen) agent(text string) {
	s.show(telephony.Update{Caption: &telephony.Caption{Agent: true, Text: text}})
}

func (s screen) caller(text string, partial bool) {
	s.show(telephony.Update{Caption: &telephony.Caption{Text: text, Partial: partial}})
}

func (s screen) cart(c dialog.Cart) {
	cart := &telephony.Cart{Lines: c.Lines, Total: c.Total, Currency: c.Currency, Number: c.Number, Pending: c.Pending}
	for _, charge := range c.Charges {
		if charge.Kind != order.ChargeTaxIncluded {
			cart.Charges = append(cart.Charges, telephony.Charge{Name: charge.Name, Amount: menu.Currency(c.Currency).Format(charge.Amount)})
		}
	}
	s.show(telephony.Update{Cart: cart})
}

func (s screen) show(update telephony.Update) {
	if display, ok := s.line.(telephony.Display); ok {
		_ = display.Show(update) // a line that has failed closes its events
	}
}
