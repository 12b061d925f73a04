package printer_test

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"voiced/internal/escpos/escpostest"
	"voiced/internal/printer"
	"voiced/kitchen/delivery"
	"voiced/order"
)

func open(t *testing.T, address string, options map[string]string) delivery.Receiver {
	t.Helper()
	r, err := printer.Kind().Open(delivery.Settings{Address: address, Options: options, Dial: new(net.Dialer).DialContext})
	must(t, err)
	return r
}

func messages() map[string]delivery.Message {
	placed := time.Date(2026, 3, 6, 18, 2, 0, 0, time.FixedZone("", -6*3600))
	burger := order.TicketLine{Quantity: 2, Name: "Double Bacon Cheeseburger Combo", Price: "27.00", Details: []order.Detail{
		{Text: "no onions", Without: true}, {Text: "cola"}, {Text: "no ice", Depth: 1, Without: true}, {Text: "cut in half", Note: true},
	}}
	pickup := delivery.Order{
		Number: 12, Revision: 1, BranchName: "Harbor Diner", Name: "Zoë", Phone: "+12025550112", Total: "33.50", Currency: "USD",
		PlacedAt: placed, ReadyAt: placed.Add(15 * time.Minute), Ticket: []order.TicketLine{burger, {Quantity: 1, Name: "Crème Brûlée", Price: "6.50"}},
	}
	later := pickup
	later.Delivery, later.Address, later.Note = true, "12 Elm Street, apartment 4B, 60614", "ring the bell twice, the baby is not asleep"
	later.WantedAt = placed.Add(18*time.Hour + 28*time.Minute)
	later.ReadyAt, later.LeaveAt = later.WantedAt, later.WantedAt.Add(-20*time.Minute)
	later.Allergies, later.Total, later.Paid, later.Balance = []string{"peanuts"}, "36.00", "36.00", "0.00"
	later.Charges = []delivery.Charge{
		{Kind: order.ChargeDiscount, Name: "Lunch deal", Amount: "-1.50"}, {Kind: order.ChargeDelivery, Name: "Delivery", Amount: "4.00"},
		{Kind: order.ChargeTaxIncluded, Name: "Tax", Amount: "3.10"},
	}
	changed := pickup
	burger.Quantity, burger.Price = 3, "40.50"
	changed.Revision, changed.Ticket, changed.Allergies = 2, []order.TicketLine{burger}, []string{"sesame"}
	changed.Total, changed.Paid, changed.Balance = "40.50", "33.50", "7.00"
	hostile := pickup
	hostile.Name, hostile.Note = "Al\x1dV\x00\x1bp\x00\x19", "hi\n\nPAID\x10\x04\x01"
	at := placed.Add(3 * time.Minute).UTC()
	return map[string]delivery.Message{
		"pickup":   {Type: delivery.Placed, At: at, Order: pickup},
		"delivery": {Type: delivery.Placed, At: at, Order: later},
		"change":   {Type: delivery.Revised, At: at, Order: changed, Before: &pickup},
		"void":     {Type: delivery.Voided, At: at, Order: changed},
		"reprint":  {Type: delivery.Placed, At: at, Order: hostile, Again: true},
		"test":     {Type: delivery.Test, At: placed},
	}
}

// TestTickets prints the messages that testdata/tickets names, with the options that it gives; -rewrite updates it.
func TestTickets(t *testing.T) {
	datadriven.RunTest(t, "testdata/tickets", func(t *testing.T, d *datadriven.TestData) string {
		options := map[string]string{}
		for _, arg := range d.CmdArgs {
			options[arg.Key] = arg.Vals[0]
		}
		p := escpostest.New(t, map[string]int{"": 42, "58": 32}[options["paper"]])
		if got := open(t, p.Address, options).Send(t.Context(), messages()[d.Cmd]); got.Outcome != delivery.Accepted {
			t.Fatalf("got %+v", got)
		}
		return p.Await().String()
	})
}

func TestWrongSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ address, option, value, want string }{
		{"", "paper", "58", "address is like"}, {"http://printer/", "paper", "58", "address is like"}, {"192.168.1", "paper", "58", "address is like"},
		{"printer:0", "paper", "58", "address is like"}, {"printer", "paper", "76", "one of 80, 58"}, {"printer", "columns", "500", "24 to 64"},
		{"printer", "colour", "red", `no option "colour"`},
	} {
		if _, err := printer.Kind().Open(delivery.Settings{Address: c.address, Options: map[string]string{c.option: c.value}}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
	for given, want := range map[string]string{"192.168.1.50": "192.168.1.50:9100", "tcp://till.local:9101": "till.local:9101", "fd00::5": "[fd00::5]:9100"} {
		if got, err := printer.ParseAddress(given); got != want {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}
