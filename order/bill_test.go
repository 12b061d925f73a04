package order_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"voiced/menu"
	"voiced/order"
)

// priced makes a menu of the items A, B, C and D. The first two are food, and the others drinks.
func priced(t *testing.T, currency menu.Currency, prices ...menu.Money) *menu.Menu {
	t.Helper()
	var items []string
	for i, price := range prices {
		items = append(items, fmt.Sprintf(`{"sku": "%c", "name": "item %[1]c", "category": %q, "base_price": %q, "modifier_groups": ["add"]}`,
			'A'+i, []string{"food", "drinks"}[i/2], currency.Format(price)))
	}
	m, err := menu.Parse(fmt.Appendf(nil, `{"name": "x", "currency": %q, "items": [%s],
		"modifier_groups": [{"id": "add", "name": "additions", "options": [{"id": "cheese", "name": "cheese", "price": "1"}]}]}`, currency, strings.Join(items, ",")))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var drinks = order.Scope{Categories: []string{"Drinks"}}

func TestBill(t *testing.T) {
	m := priced(t, "USD", 1000, 450, 299, 5)
	lines := []order.Line{{SKU: "A", Quantity: 2, Modifiers: []order.Modifier{{ID: "cheese"}}}, {SKU: "C", Quantity: 3}} // 22.00 and 8.97
	itemA := order.Scope{SKUs: []string{"A"}}
	for name, tc := range map[string]struct {
		order.Tariff
		delivery bool
		want     string
	}{
		"none":         {order.Tariff{}, false, "3097"},
		"delivered":    {order.Tariff{}, true, "Delivery 300 = 3397"},
		"added":        {order.Tariff{Taxes: []order.Tax{{Name: "t", Rate: 88_750}}}, true, "Delivery 300 t 275 = 3672"},
		"on fees":      {order.Tariff{Taxes: []order.Tax{{Name: "t", Rate: 100_000, OnFees: true}}, Fees: []order.Fee{{Name: "f", Rate: 30_000}}}, true, "Delivery 300 f 93 t 349 = 3839"},
		"included":     {order.Tariff{TaxIncluded: true, Taxes: []order.Tax{{Name: "t", Rate: 200_000}}}, false, "t 516 = 3097"},
		"two included": {order.Tariff{TaxIncluded: true, Taxes: []order.Tax{{Name: "t", Rate: 50_000, Scope: itemA}, {Name: "u", Rate: 50_000, Scope: drinks, Except: true}}}, false, "t 100 u 100 = 3097"},
		"not pickup's": {order.Tariff{Fees: []order.Fee{{Name: "f", Amount: 50, For: order.ForDelivery}, {Name: "g", Amount: 25, For: order.ForPickup}}}, false, "g 25 = 3122"},
		"a half is up": {order.Tariff{Promotions: []order.Promotion{{Name: "p", Rate: 500_000, Scope: drinks}}}, false, "p -449 = 2648"},
		"special price, with the cheese paid for": {order.Tariff{Promotions: []order.Promotion{{Name: "p", Price: 700, Scope: itemA}, {Name: "dearer", Price: 700, Scope: drinks}}}, false, "p -600 = 2497"},
		"best of each kind": {order.Tariff{Promotions: []order.Promotion{
			{Name: "less", Amount: 100, Scope: itemA}, {Name: "item", Rate: 100_000, Scope: itemA}, {Name: "order", Rate: 100_000}, {Name: "small", Amount: 200}, {Name: "unmet", Amount: 999, Minimum: 3098},
		}}, false, "item -220 order -288 = 2589"},
		"taxed after its share of a discount": {order.Tariff{Taxes: []order.Tax{{Name: "t", Rate: 100_000, Scope: drinks}}, Promotions: []order.Promotion{{Name: "p", Amount: 1000, Minimum: 3097}}}, false, "p -1000 t 61 = 2158"},
		"never below zero":                    {order.Tariff{Promotions: []order.Promotion{{Name: "p", Amount: 999, Scope: drinks}, {Name: "q", Amount: 9999}}}, true, "p -897 q -2200 Delivery 300 = 300"},
	} {
		bill := tc.Bill(m, lines, tc.delivery, 300)
		got := ""
		for _, c := range bill.Charges {
			got += fmt.Sprint(c.Name, " ", c.Amount, " ")
		}
		if got = strings.TrimPrefix(fmt.Sprint(got, "= ", bill.Total), "= "); got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
		if empty := tc.Bill(m, nil, true, 300); !reflect.DeepEqual(empty, order.Bill{}) {
			t.Errorf("%s: an empty order costs %+v", name, empty)
		}
	}
}

// rounded is amount × part ÷ whole, with halves going up.
func rounded(amount menu.Money, part, whole order.Rate) menu.Money {
	exact := new(big.Rat).Mul(big.NewRat(int64(amount), 1), big.NewRat(int64(part), int64(whole)))
	exact.Add(exact, big.NewRat(1, 2))
	return menu.Money(new(big.Int).Quo(exact.Num(), exact.Denom()).Int64())
}

func TestRatesAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		amount, rate := menu.Money(math.MaxInt64-r.Int64N(1<<62))>>r.IntN(63), order.Rate(r.Int64N(int64(order.Whole)+1))
		if got, want := rate.Of(amount), rounded(amount, rate, order.Whole); got != want {
			t.Fatalf("%s%% of %d is %d, want %d", rate, amount, got, want)
		}
	}
	if got := fmt.Sprint(order.Rate(88_750), order.Whole, order.Rate(1), order.Rate(0)); got != "8.875 100 0.0001 0" {
		t.Errorf("rates are written %s", got)
	}
}

func TestBillsAgreeWithExactArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	rate := func() order.Rate { return 1 + order.Rate(r.Int64N(int64(order.Whole)>>r.IntN(5))) }
	for _, currency := range []menu.Currency{"JPY", "USD", "KWD"} {
		for _, dearest := range []int64{20, 5000, 1_000_000_000} {
			money := func() menu.Money { return 1 + menu.Money(r.Int64N(dearest)) }
			m := priced(t, currency, money(), money(), money(), money())
			for range 200 {
				var lines, singles []order.Line
				for range 1 + r.IntN(6) {
					l := order.Line{SKU: m.Items[r.IntN(4)].SKU, Quantity: 1 + r.IntN(order.MaxQuantity)}
					lines, singles = append(lines, l), append(singles, slices.Repeat([]order.Line{{SKU: l.SKU, Quantity: 1}}, l.Quantity)...)
				}
				r.Shuffle(len(singles), reflect.Swapper(singles))
				offDrinks, offOrder, service, tax, fee := rate(), money(), rate(), order.Tax{Rate: rate(), OnFees: r.IntN(2) == 0}, money()
				tariff := order.Tariff{
					TaxIncluded: r.IntN(2) == 0, Taxes: []order.Tax{tax}, Fees: []order.Fee{{Rate: service}},
					Promotions: []order.Promotion{{Amount: offOrder}, {Rate: offDrinks, Scope: drinks}},
				}

				food := order.Total(m, lines) - rounded(order.Total(m, slices.DeleteFunc(slices.Clone(lines), func(l order.Line) bool { return l.SKU < "C" })), offDrinks, order.Whole)
				food = max(0, food-offOrder)
				fees := fee + rounded(food, service, order.Whole)
				taxed, total := food, food+fees
				if tax.OnFees {
					taxed += fees
				}
				due := rounded(taxed, tax.Rate, order.Whole+tax.Rate)
				if !tariff.TaxIncluded {
					due = rounded(taxed, tax.Rate, order.Whole)
					total += due
				}
				bill := tariff.Bill(m, lines, true, fee)
				if bill.Total != total || due > 0 && bill.Charges[len(bill.Charges)-1].Amount != due {
					t.Fatalf("%+v on %+v gives %+v, want a total of %d with tax of %d", tariff, lines, bill, total, due)
				}

				// A tax of 100% on each half of the menu shows how the discounts were shared out.
				tariff.TaxIncluded, tariff.Taxes = false, []order.Tax{{Rate: order.Whole, Scope: drinks}, {Rate: order.Whole, Scope: drinks, Except: true}}
				bill = tariff.Bill(m, lines, true, fee)
				if split := tariff.Bill(m, singles, true, fee); bill.Total != 2*food+fees || !reflect.DeepEqual(split, bill) {
					t.Fatalf("%+v on %+v gives %+v, and line by line %+v, want a total of %d", tariff, lines, bill, split, 2*food+fees)
				}
			}
		}
	}
}
