package settings

import (
	"strings"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/escpos/escpostest"
)

func TestAnOwnerAddsPrinters(t *testing.T) {
	paper := escpostest.New(t, 32)
	s := webtest.New(t, mounts...)
	tab := browsertest.Open(t)
	tab.Go(s.URL + webtest.Must(s.Web.Guard.Invite(t.Context(), "cli", "quay", "Ana", auth.Owner)).Path)
	tab.Type("#name", "Ana")
	tab.Type("#email", "ana@example.com")
	tab.Type("#password", webtest.Password+"\r")
	tab.WaitFor(".button[href='/']", "")
	tab.Go(s.URL + "/settings/receivers")

	tab.Click("[data-open=new-printer]")
	webtest.Look(t, tab, "settings-printer-add")
	tab.Click("#printer [value=printer]")
	tab.Type("#printer [name='options.paper']", "58")
	tab.Type("#printer [name=address]", paper.Address+"\r")
	tab.WaitFor("#receiver-kitchen", "printer")
	paper.Set(escpostest.State{PaperOut: true})
	tab.Click("#receiver-kitchen [data-test]")
	tab.WaitFor("#receiver-kitchen output", "out of paper")
	paper.Set(escpostest.State{})
	tab.Click("#receiver-kitchen [data-test]")
	if got := paper.Await().Text(); !strings.Contains(got, "TEST") {
		t.Errorf("it printed %q", got)
	}
	tab.WaitFor("#receiver-kitchen output", "It took the test ticket.")

	tab.Click("[data-open=new-printer]")
	tab.Click("#printer [value=print-relay]")
	tab.Type("#printer [name=name]", "bar\r")
	tab.WaitFor("#relay-token[open] .secret", "relay_")
	tab.Click("#relay-token [data-close]")
	tab.WaitFor("#receivers", "has never connected")
	webtest.Look(t, tab, "settings-printers")
}
