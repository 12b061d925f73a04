package answer_test

import (
	"testing"

	"voiced/internal/branch"
	"voiced/order"
)

// ruled is a restaurant whose facts are older than its rules. It is Friday, January 8, at noon.
func ruled(t *testing.T) *counter {
	c := newCounter(parse(t, `{"name": "Quay", "currency": "USD", "country": "US", "items": [
		{"sku": "WINGS", "name": "wings", "category": "starters", "base_price": "9.00"},
		{"sku": "OMELETTE", "name": "omelette", "category": "eggs", "base_price": "8.00"},
		{"sku": "LAGER", "name": "lager", "category": "drinks", "base_price": "5.00"}],
		"facts": [{"topic": "Delivery", "text": "Not yet."}, {"topic": "Opening hours", "text": "Dawn to dusk."}, {"topic": "Grubhub", "text": "We are not on Grubhub."}]}`))
	hours := func(text string) branch.Hours {
		h, err := branch.ParseHours(text)
		if err != nil {
			t.Fatal(err)
		}
		return h
	}
	drinks := order.Scope{Categories: []string{"drinks"}}
	c.Branch.Branch = branch.Branch{
		Hours: hours("daily 07:00-22:00"),
		Calendar: branch.Calendar{
			LastOrders: 30,
			Holidays: []branch.Holiday{
				{Name: "Christmas", Date: "12-25"}, {Date: "12-31", Open: []branch.Window{{Open: 11 * 60, Close: 16 * 60}}},
				{Name: "Staff party", Date: "2027-01-10"}, {Name: "Summer break", Date: "2027-08-02", Through: "2027-08-15"},
			},
			Mealtimes: []branch.Mealtime{{Name: "Breakfast", Scope: order.Scope{Categories: []string{"eggs"}}, Hours: hours("daily 07:00-11:00")}},
		},
		Delivery: branch.Delivery{Zones: []branch.Zone{{Postcodes: []string{"60614"}, Fee: 300, Minimum: 1500}, {Postcodes: []string{"607*", "SW1"}, Fee: 500, Minimum: 1500, Minutes: 30}}},
		Pricing: branch.Pricing{
			Taxes: []order.Tax{{Name: "Sales tax", Rate: 88_750}, {Name: "Liquor tax", Rate: 20_000, Scope: drinks}},
			Fees:  []order.Fee{{Name: "bag fee", Amount: 25}},
			Deals: []branch.Deal{
				{Promotion: order.Promotion{Name: "Happy hour", Rate: 200_000, Scope: drinks}, Hours: hours("mon-fri 15:00-18:00")},
				{Promotion: order.Promotion{Name: "Wing Friday", Price: 600, Scope: order.Scope{SKUs: []string{"WINGS"}}}, Hours: hours("fri 00:00-24:00")},
				{Promotion: order.Promotion{Name: "Autumn", Amount: 500}, Through: "2026-11-30"},
			},
		},
	}
	return c
}

func TestHolidaysAndLastOrders(t *testing.T) {
	ruled(t).expect(t,
		[]string{"are you open on Christmas day?", "closed on Saturday, December twenty-fifth"},
		[]string{"are you open Christmas Eve?", "don't know"},
		[]string{"are you open on Easter?", "don't know"},
		[]string{"what time do you close on New Year's Eve?", "December thirty-first", "four in the afternoon"},
		[]string{"are you open on Sunday?", "closed on Sunday, January tenth, for Staff party", "!Dawn"},
		[]string{"are you open on Sundays?", "On Sundays we're open from seven", "closed on Sunday, January tenth"},
		[]string{"are you open on August 9th?", "closed on Monday, August ninth"},
		[]string{"are you open on the twenty-first of March?", "Sunday, March twenty-first, we're open from seven"},
		[]string{"are you closed for any holidays?", "January tenth", "from August second to August fifteenth", "Christmas"},
		[]string{"when are last orders on Monday?", "thirty minutes before"},
		[]string{"what time do you stop taking orders?", "nine thirty"},
		[]string{"what time is breakfast?", "from seven in the morning to eleven in the morning every day"},
		[]string{"are you still serving breakfast?", "to eleven"},
		[]string{"do you have an omelette?", "until tomorrow at seven", "!sold out", "!Yes"},
	)
}

func TestDeliveryAnswers(t *testing.T) {
	ruled(t).expect(t,
		[]string{"do you deliver?", "Yes", "from three dollars to five dollars", "fifteen dollars", "!Not yet"},
		[]string{"do you deliver to 60614?", "Yes, we deliver there", "is three dollars"},
		[]string{"do you deliver to six oh seven oh one?", "Yes, we deliver there", "is five dollars"},
		[]string{"do you deliver to SW1A 1AA?", "Yes, we deliver there"},
		[]string{"do you deliver to SW10?", "don't deliver there"},
		[]string{"do you deliver to 60615?", "don't deliver there", "pickup"},
		[]string{"do you deliver to 6070 Oak Street?", "six zero six one four", "!Yes", "!don't"},
		[]string{"where do you deliver?", "zip codes that start with six zero seven"},
		[]string{"do you deliver to 60614 please?", "Yes, we deliver there"},
		[]string{"do you deliver on Sunday?", "closed on Sunday", "!Yes"},
		[]string{"what time do you stop delivering?", "nine thirty"},
		[]string{"do you deliver alcohol?", "don't know", "!Yes"},
		[]string{"can I pay the delivery driver in cash?", "don't know which kinds"},
		[]string{"how much is delivery?", "from three dollars", "!minimum"},
		[]string{"is there a minimum order?", "fifteen dollars"},
		[]string{"how long does delivery take?", "thirty-five minutes", "forty-five minutes"},
		[]string{"do you deliver through Grubhub?", "!Yes"},
	)
	c := ruled(t)
	c.Plan, c.Branch.Payment.Over = order.Plan{Way: order.WayDelivery, Postcode: order.Private{Text: "60701"}}, 5000
	c.expect(t,
		[]string{"how much is delivery?", "is five dollars"},
		[]string{"how long is the wait?", "takes about forty-five minutes"},
		[]string{"how do I pay?", "over fifty dollars", "!pick"},
	)
}

func TestChargesAndPromotions(t *testing.T) {
	c := ruled(t)
	c.expect(t,
		[]string{"does that include tax?", "Tax is added", "eight point eight seven five percent", "two percent on drinks"},
		[]string{"are there any extra fees?", "bag fee is twenty-five cents"},
		[]string{"any specials?", "the wings for six dollars", "!Happy", "!Autumn"},
		[]string{"when is happy hour?", "twenty percent off drinks", "Monday to Friday from three"},
		[]string{"how much are the wings?", "nine dollars", "six dollars"},
		[]string{"how much is the lager?", "five dollars", "!Happy"},
	)
	c.Branch.Pricing.TaxIncluded, c.Branch.SoldOut = true, []string{"WINGS"}
	c.expect(t, []string{"is tax included?", "include tax", "!added"}, []string{"any deals?", "don't have any"})
	c.Branch.Branch = branch.Branch{}
	c.expect(t, []string{"is tax included?", "don't know"}, []string{"do you deliver?", "Not yet."})
}
