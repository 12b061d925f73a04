package app_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/escpos/escpostest"
	"voiced/internal/twilioapi/twiliotest"
)

// It takes the path of docs/start.md.
func TestAnOwnerGoesFromASpreadsheetToATicketAndAText(t *testing.T) {
	printer, twilio := escpostest.New(t, 42), twiliotest.New(t)
	s := startServer(t, func(cfg *app.Config) {
		cfg.STTURL, cfg.TTSURL = app.NoSpeech(t)
		cfg.SecretKey, cfg.AllowPrivate = "a key that is only for tests", []string{"127.0.0.1"}
	})
	tab := browsertest.Open(t, browsertest.RefusedMicrophone()...)
	fill := func(form string, fields ...string) {
		t.Helper()
		for i := 0; i < len(fields); i += 2 {
			field := fmt.Sprintf(`%s [name=%q]`, form, fields[i])
			tab.WaitFor(field, "")
			browsertest.Eval[string](tab, `document.querySelector(`+strconv.Quote(field)+`).value = ""`)
			tab.Type(field, fields[i+1])
		}
	}
	next := func(picture, heading string) {
		t.Helper()
		webtest.Look(t, tab, picture)
		tab.Click("#next")
		tab.WaitFor(heading, "")
	}
	saved := func(form string) {
		t.Helper()
		browsertest.Eval[string](tab, `document.getElementById("toast").textContent = ""`)
		tab.Click(form + " .primary")
		tab.Wait(`document.getElementById("toast").textContent`)
	}

	tab.Go(s.URL + "/login?token=" + s.Token)
	tab.Click(`.welcome a[href^="/setup"]`)
	tab.WaitFor("#import", "")
	tab.Choose("[type=file]", "menu.csv", "\ufeffSaffron House, winter prices\n\nNo.;Dish;Price\n;CURRIES;\n12;Chicken Korma;$11,50\n13;Lamb Madras;$13,00\n;BREADS;\n20;Garlic Naan;$3,25\n")
	tab.WaitFor("#preview-title", "3 items, priced in USD")
	webtest.Look(t, tab, "setup-menu")
	tab.Click("#import-save")

	tab.WaitFor("#details", "")
	// Wherever it is about noon, so that the restaurant is open.
	fill("#details", "name", "Saffron House", "time_zone", fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12))
	tab.Click(`#rule-hours [name="values.always"]`)
	fill("#rule-hours", "values.monday", "9-10")
	tab.Click("#next") // which saves the name, and stops at the hours
	tab.WaitFor("#rule-hours .fault", "could be morning or evening")
	fill("#rule-hours", "values.monday", "9am-10pm")
	tab.Click("#same-hours")
	next("setup-hours", "#rule-zone")
	tab.WaitFor(".tabs .done", "Hours")
	if b, err := s.Store.Branch(t.Context(), "demo"); err != nil || b.Hours.String() != "mon-sun 09:00-22:00" {
		t.Fatalf("the hours are %s, %v", b.Hours, err)
	}

	tab.Click("#rule-zone a.button")
	fill("#rule-zone", "values.postcodes", "60614, 60657", "values.fee", "3")
	tab.Click("#rule-zone .primary")
	tab.WaitFor("#rule-zone .list", "60614")
	next("setup-delivery", "#rule-paper")

	tab.Click(`[data-open="new-printer"]`)
	tab.Click(`#printer [value="printer"]`)
	fill("#printer", "address", printer.Address)
	saved("#printer")
	tab.Click(`[data-open="new-texts"]`)
	tab.Click("#twilio summary")
	fill("#twilio", "address", twiliotest.Number, "sid", twiliotest.SID, "secret", twiliotest.Token, "options.api", twilio.URL)
	saved("#twilio")
	next("setup-kitchen", "#staff")
	next("setup-phone", "#test-call")
	webtest.Look(t, tab, "setup-try")

	tab.Click("#test-call")
	tab.WaitFor("#connection", "Live")
	tab.Click("#call-button")
	for _, turn := range [][2]string{
		{"Saffron House", "two number twelves with no onions and a garlic naan, for delivery"},
		{"no onions", "that's all"},
		{"address", "12 Elm Street, 60614"},
		{"Elm Street", "yes"},
		{"name", "Priya"},
		{"phone number", "202 555 0142"},
		{"text", "yes please"},
		{"twenty-nine dollars and twenty-five cents", "yes"},
	} {
		tab.WaitFor("#call[data-state=listening] .agent:last-child", turn[0])
		tab.Type("#typed", turn[1]+"\r")
	}
	tab.WaitFor("#cart-number", "Placed as #1")
	webtest.WantTexts(t, tab, "#cart-lines .charge :is(.item, .price)", "Delivery", "$3.00")
	tab.Click("#call-button")

	wantWords(t, printer.Await().Text(), "delivery", "2 Chicken Korma", "no onions", "Garlic Naan", "12 Elm Street", "Priya", "29.25")
	if text := twilio.AwaitText("Order #1 is confirmed"); text.To != "+12025550142" || !strings.Contains(text.Body, "29.25") {
		t.Errorf("the text is %+v", text)
	}
}
