package settings

import (
	"fmt"
	"reflect"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/order"
)

func TestTwoPeopleEditingRules(t *testing.T) {
	s := webtest.New(t, mounts...)
	manager, owner := s.As(auth.Manager, "quay"), s.As(auth.Owner, "quay")
	post := func(c *webtest.Client, form, key, values string, status int) string {
		t.Helper()
		return c.Call("POST", api+"/rules/"+form, fmt.Sprintf(`{"version": 1, "key": %q, "values": {%s}}`, key, values), status)
	}

	// Both have had the page open since version 1.
	zone := webtest.JSON[apiRules](post(manager, "zone", "", `"postcodes": "60614", "fee": "$3"`, 200)).Lists["zone"][0]
	post(owner, "zone", "", `"postcodes": "60657"`, 200)
	post(owner, "zone", zone.Key, `"minimum": 15`, 200)
	want(t, post(manager, "zone", zone.Key, `"fee": "4"`, 409), "someone else")
	manager.Call("DELETE", api+"/rules/zone/"+zone.Key, "", 409)
	post(manager, "hours", "", `"always": false, "monday": "11am-9pm", "tuesday": ""`, 200)
	post(owner, "hours", "", `"always": false, "monday": "", "tuesday": "5-10pm"`, 200)
	want(t, post(owner, "hours", "", `"always": false, "monday": "noon-9pm"`, 409), "monday: someone else")

	post(manager, "tax", "", `"name": "Tax", "rate": "8"`, 403)
	post(manager, "payment", "", `"pay-always": true`, 403)
	post(owner, "tax", "", `"name": "Tax", "rate": "8"`, 200)
	want(t, post(owner, "fee", "", `"name": "Bag", "amount": {}`, 400), "amount: ")
	post(owner, "nothing", "", ``, 404)

	// The older routes know nothing of these rules, and must keep them.
	owner.Call("PATCH", api+"/settings", `{"version": 1, "wait_minutes": 30}`, 200)
	owner.Call("PATCH", api+"/settings/policy", `{"version": 1, "record": true}`, 200)
	s.Call("PUT", api+"/settings/numbers", `{"version": 1, "numbers": ["+13125550177"]}`, 200)
	b := webtest.Must(s.Store.Branch(t.Context(), "quay"))
	zones := []branch.Zone{{Postcodes: []string{"60614"}, Fee: 300, Minimum: 1500}, {Postcodes: []string{"60657"}}}
	if !reflect.DeepEqual(b.Delivery.Zones, zones) || b.Hours.String() != "mon 11:00-21:00; tue 17:00-22:00" || len(b.Pricing.Taxes) != 1 {
		t.Errorf("the branch is %+v", b)
	}
	want(t, manager.Call("GET", api+"/audit", "", 200), "added zone 60657", `"tuesday"`)
	want(t, manager.Call("GET", api+"/rules", "", 200), "fee $3.00 · minimum $15.00", `"tuesday":["5pm-10pm"]`)
}

// To see the screens, set VOICED_SCREENSHOTS to a folder.
func TestAnOwnerSetsTheRules(t *testing.T) {
	s := webtest.New(t, mounts...)
	tab := s.As(auth.Owner, "quay").Open(browsertest.Open(t), "/settings/delivery")
	field := func(name string) string { return "[name='values." + name + "']" }
	loaded := func(selector, text string) {
		tab.WaitFor(selector, text)
		tab.Wait(`(window.confirm = () => true)`)
	}
	item := s.Menu.Items[0]

	tab.Click("#rule-zone .button")
	loaded("h2", "Add a zone")
	tab.Type(field("postcodes"), "60614 60657, sw1a 1aa")
	tab.Type(field("fee"), "3.5o\r")
	tab.WaitFor("[data-field=fee]:has([aria-invalid]:focus) .fault", "not an amount in USD")
	webtest.Look(t, tab, "rules-zone")
	tab.Type(field("fee"), "\b\r")
	loaded("section#rule-zone li", "Fee $3.50")
	webtest.WantTexts(t, tab, "#rule-zone strong", "60614, 60657, SW1A 1AA")

	tab.Go(s.URL + "/settings/prices?edit=promotion")
	loaded("h2", "Add a promotion")
	tab.Type(field("name"), "<i class=leak>Happy hour")
	tab.Type(field("hours"), "weekdays 3-6pm")
	tab.Type(field("off"), "20%")
	tab.Type(".picker > input", item.Name+"\r")
	tab.Click(".picker [value='" + item.SKU + "']")
	webtest.Look(t, tab, "rules-promotion")
	tab.Click("#rule-promotion .primary")
	loaded("section#rule-promotion li", "20% off "+item.Name+" · Mon-Fri 3pm-6pm")
	webtest.WantTexts(t, tab, ".leak")
	webtest.Look(t, tab, "rules-prices")
	deals := webtest.Must(s.Store.Branch(t.Context(), "quay")).Pricing.Deals
	if len(deals) != 1 || deals[0].Rate != order.Whole/5 || !reflect.DeepEqual(deals[0].Scope, order.Scope{SKUs: []string{item.SKU}}) {
		t.Errorf("the deals are %+v", deals)
	}

	tab.Click("#rule-promotion li .button")
	loaded(".picker [open] :checked", "")
	tab.Click(".remove")
	loaded("section#rule-promotion", "Everything costs what the menu says")

	tab.Go(s.URL + "/settings/calls")
	loaded("h1", "Calls")
	tab.Type(field("greeting"), "Ahoy, Quay Grill.")
	tab.Type(field("answer"), "N")
	tab.Click("#rule-answering .primary")
	tab.WaitFor("#rule-answering .fault", "without a staff number")
	tab.Click("#rule-counter .primary")
	tab.WaitFor("#toast", "Saved")
	if got := browsertest.Eval[string](tab, `document.querySelector("`+field("answer")+`").value`); got != "never" {
		t.Errorf("saving one form left %q in another", got)
	}
	webtest.Look(t, tab, "rules-calls")
	tab.Go(s.URL + "/settings/kitchen")
	webtest.Look(t, tab, "rules-kitchen")
}
