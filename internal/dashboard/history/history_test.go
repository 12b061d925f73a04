package history_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/cart"
	"voiced/internal/dashboard/history"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

const api = webtest.API

// evening is 11:30 PM on March 5 in Chicago.
var evening = time.Date(2026, 3, 6, 5, 30, 0, 0, time.UTC)

func newSite(t *testing.T) *webtest.Site {
	s := webtest.New(t, history.Mount, orders.Mount, cart.Mount)
	storetest.Must(t, s.Store.EditBranch(t.Context(), "quay", "operator", func(b *branch.Branch) error {
		b.StaffNumber = "+13125550199"
		return nil
	}))
	return s
}

// listed follows every page, two calls at a time.
func listed(s *webtest.Site, query string) (ids []string) {
	for path := new(api + "/calls?limit=2&" + query); path != nil; {
		page := webtest.JSON[struct {
			Calls []struct{ ID string }
			Next  *string
		}](s.Call("GET", *path, "", 200))
		for _, c := range page.Calls {
			ids = append(ids, c.ID)
		}
		path = page.Next
	}
	return ids
}

func TestSearchAndFilters(t *testing.T) {
	s := newSite(t)
	s.AddBranch("other", "Other", s.Menu)
	placed := func(name, phone string) string {
		p := s.Draft(name)
		p.Phone.Text = phone
		return s.Revise(p, webtest.Fries).CallID
	}
	left := s.Talk("quay", "+447700900123", evening, "fries", "that's all", "Marta")
	staff := s.Talk("quay", "", evening.Add(time.Hour), "I want to speak to a person")
	foreign := s.Talk("other", "+13125550142", evening, "fries", "that's all", "Maria", "yes")
	maria, al := placed("María O'Neil-Soto", "+13125550142"), placed("Al", "7735550142")
	mark, alan := placed("Mark Marsh", "+13125550002"), placed("Alan Soto", "+13125550177")
	cancelled := s.Revise(s.Place("Zoe", webtest.Fries)).CallID

	check := func(query string, want ...string) {
		t.Helper()
		if got := listed(s, query); !slices.Equal(got, want) {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}
	q := func(search string) string { return "q=" + url.QueryEscape(search) }
	check("", cancelled, alan, mark, al, maria, staff, left)
	check("only=ordered", alan, mark, al, maria)
	check("only=cancelled", cancelled)
	check("only=no_order", staff, left)
	check("only=staff", staff)
	check("from=2026-03-05&to=2026-03-05", left)
	check("from=2026-03-06&to=2026-03-06", staff)
	check(q(" MARIA "), maria)
	check(q("mar"), mark, maria, left)
	check(q("mar")+"&only=no_order", left)
	check(q("mar")+"&to=2026-03-05", left)
	check(q("al"), al)
	check(q("sotó"), alan, maria)
	check(q("maria oneil soto"), maria)
	check(q("soto, al"))
	check(q("soto alan"), alan)
	check(q("0142"), cancelled, al, maria)
	check(q("(773) 555-0142"), al)
	check(q("+1 773 555 0142"), al)
	check(q("07700 900123"), left)
	check(q("#2"), al)
	check(q("0002"), mark, al)
	for _, nothing := range []string{"%", "m_r", `\`, "fries", "99999999999999999999", "'"} {
		check(q(nothing))
	}

	for _, id := range []string{maria, left} {
		storetest.Must(t, s.Store.EraseCall(t.Context(), id))
	}
	check(q("mar"), mark)
	check(q("soto"), alan)
	check(q("3125550142"), cancelled)
	check(q("1"), maria)

	s.Call("GET", api+"/calls/"+foreign, "", 404)
	s.Call("GET", api+"/calls/"+foreign+"/case", "", 404)
	s.Call("GET", api+"/calls/"+left+"/case", "", 409)
	for _, bad := range []string{"cursor=x", "cursor=9223372036854775807_a", "from=March", "only=all"} {
		s.Call("GET", api+"/calls?"+bad, "", 400)
	}
	check("from=0000-01-01&to=9999-12-31&"+q("#5"), cancelled)
}

var order = []string{"two burgers with no onions and a lobster", "and fries", "actually remove the fries", "that's all", "Ana"}

func TestASavedCallPassesEval(t *testing.T) {
	s := newSite(t)
	for name, id := range map[string]string{
		"placed":     s.Talk("quay", "+13125550142", evening, append(slices.Clip(order), "yes")...),
		"withheld":   s.Talk("quay", "", evening, append(slices.Clip(order), "3125550142", "yes")...),
		"cancelled":  s.Talk("quay", "+13125550143", evening, append(slices.Clip(order), "yes", "cancel my order", "yes")...),
		"abandoned":  s.Talk("quay", "+13125550144", evening, order...),
		"handed off": s.Talk("quay", "+13125550145", evening, "fries", "get me a person"),
	} {
		line := s.Call("GET", api+"/calls/"+id+"/case", "", 200)
		cases, err := eval.ParseCases([]byte(line), "", s.Menu)
		storetest.Must(t, err)
		result, err := eval.Runner{Menu: s.Menu, Agent: dialog.NewAgent(s.Menu)}.Run(t.Context(), cases[0])
		if placed := name == "placed" || name == "withheld"; err != nil || len(result.Failures) > 0 || result.Placed != placed || result.Handoff != (name == "handed off") {
			t.Errorf("%s: %s gives %+v, %v", name, line, result, err)
		}
	}
}

func TestPages(t *testing.T) {
	s := newSite(t)
	tab := s.Open(browsertest.Open(t), "/calls")
	webtest.Look(t, tab, "calls-empty")

	id := s.Talk("quay", "+13125550142", evening, append(slices.Clip(order), "yes")...)
	s.Talk("quay", "", evening, "I want a refund "+webtest.Markup)
	s.Revise(s.Place(webtest.Markup+strings.Repeat("o", 60), webtest.Fries))
	s.Place("Bartholomew Featherstonehaugh", webtest.Burgers)
	var timings []store.TurnTiming
	for seq := 2; seq <= 6; seq++ {
		timings = append(timings, store.TurnTiming{CallID: id, Seq: seq, Spoken: true, Stages: store.Stages{Recognise: 150, Wait: 100 * seq, Dialog: 12, Voice: 40}})
	}
	storetest.Must(t, s.Store.SaveTimings(t.Context(), timings))
	storetest.Must(t, s.Store.SaveRecording(t.Context(), id, make([]byte, 8000)))
	s.Call("GET", api+"/calls/"+id, "", 200)

	s.Open(tab, "/calls")
	webtest.WantTexts(t, tab, ".leak")
	webtest.Look(t, tab, "calls")
	tab.Type("[name=q]", "ana\r")
	tab.WaitFor("[name=q][value=ana]", "")
	tab.WaitFor(".calls", "Ana")
	webtest.WantTexts(t, tab, ".calls a", "Ana 312-555-0142 Ticket #1 New The caller hung up Mar 5, 2026, 11:30 PM $19.00")
	tab.Click(".calls a")
	tab.WaitFor(".steps li:nth-child(7)", "")
	webtest.WantTexts(t, tab, ".steps > li:nth-child(2) :is(.decisions li, .latency b)", "Added 2 × burger (no onions)", "Not on the menu: “lobster”", "Answered in 402 ms")
	webtest.WantTexts(t, tab, ".steps > li:nth-child(4) .decisions li", "Removed 1 × fries")
	webtest.WantTexts(t, tab, "audio", "")
	s.Open(tab, "/calls/"+id)
	webtest.Look(t, tab, "call")

	tab.Click("#order a")
	tab.WaitFor("#lines li", "burger")
	browsertest.Eval[string](tab, `document.getElementById("name").value = "Anabel Cruz"`)
	tab.Click("#place")
	tab.WaitFor("#placed:not([hidden])", "")
	s.Open(tab, "/calls/"+id)
	if changes, found := tab.Texts(".changes li"), listed(s, "q=cruz"); len(changes) != 2 || !strings.HasSuffix(changes[1], "changed, by operator") || !slices.Equal(found, []string{id}) {
		t.Errorf("after a correction the changes are %q, and the new name finds %q", changes, found)
	}

	browsertest.Eval[bool](tab, `(window.confirm = () => true)()`)
	tab.Click("#cancel")
	tab.WaitFor("#order .tag", "Cancelled")
	if got := fmt.Sprint(listed(s, "only=cancelled&q=ana")); got != "["+id+"]" {
		t.Errorf("cancelled: %s", got)
	}

	storetest.Must(t, s.Store.EraseCall(t.Context(), id))
	s.Open(tab, "/calls/"+id)
	if text := tab.Texts("main")[0]; strings.Contains(text, "lobster") || strings.Contains(text, "Ana") || strings.Contains(text, "test case") {
		t.Errorf("an erased call shows %q", text)
	}
}
