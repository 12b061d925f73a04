package doctor

import (
	"net/http"
	"strings"
	"testing"

	"voiced/internal/branch"
	"voiced/internal/menucheck"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/menu"
	"voiced/order"
)

func TestTwiMLIsJudgedAsTwilioWouldRunIt(t *testing.T) {
	for _, c := range []struct {
		media, body string
		status      Status
		words       string
	}{
		{"application/xml; charset=utf-8", `<Response><Say>One moment</Say><Dial><Number>+12025550111</Number></Dial></Response>`, OK, ""},
		{"text/xml", `<Response><Say>Call later</Say></Response>`, Warning, "nobody"},
		{"text/xml", `<Response><Dial><Number> +1 202 555 0100 </Number></Dial></Response>`, Failed, "which the agent answers"},
		{"text/xml", `<Response><Dial>+12025550100</Dial></Response>`, Failed, "which the agent answers"},
		{"text/xml", `<Response><Dial/></Response>`, Failed, "no number"},
		{"text/xml", `<Response><dial>+12025550111</dial></Response>`, Failed, "<dial>"},
		{"text/xml", `<Response><Dial>+12025550111</Response>`, Failed, "not answer with TwiML"},
		{"text/html", `<html></html>`, Failed, "not answer with TwiML"},
		{"text/plain", dialStaff, Failed, "Content-Type"},
		{"text/xml", dialStaff + strings.Repeat(" ", maxAnswer), Failed, "64 KiB"},
	} {
		a := answer{http.StatusOK, http.Header{"Content-Type": {c.media}}, c.body}
		expect(t, Report{judgeTwiML(a, []string{"+12025550100"})}, "", c.status, c.words)
	}
}

func TestRulesThatCannotWork(t *testing.T) {
	b := &examined{Snapshot: branch.Snapshot{Branch: branch.Branch{
		ID: "main", Answering: branch.Answering{Mode: branch.AnswerMissed}, Payment: branch.Payment{Always: true},
		Alerts: branch.Alerts{Numbers: []string{"+12025550112"}}, Paper: branch.Paper{StartMinutes: 3},
	}}}
	report := new(doctor).rules(b)
	for _, words := range []string{"nobody can phone it", "no staff number", "no Square account", "nothing can text one", "managers", "no receiver takes its tickets"} {
		expect(t, report, "main: rules", Failed, words)
	}

	b.Answering, b.CanText, b.receivers = branch.Answering{}, true, []store.Receiver{{Kind: store.KindSMS}, {Kind: store.KindSquare}}
	report = (&doctor{Config: Config{AnyNumber: "main"}}).rules(b)
	if expect(t, report, "main: rules", Warning, "leave a message"); len(report) != 1 {
		t.Error(printed(report))
	}
}

func TestRulesThatNameWhatLeftTheMenu(t *testing.T) {
	m := storetest.Menu(t)
	m.Item("PIE").Category = "Sweets"
	there, gone := order.Scope{SKUs: []string{"PIE"}, Categories: []string{"sweets"}}, order.Scope{SKUs: []string{"PIE", "SOUP"}, Categories: []string{"Wines"}}
	b := &examined{Snapshot: branch.Snapshot{Branch: branch.Branch{ID: "main"}}}
	b.Counter.Upsells = []branch.Upsell{{SKU: "PIE", With: []string{"PIZZA", "SWEETS"}}}
	b.Calendar.Mealtimes = []branch.Mealtime{{Name: "Tea", Scope: there}}
	expect(t, staleRules(b, m), "main: menu rules", OK, "")

	b.Counter.Upsells = append(b.Counter.Upsells, branch.Upsell{SKU: "FRIES", With: []string{"Burgers"}})
	b.Calendar.Mealtimes[0].Scope = gone
	b.Pricing = branch.Pricing{Deals: []branch.Deal{{Promotion: order.Promotion{Name: "Happy hour", Scope: gone}}}, Taxes: []order.Tax{{Name: "Liquor", Scope: gone}}}
	report := staleRules(b, m)
	for _, words := range []string{"menu: FRIES, Burgers Remove it with `voiced branch upsell remove 2 --branch main`", "(Tea) names what is no longer on the menu: SOUP, Wines", "promotion 1", "tax 1"} {
		expect(t, report, "main: menu rules", Warning, words)
	}
}

func TestTheMenusShare(t *testing.T) {
	b, item := new(examined), &menu.Item{Name: "Pho"}
	lost := []menucheck.Finding{{Item: item, Said: "I'd like the Pho"}}
	expect(t, Report{judgeMenu(b, 9, lost)}, "", Failed, "8 of 9 items (88.9%) can be ordered by name; not Pho")
	expect(t, Report{judgeMenu(b, 10, lost)}, "", Warning, "90.0%")
	expect(t, Report{judgeMenu(b, 10, []menucheck.Finding{{Item: item, Like: item}})}, "", Warning, "sound alike: Pho")
}
