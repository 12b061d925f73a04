package settings

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
)

// To see the screens, set VOICED_SCREENSHOTS to a folder.
func TestAnOwnerSetsUpABranch(t *testing.T) {
	till := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer till.Close()
	s := webtest.New(t, append(mounts, board.Mount)...)
	tab := browsertest.Open(t)
	look := func(name string) { t.Helper(); webtest.Look(t, tab, "settings-"+name) }
	open := func(name string) {
		tab.Go(s.URL + "/settings" + name)
		tab.Wait(`(window.confirm = () => true)`)
	}
	fill := func(selector, text string) {
		browsertest.Eval[bool](tab, `(document.querySelector("`+selector+`").value = "") === ""`)
		tab.Type(selector, text)
	}
	secret := func(dialog string) string {
		tab.WaitFor(dialog+"[open]", "")
		return tab.Texts(dialog + " .secret")[0]
	}

	tab.Go(s.URL + webtest.Must(s.Web.Guard.Invite(t.Context(), "cli", "quay", "Ana", auth.Owner)).Path)
	look("join")
	tab.Type("#name", "<i class=leak>Ana</i>")
	tab.Type("#email", "ana@example.com")
	tab.Type("#password", webtest.Password+"\r")
	tab.WaitFor("h1", "")
	tab.WaitFor(".button[href='/']", "") // This site has no first page.

	open("")
	fill("#calls [name=staff_number]", "555-01\r")
	tab.WaitFor("#calls:has([name=staff_number][aria-invalid]:focus) .fault", "not a whole phone number")
	look("branch")
	s.Call("PATCH", api+"/settings", `{"version": 1, "wait_minutes": 40}`, 200)
	fill("#calls [name=staff_number]", "312 555 0100\r")
	tab.WaitFor("#toast", "Saved")
	if got := browsertest.Eval[string](tab, `[...new FormData(document.forms.calls).values()].join()`); got != "3,+13125550100,40,1," {
		t.Errorf("after saving, the form holds %s", got)
	}

	s.Place("Dee", webtest.Fries) // while the branch is always open
	open("/hours")
	tab.Click("[name='values.always']")
	tab.Type("[name='values.monday']", "11:00-14:00, 17:00-22:00")
	tab.Type("[name='values.friday']", "17:00 - 1:00\r")
	tab.WaitFor("#toast", "Saved")
	look("hours")
	open("/approval")
	tab.Click("[name='approvers[]']")
	tab.Type("[name=approval_over]", "150\r")
	tab.WaitFor("#toast", "Saved")
	look("approval")
	want(t, s.Call("GET", api+"/settings", "", 200), `"hours":"mon 11:00-14:00 17:00-22:00; fri 17:00-01:00"`, `"approval_over":"150.00"`, `"approvers":["user:`)

	open("/receivers")
	look("receivers-empty")
	tab.Click("[data-open=new-receiver]")
	look("receivers-add")
	tab.Type("#receiver [name=name]", "front-till")
	tab.Type("#receiver [name=address]", till.URL+"\r")
	want(t, secret("#made-secret"), "whsec_")
	tab.Click("#made-secret [data-close]")
	tab.Click("[data-test]")
	tab.WaitFor("output", "It took the test ticket")
	look("receivers")

	cook := s.Join(auth.Kitchen, "quay", "Bartholomew Featherstonehaugh", "bartholomew.featherstonehaugh@kitchen.example.com")
	open("/people")
	tab.Type("#invite [name=name]", "Cy\r")
	want(t, secret("#invitation"), s.URL+"/join?code=")
	look("people-link")
	tab.Click("#invitation [data-close]")
	tab.Click("[data-open='edit-" + cook.Actor + "']")
	look("people-manage")
	tab.Type("dialog[open] select", "M")
	tab.Click("dialog[open] .primary")
	tab.WaitFor("[id='"+cook.Actor+"'] > p .tag", "Manager")
	look("people")
	webtest.WantTexts(t, tab, ".leak")

	open("/tokens")
	tab.Type("#token [name=name]", "Front till\r")
	program := s.With("Authorization", "Bearer "+secret("#new-token"))
	program.Call("GET", api+"/orders", "", 200)
	tab.Click("#new-token [data-close]")
	tab.Click(".fold summary")
	look("tokens")
	tab.Click("#tokens .danger")
	tab.WaitFor(".empty", "no token")
	program.Call("GET", api+"/orders", "", 401)

	open("/privacy")
	tab.Type("[name=phone]", "312-555-0142")
	tab.Click("#caller .danger")
	tab.WaitFor("output", "Erased 1 call.")
	look("privacy")
	open("/audit")
	look("audit")
	tab.Go(s.URL + "/account")
	look("account")

	s.Tablet("quay")
	open("/tablets")
	look("tablets")
	tab.Type("#pair [name=name]", "Pass\r")
	code := secret("#pairing")
	look("tablets-code")
	tab.Go(s.URL + "/pair")
	look("pair")
	tab.Type("#code", code+"\r")
	tab.WaitFor("#connection", "Live")
	webtest.WantTexts(t, tab, ".more li", "Pass")
}
