package squarepos_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/square/squaretest"
	"voiced/internal/squarepos/shoptest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen/delivery"
	"voiced/order"
)

var (
	must   = storetest.Must
	pizzas = shoptest.Pizzas
)

// lines writes an order's lines as "quantity id-or-name+modifiers (note)".
func lines(o squaretest.Order) string {
	var all []string
	for _, l := range o.Lines {
		text := fmt.Sprintf("%d %s", l.Quantity, name(l))
		for _, m := range l.Modifiers {
			text += fmt.Sprintf("+%s@%d", name(m), m.BasePrice.Amount*max(1, m.Quantity))
		}
		all = append(all, strings.TrimSuffix(text+" ("+l.Note+")", " ()"))
	}
	return strings.Join(all, "; ")
}

func name(l squaretest.Line) string {
	if l.CatalogID != "" {
		return l.CatalogID
	}
	return l.Name
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func reprice(s *shoptest.Shop, old, now string) {
	s.Square.SetCatalog(s.T, strings.Replace(squaretest.Pizzeria, old, now, 1))
}

func TestReceiver(t *testing.T) {
	town := shoptest.NewTown(t)
	orders(town)
	faults(town)
	settings(town)
}

func orders(town shoptest.Town) {
	town.Run("by catalog id, with notes and charges", func(s *shoptest.Shop) {
		s.Rules(func(b *branch.Branch) {
			b.Pricing.Deals = []branch.Deal{{Promotion: order.Promotion{Name: "Two off", Amount: 200}}}
		})
		c := s.Call()
		c.Allergies, c.Note = []order.Private{{Ref: c.CallID + "/a", Text: "nuts"}}, order.Private{Ref: c.CallID + "/n", Text: "ring twice"}
		c.Handover = order.Handover{Delivery: true, Address: order.Private{Ref: c.CallID + "/to", Text: "12 Elm Street"}}
		mild := pizzas(1, order.Modifier{ID: "toppings.olives", Amount: order.Extra}, order.Modifier{ID: "toppings.basil", Without: true})
		mild.Notes = []order.Note{"mild"}
		c.Orders(pizzas(2, order.Modifier{ID: "toppings.olives", Count: 2}), mild)

		o := s.WantShown(5690)[0] // 34 + 17 - 2, 10% of that, and 3 to deliver
		want(s.T, "lines", lines(o), "2 LARGE+OLIVES@300; 1 LARGE+Extras, as noted@300 (extra Olives, NO BASIL, mild)")
		want(s.T, "Square's own tax", o.Tax.Amount, 490)
		want(s.T, "note", o.Details().Note, "NOT PAID: collect 56.90 USD\nALLERGY: nuts\nDELIVERY to 12 Elm Street\nring twice")
		want(s.T, "heading", o.TicketName+" "+o.Details().PrepTime+" "+o.ReferenceID, "#1 Zebulon PT15M "+c.OrderID)
		s.WantTasks()
		want(s.T, "requests kept", s.Count(`SELECT FROM private_texts WHERE call_id = $1 AND ref LIKE 'square/%'`, c.CallID), 0)
	})

	town.Run("an item with no id goes by name", func(s *shoptest.Shop) {
		must(s.T, s.Store.SaveMenu(s.T.Context(), s.ID, storetest.Menu(s.T)))
		s.Call().Orders(order.Line{SKU: "PIZZA", Quantity: 2, Modifiers: []order.Modifier{{ID: "olives"}}})
		o := s.WantShown(2530)[0]
		want(s.T, "lines", lines(o), "2 pizza (olives)")
		want(s.T, "tax", o.ServiceCharges[0].Name, "Tax")
		s.WantTasks()
	})

	town.Run("a total that differs is shown to staff, and the caller's stands", func(s *shoptest.Shop) {
		reprice(s, "1400", "1500")
		s.Call().Orders(pizzas(1, order.Modifier{ID: "toppings.olives"}))
		want(s.T, "lines", lines(s.WantShown(1705)[0]), "1 LARGE+OLIVES@150")
		s.WantTasks("square total_differs: Square's prices and taxes make it 18.15, and the caller was told 17.05")
	})

	town.Run("a half cent of tax needs nobody", func(s *shoptest.Shop) {
		s.Call().Orders(order.Line{SKU: "SLICE", Quantity: 1}) // 40.5, which Square rounds to even
		o := s.WantShown(446)[0]
		want(s.T, "tax and charge", fmt.Sprint(o.Tax.Amount, o.ServiceCharges[0].Name), "40Rounding")
		s.WantTasks()
	})

	town.Run("a tax on fees is added to Square's own", func(s *shoptest.Shop) {
		s.Rules(func(b *branch.Branch) { b.Pricing.Taxes[0].OnFees = true })
		deliver := func() {
			c := s.Call()
			c.Handover = order.Handover{Delivery: true, Address: order.Private{Ref: c.CallID + "/to", Text: "12 Elm Street"}}
			c.Orders(pizzas(1))
		}
		deliver()
		o := s.WantShown(1870)[0]
		want(s.T, "taxes", fmt.Sprint(o.Tax.Amount, o.ServiceCharges[1].Name, o.ServiceCharges[1].Amount.Amount), "140Tax on fees30")
		s.WantTasks()
		reprice(s, "1400", "1390")
		deliver()
		s.WantTasks("square total_differs")
	})

	town.Run("a payment that staff refunded there does not hold up a change", func(s *shoptest.Shop) {
		c := s.Call()
		c.Orders(pizzas(1))
		s.Square.RefundByHand(s.WantShown(1540)[0].ID, 1540)
		c.Orders(pizzas(2))
		s.Square.RefundByHand(s.WantShown(3080)[0].ID, 80)
		c.Orders()
		s.WantRefunds(1540, 80, 3000)
		s.WantTasks()
	})

	town.Run("an account that is added again doubles no order", func(s *shoptest.Shop) {
		c := s.Call()
		c.Orders(pizzas(1))
		must(s.T, s.Store.RemoveReceiver(s.T.Context(), s.ID, "square", "owner"))
		must(s.T, s.Connect("square"))
		c.Orders(pizzas(2))
		s.WantShown(3080)
	})

	town.Run("an id that Square has dropped", func(s *shoptest.Shop) {
		reprice(s, `"LARGE"`, `"HUGE"`)
		s.Call().Orders(pizzas(1))
		want(s.T, "lines", lines(s.WantShown(1540)[0]), "1 Pizza (Large)")
		s.WantTasks("square not_in_catalog")
	})

	town.Run("long texts fit, and no allergy is cut", func(s *shoptest.Shop) {
		c := s.Call()
		c.Name.Text, c.Phone.Text = strings.Repeat("é", 300), strings.Repeat("1", 30)
		c.Allergies = []order.Private{{Ref: c.CallID + "/a", Text: strings.Repeat("ü", 400) + " and sesame"}}
		c.Orders(pizzas(1))
		if o := s.WantShown(1540)[0]; !strings.HasSuffix(o.Lines[0].Note, "and sesame") {
			s.T.Errorf("the line's note is %q", o.Lines[0].Note)
		}
	})

	town.Run("a revision replaces the order, and a void withdraws it", func(s *shoptest.Shop) {
		c := s.Call()
		c.Orders(pizzas(1))
		s.Square.Fail(squaretest.UpdateOrder, squaretest.RaiseVersion)
		c.Orders(pizzas(2))
		want(s.T, "note", s.WantShown(3080)[0].Details().Note, "CHANGED: replaces the earlier #1\nNOT PAID: collect 30.80 USD")
		c.Orders()
		s.WantShown()
		s.WantRefunds(1540, 3080)
		s.WantTasks()
	}, "unpaid=external")

	town.Run("a change to a completed order is left to a person", func(s *shoptest.Shop) {
		c := s.Call()
		c.Orders(pizzas(1))
		s.Square.Complete(s.WantShown(1540)[0].ID)
		c.Orders(pizzas(2))
		s.WantTasks("dead_letter change: the order has been completed in Square")
		s.WantShown()
		s.WantRefunds()
	})

	town.Run("unpaid and hidden", func(s *shoptest.Shop) {
		c := s.Call()
		c.Orders(pizzas(1))
		s.WantShown()
		want(s.T, "state", s.Square.Orders()[0].State, "OPEN")
		c.Orders()
		want(s.T, "state", s.Square.Orders()[0].State, "CANCELED")
	}, "unpaid=hidden")

	town.Run("unpaid and left out", func(s *shoptest.Shop) {
		s.Call().Orders(pizzas(1))
		want(s.T, "orders", len(s.Square.Orders()), 0)
		s.WantTasks()
	}, "unpaid=skip")

	town.Run("a partner's delivery, at a time", func(s *shoptest.Shop) {
		s.Square.Partner()
		c, at := s.Call(), s.Now().Add(14*time.Minute).Truncate(time.Second)
		c.Handover = order.Handover{Delivery: true, At: at, Address: order.Private{Ref: c.CallID + "/to", Text: "12 Elm Street"}}
		c.Orders(pizzas(1))
		if d := s.WantShown(1840)[0].Fulfillments[0].Delivery; d == nil || d.Recipient.Address.Line != "12 Elm Street" || !d.DeliverAt.Equal(at) {
			s.T.Errorf("the delivery is %+v", d)
		}
	}, "delivery=partner")
}

func faults(town shoptest.Town) {
	town.Run("every step may fail in every way", func(s *shoptest.Shop) {
		c := s.Call()
		for _, endpoint := range []string{
			squaretest.CalculateOrder, squaretest.CreateOrder, squaretest.CreatePayment, squaretest.GetOrder, squaretest.UpdateOrder, squaretest.GetPayment, squaretest.CreateRefund,
		} {
			c.Orders(pizzas(1))
			s.Pass(time.Minute)
			s.Square.Fail(endpoint, squaretest.LoseAnswer, squaretest.RateLimit, squaretest.FailAfter, squaretest.Unavailable)
			c.Orders(pizzas(2))
			s.Pass(2 * time.Minute)
			s.WantShown(3080)
			s.WantTasks()
		}
		want(s.T, "orders", len(s.Square.Orders()), 14)
		want(s.T, "refunds", len(s.Square.Refunds()), 13)
	})

	town.Run("a repeat has the first body, though the catalog has changed", func(s *shoptest.Shop) {
		s.Square.Fail(squaretest.CreateOrder, squaretest.LoseAnswer)
		s.Call().Orders(pizzas(1))
		reprice(s, "1400", "1500")
		s.Pass(time.Minute)
		s.WantShown(1540)
		want(s.T, "orders", len(s.Square.Orders()), 1)
	})

	for _, endpoint := range []string{squaretest.CreateOrder, squaretest.CreatePayment} {
		town.Run("a void after a lost answer to "+endpoint, func(s *shoptest.Shop) {
			s.Square.Fail(endpoint, squaretest.LoseAnswer)
			c := s.Call()
			c.Orders(pizzas(1))
			c.Orders()
			s.Pass(time.Minute)
			o := s.Square.Orders()
			want(s.T, "orders", fmt.Sprint(len(o), o[0].Fulfillments[0].State), "1CANCELED")
			want(s.T, "refunds", len(s.Square.Refunds()), len(o[0].Tenders))
			s.WantTasks()
		})
	}

	town.Run("a refusal is sure only while nothing has been made", func(s *shoptest.Shop) {
		s.Square.Fail(squaretest.CreateOrder, squaretest.Revoked)
		s.Call().Orders(pizzas(1))
		s.Square.Fail(squaretest.CreatePayment, squaretest.Revoked)
		s.Call().Orders(pizzas(2))
		for _, task := range s.WantTasks("needs_checking ticket: Square does not accept the access token", "dead_letter ticket: Square does not accept the access token", "square token_refused")[:2] {
			must(s.T, s.Courier.Retry(s.T.Context(), s.ID, task.ID, "cook"))
		}
		s.Pass(time.Second)
		s.WantShown(3080, 1540)
	})
}

func settings(town shoptest.Town) {
	town.Run("a token that expires is replaced, and nothing is lost", func(s *shoptest.Shop) {
		ctx, c := s.T.Context(), s.Call()
		c.Orders(pizzas(1))
		s.Square.Renew("a-new-token")
		if result, _ := s.Courier.TestReceiver(ctx, s.ID, "square", "owner"); !strings.HasSuffix(result.Detail, "it has expired") {
			s.T.Errorf("a test gets %+v", result)
		}
		s.WantTasks()
		for range 2 { // With no order to send, the look at sold-out flags finds it.
			_, err := s.Menus.Follow(ctx, store.Timer{OrderID: s.ID})
			must(s.T, err)
		}
		c.Orders(pizzas(2))
		stuck := s.WantTasks("dead_letter change", "square token_refused: Square does not accept the access token: it has expired.")[0]

		for secret, words := range map[string]string{" ": "nothing was changed", "two words": "must be an access token"} {
			if err := s.Courier.ChangeReceiver(ctx, s.ID, "square", secret, nil, "owner"); err == nil || !strings.Contains(err.Error(), words) {
				s.T.Errorf("%q: got %v, want %q", secret, err, words)
			}
		}
		must(s.T, s.Courier.ChangeReceiver(ctx, s.ID, "square", "a-new-token", map[string]string{"signature_key": ""}, "owner"))
		must(s.T, s.Courier.Retry(ctx, s.ID, stuck.ID, "cook"))
		s.Pass(time.Second)
		s.WantShown(3080)
		s.WantTasks()
		if a, err := s.Of(ctx, s.ID); err != nil || a.SignatureKey != "" {
			s.T.Errorf("the option was not taken out: %v", err)
		}
	})

	town.Run("settings are checked", func(s *shoptest.Shop) {
		for option, words := range map[string]string{
			"unpaid=": "only paid orders show", "delivery=yes": "only for its partners", "location=a/b": "location's id", "colour=red": `"colour" is not an option`,
			"location=L2": "already has a Square account",
		} {
			if err := s.Connect("second", option); err == nil || !strings.Contains(err.Error(), words) {
				s.T.Errorf("%s: got %v, want %q", option, err, words)
			}
		}
		test := func(outcome delivery.Outcome, words string) {
			s.T.Helper()
			if result, err := s.Courier.TestReceiver(s.T.Context(), s.ID, "square", "owner"); err != nil || result.Outcome != outcome || !strings.Contains(result.Detail, words) {
				s.T.Errorf("got %+v, %v, want %q", result, err, words)
			}
		}
		test(delivery.Accepted, "no order was made")
		must(s.T, s.Store.RemoveReceiver(s.T.Context(), s.ID, "square", "owner"))
		must(s.T, s.Connect("square", "location=L2"))
		test(delivery.Refused, "no such location")
		want(s.T, "orders", len(s.Square.Orders()), 0)
	})
}
