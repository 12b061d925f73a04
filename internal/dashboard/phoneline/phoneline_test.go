package phoneline_test

import (
	"strings"
	"testing"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/history"
	"voiced/internal/dashboard/phoneline"
	"voiced/internal/dashboard/settings"
	"voiced/internal/dashboard/web"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/twilioapi/twiliotest"
)

const api = webtest.API

func newSite(t *testing.T) *webtest.Site {
	s := webtest.New(t, phoneline.Mount, history.Mount, board.Mount, func(site *web.Site) { settings.Mount(site, nil) })
	storetest.Must(t, s.Store.EditBranch(t.Context(), "quay", "owner", func(b *branch.Branch) error { b.StaffNumber = "+13125550111"; return nil }))
	storetest.Must(t, s.Store.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.QueueSMS(t.Context(), store.SMS{Key: "1", Branch: "quay", To: "+13125550177", Body: "Quay Grill: Order #1 is ready. " + webtest.Markup})
	}))
	return s
}

func TestRefusalsAndErasure(t *testing.T) {
	s := newSite(t)
	want := func(body, words string) {
		t.Helper()
		if !strings.Contains(body, words) {
			t.Errorf("%s lacks %q", body, words)
		}
	}
	want(s.Call("POST", api+"/blocked", `{"phone": "555-0177"}`, 400), "whole phone number")
	want(s.Call("POST", api+"/blocked", `{"phone": "312 555 0111"}`, 400), "the branch's own")
	want(s.Call("POST", api+"/blocked", `{"call_id": "`+s.Talk("quay", "", time.Now())+`"}`, 400), "withheld")
	want(s.Call("POST", api+"/staff-trial", `{}`, 409), "no Twilio account")
	want(s.Call("POST", api+"/staff-trial", `{"number": "101"}`, 409), "extension")

	const caller = `{"phone": "312-555-0177"}`
	want(s.Call("POST", api+"/blocked", caller, 200), s.Call("POST", api+"/blocked", caller, 200))
	export := s.Call("POST", api+"/callers/export", caller, 200)
	want(export, `"blocked":true`)
	want(export, "Order #1 is ready")
	s.Call("POST", api+"/callers/erase", caller, 200)
	for _, path := range []string{"/blocked", "/texts", "/audit"} {
		if body := s.Call("GET", api+path, "", 200); strings.Contains(body, "0177") || strings.Contains(body, "is ready") {
			t.Errorf("%s still has %s", path, body)
		}
	}
}

func TestInABrowser(t *testing.T) {
	s, twilio := newSite(t), twiliotest.New(t)
	webtest.Must(s.Courier.AddReceiver(t.Context(), store.Receiver{Branch: "quay", Name: "texts", Kind: "sms"}, twilio.Settings(), "owner"))
	manager := s.As(auth.Manager, "quay")
	tab := manager.Open(browsertest.Open(t), "/calls/"+s.Talk("quay", "+13125550166", time.Now())+"?branch=quay")
	browsertest.Eval[bool](tab, `!!(window.confirm = () => true)`)
	tab.Click("#block")
	tab.WaitFor("#toast", "Blocked")

	manager.Open(tab, "/phone?branch=quay")
	tab.Type("#block input", "312 555 0155\r")
	tab.WaitFor("#blocked", "312-555-0155")
	tab.Click("#blocked li:first-child button")
	tab.WaitFor("#toast", "taken again")
	webtest.WantTexts(t, tab, "#blocked b, .leak", "312-555-0166")

	tab.Click("#staff-trial button")
	tab.WaitFor("#trial-advice", "Ringing +13125550111")
	twilio.End(twilio.AwaitCall(), "completed", "human")
	tab.WaitFor("#trial-advice", "was answered")
	webtest.Look(t, tab, "phone")

	alive := func() bool { return webtest.Must(s.Store.KitchenAlive(t.Context(), "quay", time.Now())) }
	if alive() {
		t.Fatal("the kitchen is alive with no screen")
	}
	manager.Open(tab, "/kitchen?branch=quay")
	const reports = `performance.getEntriesByType("resource").filter(r => r.name.endsWith("/screen")).length`
	tab.Wait(reports + " >= 1")
	if !alive() {
		t.Error("an open screen does not count")
	}
	tab.Click("#board h2")
	tab.Wait(reports + " >= 2")
}
