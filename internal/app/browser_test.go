package app_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/speech/speechtest"
	"voiced/order"
)

// A file cannot wait for a reply. Chromium reads it afresh each time that the
// microphone is turned on, so each turn replaces it, once the reply has played.
func TestASpokenBrowserCallMakesOneTicket(t *testing.T) {
	s := startServer(t)
	// Each is one breath: at a pause, whether the turn ends would depend on the load.
	turns := []struct{ after, words, keys string }{
		{after: "automated", words: "I would like a large lemonade and two cheeseburgers with no onions."},
		{after: "else", words: "That will be all."},
		{after: "name", words: "My name is Michael."},
		{after: "phone number", keys: "2025550142"},
		{after: "total", words: "Yes please."},
	}
	// All are made first, because the agent does not wait long for an answer.
	clips := make([][]byte, len(turns))
	for i, turn := range turns {
		if turn.words != "" {
			clips[i] = speechtest.Say(t, turn.words)
		}
	}
	microphone := filepath.Join(t.TempDir(), "microphone.wav")
	load := func(speech []byte) {
		quiet := bytes.Repeat([]byte{audio.Silence}, audio.Bytes(600*time.Millisecond))
		var wav bytes.Buffer
		must(t, audio.WriteWAV(&wav, slices.Concat(quiet, speech, quiet)))
		must(t, os.WriteFile(microphone+".next", wav.Bytes(), 0o644))
		must(t, os.Rename(microphone+".next", microphone))
	}
	load(nil)

	tab := browsertest.Open(t, browsertest.Microphone(microphone)...)
	tab.Screen(1280, 800, "light")
	tab.Go(s.URL + "/login?token=" + s.Token)
	tab.WaitFor("#connection", "Live")
	tab.Click("#call-button")
	hearOut := func(words string) {
		t.Helper()
		const over = `!document.querySelector("#call[data-active]")`
		tab.Wait(fmt.Sprintf(`%s || document.querySelector("#call[data-state=listening] .agent:last-child")?.textContent.includes(%q)`, over, words))
		if browsertest.Eval[bool](tab, over) {
			t.Fatalf("the call ended before the agent said %q: %q", words, tab.Texts("#captions li, #call-notice"))
		}
	}
	for i, turn := range turns {
		hearOut(turn.after)
		if orders := s.orders(t); len(orders) != 0 {
			t.Fatalf("before the yes, the kitchen has %+v", orders)
		}
		if turn.keys != "" {
			tab.Click("#keypad-button")
			for _, key := range turn.keys {
				tab.Click(fmt.Sprintf(`#keypad [value="%c"]`, key))
			}
			tab.Click("#keypad-button")
			continue
		}
		tab.Click(`#mic-button[aria-pressed="true"]`)
		load(clips[i])
		tab.Click(`#mic-button[aria-pressed="false"]`)
	}
	hearOut("order number")
	tab.WaitFor("#cart-number", "Placed as #1")
	tab.WaitFor(".ticket", "Michael")
	t.Logf("captions: %q", tab.Texts("#captions li"))
	tab.Picture("call")

	tab.Click("#call-button")
	tab.Go(s.URL + "/kitchen")
	got := tab.Texts(".ticket :is(h3, .name, .phone, .item, .quantity, .without, .price)")
	if want := []string{"Ticket #1", "Michael", "202-555-0142", "1", "lemonade", "2", "cheeseburger", "no onions", "$22.75"}; !slices.Equal(got, want) {
		t.Errorf("the kitchen shows %q, want %q", got, want)
	}
	s.wantOrder(t, "22.75",
		order.Line{SKU: "CHEESEBURGER", Quantity: 2, Modifiers: []order.Modifier{{ID: "onions", Without: true}}},
		order.Line{SKU: "LEMONADE", Quantity: 1, Modifiers: []order.Modifier{{ID: "large"}}})
}
