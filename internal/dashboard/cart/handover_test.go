package cart_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/cart"
	"voiced/internal/dashboard/history"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/reports"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store/storetest"
	"voiced/order"
)

func delivering(t *testing.T, s *webtest.Site) (tomorrow string) {
	storetest.Must(t, s.Store.EditBranch(t.Context(), "quay", "operator", func(b *branch.Branch) error {
		b.Delivery.Zones = []branch.Zone{{Postcodes: []string{"606*"}, Fee: 3_00, Minutes: 20}}
		b.Pricing.Taxes = []order.Tax{{Name: "Sales tax", Rate: order.Whole / 10}}
		b.Pricing.Deals = []branch.Deal{{Promotion: order.Promotion{Name: "Big order", Amount: 8_00, Minimum: 20_00}}}
		tomorrow = b.Local(time.Now()).AddDate(0, 0, 1).Format(time.DateOnly) + "T18:15"
		return nil
	}))
	return tomorrow
}

func TestStaffSetTheHandoverAndTheBillFollows(t *testing.T) {
	s := webtest.New(t, cart.Mount, reports.Mount)
	tomorrow, place := delivering(t, s), webtest.API+"/cart/place"
	d := open(s, "")
	d["name"] = "Ana"
	for want, handover := range map[string]draft{
		"outside the delivery zones": {"delivery": true, "street": "1 Oak Street", "postcode": "10001"},
		"needs a postcode":           {"delivery": true, "street": "1 Oak Street"},
		"needs an address":           {"delivery": true, "street": " ", "postcode": "60614"},
		"has passed":                 {"time": "2020-01-01T12:00"},
		"8 days ahead":               {"time": "2999-01-01T12:00"},
		"write the time":             {"time": "sixish"},
	} {
		d["handover"] = handover
		if got := s.Call("POST", place, d.body("3.30", webtest.Fries), 422); !strings.Contains(got, want) {
			t.Errorf("%v gives %s", handover, got)
		}
	}
	d["handover"] = draft{"delivery": true, "street": "1 Oak Street, flat 2", "postcode": "60614", "time": tomorrow, "note": "ring twice"}
	s.Call("POST", place, d.body("3.00", webtest.Fries), 409)
	s.Call("POST", place, d.body("6.30", webtest.Fries), 200)

	// A client that knows nothing of handovers keeps the order's, even where the branch no longer delivers.
	storetest.Must(t, s.Store.EditBranch(t.Context(), "quay", "operator", func(b *branch.Branch) error { b.Delivery = branch.Delivery{}; return nil }))
	id := d["order_id"].(string)
	d = open(s, "?order="+url.QueryEscape(id))
	delete(d, "handover")
	s.Call("POST", place, d.body("25.00", webtest.Burgers), 200)
	o := webtest.Must(s.Store.Order(t.Context(), "quay", id))
	if !o.Upcoming || o.Address != "1 Oak Street, flat 2, 60614" || o.Note != "ring twice" || o.Journey != 20*time.Minute {
		t.Errorf("the order is %+v", o)
	}

	for range 2 {
		p := s.Draft("Bo")
		p.Charges = []order.Charge{{Kind: order.ChargeFee, Name: "Bag", Amount: 50}, {Kind: order.ChargeTaxIncluded, Name: "VAT", Amount: 25}}
		s.Revise(p, webtest.Fries)
	}
	s.Place("Cy", webtest.Fries)
	total := webtest.JSON[struct{ Total reports.Sums }](s.Call("GET", webtest.API+"/report", "", 200)).Total
	want := reports.Takings{Food: "37.00", Discounts: "8.00", DeliveryFees: "3.00", OtherFees: "1.00", TaxAdded: "2.00", TaxIncluded: "0.50", Net: "32.50"}
	if total.Revenue != "35.00" || total.Deliveries != 1 || total.Takings != want {
		t.Errorf("the report has %+v", total)
	}
	if calls := s.Call("GET", webtest.API+"/report/csv?table=calls", "", 200); !strings.Contains(calls, ",25.00,USD,delivery,28.00,8.00,3.00,0.00,2.00,0.00,23.00\r\n") {
		t.Error(calls)
	}
}

