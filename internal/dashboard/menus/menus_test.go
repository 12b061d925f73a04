package menus_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/dashboard/menus"
	"voiced/internal/dashboard/web"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

const api = webtest.API

func newSite(t *testing.T) *webtest.Site {
	return webtest.New(t, func(site *web.Site) { menus.Mount(site, menus.Trial{}) })
}

func current(t *testing.T, s *webtest.Site) *menu.Menu {
	return webtest.Must(s.Store.Menu(t.Context(), webtest.Must(s.Store.Snapshot(t.Context(), "quay")).MenuVersion))
}

func based(version, fields string) string { return fmt.Sprintf(`{"base": %q%s}`, version, fields) }

func TestTwoEditorsLoseNothing(t *testing.T) {
	s := newSite(t)
	base := s.Menu.Version()
	s.Call("PUT", api+"/menu/items/FRIES", based(base, `, "name": "fries", "base_price": "3.50", "allergens": []`), 200)
	s.Call("PUT", api+"/menu/items/FRIES", based(base, `, "name": "chips", "base_price": "3.00"`), 409)
	s.Call("DELETE", api+"/menu/items/FRIES?base="+base, "", 409)
	s.Call("PUT", api+"/menu/groups/top/options/bacon", based(base, `, "name": "bacon", "price": "2.25"`), 200)
	s.Call("PUT", api+"/menu/file?base="+base, `{"items": [{"sku": "A", "name": "a", "base_price": 1}]}`, 409)
	s.Call("POST", api+"/menu/versions/1/restore", based(base, ""), 409)

	var editors sync.WaitGroup
	for range 4 {
		editors.Go(func() { s.Call("POST", api+"/menu/items", `{"name": "Iced tea", "base_price": "2"}`, 200) })
	}
	editors.Wait()
	m := current(t, s)
	if fries := m.Item("FRIES"); fries.Price != 350 || fries.Allergens == nil || m.Groups[0].Options[1].Price != 225 || m.Item("ICED_TEA_4") == nil || m.Item("ICED_TEA").Allergens != nil {
		t.Errorf("the menu is %s", webtest.Must(m.MarshalJSON()))
	}

	s.Call("POST", api+"/menu/facts", `{"topic": "parking", "text": "Free."}`, 200)
	s.Call("POST", api+"/menu/facts", `{"topic": "dogs", "text": "Welcome."}`, 200)
	base = current(t, s).Version()
	s.Call("DELETE", api+"/menu/facts/0?base="+base, "", 200)
	s.Call("DELETE", api+"/menu/facts/0?base="+base, "", 409) // which is now another fact
}

func TestFaultsNameTheirField(t *testing.T) {
	s := newSite(t)
	base := s.Menu.Version()
	for _, c := range [][4]string{
		{"PUT", "/items/FRIES", based(base, `, "name": " ", "base_price": "3.005"`), "name: is empty\nbase_price: \"3.005\" has more decimals than the 2 of USD"},
		{"POST", "/items", `{"sku": "FRIES", "name": "x", "base_price": "1"}`, `the SKU is already used by "fries"`},
		{"POST", "/groups/top/options", `{"name": "x", "aliases": [""]}`, "aliases: is empty"},
		{"DELETE", "/groups/size?base=" + base, "", `this would break cola: no group has the id "size"`},
		{"PUT", "/details", based(base, `, "currency": "ZZ"`), `currency: "ZZ" is not an ISO 4217 code such as USD or EUR`},
		{"PUT", "/file?base=" + base, `{"items": [{"sku": "A", "name": "a"}]}`, `items[0] ("A"): "base_price" is missing`},
	} {
		if got := webtest.JSON[struct{ Detail string }](s.Call(c[0], api+"/menu"+c[1], c[2], 422)).Detail; got != c[3] {
			t.Errorf("%s %s: %q, want %q", c[0], c[1], got, c[3])
		}
	}
	for _, path := range []string{"/items/NONE", "/groups/none/options/x", "/facts/-2", "/facts/x"} {
		s.Call("DELETE", api+"/menu"+path+"?base="+base, "", 404)
	}
	if current(t, s).Version() != base {
		t.Error("a refused edit changed the menu")
	}
}

