package console

import (
	"strings"
	"testing"

	"voiced/internal/phone"
	"voiced/order"
	"voiced/telephony"
)

func TestSummarySaysWhatBecameOfTheCart(t *testing.T) {
	for want, cart := range map[string]telephony.Cart{
		"Order number 7.\n": {Number: 7},
		"This order waits for a manager's approval, or for payment.\n": {Pending: true},
		"This cart was not placed.\n":                                  {},
	} {
		var out strings.Builder
		cart.Lines = []order.TicketLine{{Quantity: 1, Name: "cola"}}
		(&Console{out: &out}).summary(&cart, phone.Ending{})
		if !strings.HasSuffix(out.String(), want) {
			t.Errorf("got %q, want it to end with %q", out.String(), want)
		}
	}
}
