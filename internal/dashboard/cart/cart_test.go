package cart_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/cart"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/demo"
	"voiced/internal/store"
	"voiced/order"
)

type draft map[string]any

func open(s *webtest.Site, query string) draft {
	return webtest.JSON[struct{ Cart draft }](s.Call("GET", webtest.API+"/cart"+query, "", 200)).Cart
}

func (d draft) body(total string, lines ...order.Line) string {
	d["lines"] = append([]order.Line{}, lines...)
	return string(webtest.Must(json.Marshal(map[string]any{"cart": d, "total": total})))
}

func TestWordsEditACart(t *testing.T) {
	s := webtest.New(t, cart.Mount)
	s.AddBranch("diner", "Diner", demo.Menu())
	if err := s.Store.SetStock(t.Context(), "diner", store.Stock{Entry: "BROWNIE"}); err != nil {
		t.Fatal(err)
	}
	const blt = `[{"sku": "BLT", "quantity": 1}]`
	for _, c := range []struct{ lines, turns, want, says string }{
		{blt, `["make that three"]`, "3 BLT", ""},
		{blt, `["remove the BLT"]`, "", ""},
		{blt, `["a brownie"]`, "1 BLT", "sold out"},
		{blt, `["that's all, goodbye"]`, "1 BLT", "didn't understand"},
		{blt, `["allergic to peanuts"]`, "1 BLT", "peanuts"},
		{`[]`, `["a lemonade"]`, "1 LEMONADE", "size"},
		{`[]`, `["a burger"]`, "", "?"},
		{`[]`, `["a burger", "the black bean one"]`, "1 BLACK_BEAN", ""},
		{`[{"sku": "SUSHI", "quantity": 1}, {"sku": "BLT", "quantity": 21}]`, `[]`, "", "twenty"},
	} {
		got := webtest.JSON[struct {
			Lines              []order.Line
			Refusals, Question string
			Allergies          []string
		}](s.Call("POST", "/api/v1/branches/diner/cart/edit", `{"lines": `+c.lines+`, "turns": `+c.turns+`}`, 200))
		lines, said := "", got.Refusals+got.Question+strings.Join(got.Allergies, "")
		for _, l := range got.Lines {
			lines += fmt.Sprint(l.Quantity, " ", l.SKU)
		}
		if lines != c.want || !strings.Contains(said, c.says) || (said == "") != (c.says == "") {
			t.Errorf("%s then %s: %+v", c.lines, c.turns, got)
		}
	}
}

func TestStaffPlaceAnOrderOnce(t *testing.T) {
	s := webtest.New(t, cart.Mount)
	cook, place := s.As(auth.Kitchen, "quay"), webtest.API+"/cart/place"
	if err := s.Store.SetStock(t.Context(), "quay", store.Stock{Entry: "top/bacon", Left: 1}); err != nil {
		t.Fatal(err)
	}
	d := open(s, "")
	cook.Call("POST", place, d.body("3.00", webtest.Fries), 422) // with no name
	d["name"], d["phone"], d["allergies"] = " Ana ", "(312) 555-0142", []string{"nuts"}
	cook.Call("POST", place, d.body("0.00"), 422)
	cook.Call("POST", place, d.body("3.00", order.Line{SKU: "FRIES", Quantity: 1, Modifiers: []order.Modifier{{ID: "bacon"}}}), 422)
	cook.Call("POST", place, d.body("1.00", webtest.Fries), 409)
	if got := cook.Call("POST", place, d.body("28.00", webtest.Burgers), 409); !strings.Contains(got, "not enough bacon") {
		t.Errorf("short stock gives %s", got)
	}
	body, statuses := d.body("3.00", webtest.Fries), make([]int, 4)
	var all sync.WaitGroup
	for i := range statuses {
		all.Go(func() { statuses[i] = cook.Send("POST", place, body).Status })
	}
	all.Wait()
	orders := webtest.Must(s.Store.OpenOrders(t.Context(), "quay"))
	if got := fmt.Sprint(statuses); strings.Count(got, "200") != 1 || strings.Count(got, "409") != 3 || len(orders) != 1 {
		t.Fatalf("four tries gave %s, and the orders %+v", got, orders)
	}
	if o := orders[0]; o.Name != "Ana" || o.Phone != "3125550142" || len(o.Allergies) != 1 {
		t.Errorf("the order is %+v", o)
	}
	if last := webtest.Must(s.Store.Actions(t.Context(), "quay"))[0]; last.Actor != cook.Actor || last.Action != "place_order" || last.Refusal != "" {
		t.Errorf("the last action is %+v", last)
	}
}

func TestStaffCorrectAnOrder(t *testing.T) {
	s := webtest.New(t, cart.Mount)
	s.AddBranch("hill", "Hill", s.Menu)
	p := s.Place("Ana", webtest.Fries)
	query, place := "?order="+url.QueryEscape(p.OrderID), webtest.API+"/cart/place"
	s.Call("GET", "/api/v1/branches/hill/cart"+query, "", 404)
	mine, stale := open(s, query), open(s, query)
	s.Call("POST", "/api/v1/branches/hill/cart/place", mine.body("28.00", webtest.Burgers), 404)
	s.Call("POST", place, mine.body("28.00", webtest.Burgers), 200)
	s.Call("POST", place, stale.body("3.00", webtest.Fries), 409)
	o := webtest.Must(s.Store.Order(t.Context(), "quay", p.OrderID))
	if o.Revision != 2 || o.Number != 1 || o.Total != 28_00 || o.Name != "Ana" || o.CallID != p.CallID {
		t.Errorf("the order is %+v", o)
	}
	if err := s.Kitchen.Advance(t.Context(), "quay", o.ID, o.Version, store.StatusPreparing, "cook"); err != nil {
		t.Fatal(err)
	}
	if got := s.Call("POST", place, open(s, query).body("3.00", webtest.Fries), 409); !strings.Contains(got, "has started") {
		t.Errorf("a change to a started order gives %s", got)
	}
}