func TestVersions(t *testing.T) {
	s := newSite(t)
	secret := storetest.Menu(t)
	s.AddBranch("other", "Other", secret)
	s.Call("PUT", api+"/menu/items/FRIES", based(secret.Version(), `, "name": "fries", "base_price": "9"`), 409)
	s.Call("PUT", api+"/menu/items/FRIES", based(s.Menu.Version(), `, "name": "fries", "category": "sides", "base_price": "3.5"`), 200)
	const price = `"changes":[{"change":"changed","kind":"item","name":"fries","fields":[{"label":"Price","before":"3.00","after":"3.50"}]}],"restoring":[]`
	if got := s.Call("GET", api+"/menu/versions/2", "", 200); !strings.Contains(got, price) {
		t.Error(got)
	}
	s.Call("GET", api+"/menu/versions/3", "", 404)
	s.Call("POST", api+"/menu/versions/1/restore", based(current(t, s).Version(), ""), 200)
	if got := s.Call("GET", api+"/menu/versions?limit=2", "", 200); !strings.Contains(got, `"number":3,"version":"`+s.Menu.Version()) || !strings.Contains(got, "cursor=1") {
		t.Error(got)
	}
	s.Call("GET", api+"/menu", "", 200)
	if file := s.Call("GET", api+"/menu/file", "", 200); webtest.Must(menu.Parse([]byte(file))).Version() != s.Menu.Version() {
		t.Error("the download is another menu")
	}
	if last := webtest.Must(s.Store.Actions(t.Context(), "quay"))[0]; last.Action != "restore_menu" || last.Subject != "1" {
		t.Errorf("the audit trail has %+v", last)
	}
}

func TestAMissBecomesAnAlias(t *testing.T) {
	s := newSite(t)
	s.AddBranch("other", "Other", s.Menu)
	s.Talk("other", "", time.Now(), "a lobster")
	s.Talk("quay", "", time.Now(), "I'd like a lobster", "a lobster please")
	erased := s.Talk("quay", "", time.Now(), "a milkshake")
	for range 2 {
		s.Talk("quay", "", time.Now(), "can I get two Frites")
	}
	want := func(want string) {
		t.Helper()
		list := webtest.JSON[map[string][]struct {
			Words string
			Calls int
		}](s.Call("GET", api+"/not-understood", "", 200))
		if got := fmt.Sprint(list["not_understood"]); got != want {
			t.Errorf("listed %s, want %s", got, want)
		}
	}
	want("[{frites 2} {lobster 1} {milkshake 1}]")
	storetest.Must(t, s.Store.EraseCall(t.Context(), erased))
	s.Call("POST", api+"/not-understood/resolve", `{"words": "frites", "entry": "NONE"}`, 404)
	want("[{frites 2} {lobster 1}]")
	s.Call("POST", api+"/not-understood/resolve", `{"words": "frites", "entry": "FRIES"}`, 204)
	s.Call("POST", api+"/not-understood/resolve", `{"words": "lobster"}`, 204)
	want("[]")
	if n := len(webtest.Must(s.Store.Misses(t.Context(), "other"))); n != 1 {
		t.Errorf("another branch has %d misses left", n)
	}

	tried := s.Call("POST", api+"/menu/try", `{"turns": [{"text": "can I get two Frites"}, {"text": "that's all"}, {"text": "Ana"}, {"text": "yes"}]}`, 200)
	if orders, _, _ := s.Store.Orders(t.Context(), "quay", "", 1); !strings.Contains(tried, `"total":"6.00"`) || len(orders) > 0 {
		t.Errorf("a trial gave %s, and placed %d orders", tried, len(orders))
	}
}
