package call

import (
	"voiced/internal/dialog"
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
	s.show(telephony.Update{Cart: &telephony.Cart{Lines: c.Lines, Total: c.Total, Currency: c.Currency, Number: c.Number, Pending: c.Pending}})
}

func (s screen) show(update telephony.Update) {
	if display, ok := s.line.(telephony.Display); ok {
		_ = display.Show(update) // a line that has failed closes its events
	}
}