func TestADeliveryForLaterOnEachPage(t *testing.T) {
	s := webtest.New(t, cart.Mount, board.Mount, orders.Mount, history.Mount, reports.Mount)
	tomorrow := delivering(t, s)
	s.Place("Bo", webtest.Fries)
	tab := s.Open(browsertest.Open(t), "/cart?branch=quay")
	set := func(id, value string) {
		browsertest.Eval[bool](tab, `Object.assign(document.getElementById("`+id+`"), {value: "`+value+`"}).dispatchEvent(new Event("change", {bubbles: true}))`)
	}
	tab.Type("#words", "three burgers\r")
	tab.WaitFor("#total", "$22.55")
	set("delivery", "yes")
	tab.WaitFor("#unfit", "A delivery needs a postcode.")
	for id, value := range map[string]string{"name": "Ana", "street": "<i class=leak>1 Oak Street", "postcode": "60614", "time": tomorrow, "note": "ring twice"} {
		set(id, value)
	}
	tab.WaitFor("#total", "$25.55")
	webtest.Look(t, tab, "cart-delivery")
	tab.Click("#place")
	tab.WaitFor("#outcome", "is placed")

	s.Open(tab, "/kitchen?branch=quay")
	webtest.WantTexts(t, tab, "#upcoming-tickets :is(.handover bdi, .note, .charges li, .total)",
		"<i class=leak>1 Oak Street, 60614", "Note: ring twice", "Big order −$8.00", "Delivery $3.00", "Sales tax $2.05", "Delivery · to collect $25.55")
	tab.WaitFor("#upcoming-tickets .due", "5:55 PM")
	webtest.Look(t, tab, "kitchen-upcoming")
	tab.Click("#upcoming-tickets .send")
	tab.WaitFor("#new-count", "2")
	tab.WaitFor("#announcer", "New ticket")

	o := webtest.JSON[struct{ Orders []orders.Order }](s.Call("GET", webtest.API+"/orders", "", 200)).Orders[0]
	if !o.Delivery || o.Upcoming || o.Balance != "25.55" || len(o.Charges) != 3 || o.WantedAt.Sub(*o.LeaveAt) != 20*time.Minute {
		t.Errorf("the API has %+v", o)
	}
	s.Open(tab, "/calls/"+o.CallID+"?branch=quay")
	tab.WaitFor("#handover", "1 Oak Street, 60614")
	tab.WaitFor(".changes li + li", "sent to the kitchen")
	webtest.Look(t, tab, "call-delivery")
	s.Open(tab, "/calls?branch=quay")
	webtest.Look(t, tab, "calls-delivery")
	s.Open(tab, "/reports?branch=quay")
	webtest.WantTexts(t, tab, "#takings td", "$31.50", "−$8.00", "$3.00", "$2.05", "$28.55", "$26.50")
	webtest.Look(t, tab, "reports-takings")
}

func TestACallersDeliveryReachesStaffWhole(t *testing.T) {
	s := webtest.New(t, cart.Mount)
	delivering(t, s)
	noon := time.Date(2026, time.March, 7, 18, 0, 0, 0, time.UTC) // in Chicago, on the day before its clocks go forward
	turns := []string{"fries for delivery tomorrow at quarter past six in the evening", "that's all", "12 Elm Street 60614", "yes", "Ana", "yes"}
	dropped := open(s, "?call="+s.Talk("quay", "+13125550101", noon, turns[:5]...))
	if got := fmt.Sprint(dropped["handover"]); got != "map[delivery:true postcode:60614 street:12 Elm Street time:2026-03-08T18:15]" {
		t.Errorf("the cart of a call that dropped has %s", got)
	}
	o := webtest.Must(s.Store.Order(t.Context(), "quay", s.Talk("quay", "+13125550102", noon, turns...)+"/1"))
	if !o.Upcoming || o.Journey != 20*time.Minute || o.Total != 6_30 || !o.ReadyAt.Equal(o.WantedAt) {
		t.Errorf("the order is %+v", o)
	}
}
