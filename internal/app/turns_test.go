package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/audio"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/demo"
	"voiced/internal/phone"
	"voiced/internal/speech/speechtest"
	"voiced/internal/speechws/fluxtest"
	"voiced/internal/store"
	"voiced/internal/testenv"
	"voiced/kitchen/delivery"
	"voiced/order"
	"voiced/telephony"
)

var noOnions = order.Line{SKU: "CHEESEBURGER", Quantity: 1, Modifiers: []order.Modifier{{ID: "onions", Without: true}}}

func quiet(d time.Duration) []byte { return bytes.Repeat([]byte{audio.Silence}, audio.Bytes(d)) }

// awaitWords hears replies out until the agent has said the words.
func (c caller) awaitWords(words string) {
	c.t.Helper()
	for !strings.Contains(c.reply().Text, words) {
		c.t.Logf("still waiting for %q", words)
	}
}

func TestTheReceiverNeverGetsTheOnions(t *testing.T) {
	t.Parallel() // it mostly waits for speech in real time
	tickets := make(chan []byte, 10)
	pos := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var m struct{ Data delivery.Order }
		if err := json.NewDecoder(r.Body).Decode(&m); err != nil {
			t.Error(err)
		}
		ticket, _ := json.Marshal(m.Data)
		tickets <- ticket
	}))
	defer pos.Close()
	settings := app.DeliverySettings{SecretKey: "a key that is only for tests", AllowPrivate: []string{"127.0.0.1"}}
	s := startServer(t, startVendors(t).first, func(c *app.Config) { c.DeliverySettings = settings })
	cfg, err := settings.Courier(nil)
	must(t, err)
	_, err = courier.New(s.Store, cfg).AddReceiver(t.Context(), store.Receiver{Branch: "demo", Name: "pos", Kind: "webhook"}, courier.Settings{Address: pos.URL}, "owner")
	must(t, err)

	c := s.typist(t)
	c.types("a cheeseburger", "that's all", "Ana")
	must(t, c.Say(c.ctx, slices.Concat(quiet(100*time.Millisecond), fluxtest.Say("yes"), quiet(400*time.Millisecond), fluxtest.Say("but no onions"))))
	c.awaitWords("no onions")
	// The caller takes longer over the new read-back than a ticket waits by itself.
	must(t, c.Say(c.ctx, append(quiet(3500*time.Millisecond), fluxtest.Say("yes")...)))
	select {
	case ticket := <-tickets:
		if !bytes.Contains(bytes.ToLower(ticket), []byte("no onions")) {
			t.Errorf("the first ticket is %s", ticket)
		}
	case <-time.After(time.Minute):
		t.Fatal("no ticket came")
	}
	s.wantOrder(t, "9.50", noOnions)
}

func TestASpokenOrderMayPauseAtAComma(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	c := s.typist(t)
	must(t, c.Say(c.ctx, slices.Concat(
		speechtest.Say(t, "I would like a cheeseburger with no onions,"), quiet(700*time.Millisecond), speechtest.Say(t, "and a large lemonade."))))
	c.awaitWords("lemonade")
	c.types("that's all", "Ana", "yes")
	s.wantOrder(t, "13.25", noOnions, order.Line{SKU: "LEMONADE", Quantity: 1, Modifiers: []order.Modifier{{ID: "large"}}})
}

func TestAPatientBranchWaitsOutAPause(t *testing.T) {
	t.Parallel()
	s := startServer(t, startVendors(t).first)
	patient := branch.Branch{ID: "patient", Name: "Slow Food", Patience: 4}
	must(t, s.Store.SaveBranchAndMenu(t.Context(), patient, demo.Menu()))
	line, err := phone.DialBrowser(t.Context(), phone.Options{URL: s.URL, Branch: patient.ID, Token: s.Token, Instant: true})
	must(t, err)
	defer line.HangUp()
	c := caller{line, t, t.Context()}
	c.reply()
	must(t, c.Say(c.ctx, slices.Concat(quiet(100*time.Millisecond), fluxtest.Say("a BLT"), quiet(600*time.Millisecond), fluxtest.Say("and a brownie"))))
	c.awaitWords("brownie")
	if slices.ContainsFunc(c.Captions(), func(said telephony.Caption) bool { return !said.Partial && said.Text == "a BLT" }) {
		t.Errorf("the turn ended at the pause: %+v", c.Captions())
	}
	patient.Patience = 5
	if err := patient.Validate(); err == nil {
		t.Error("a patience of 5 was accepted")
	}
}

func TestAPartThatStopsInMidCallLeadsToTheStaff(t *testing.T) {
	t.Parallel()
	v, postgres := startVendors(t), testenv.OwnPostgres(t)
	s := startServer(t, v.first, func(c *app.Config) { c.DatabaseURL = postgres.URL() })
	for i, stop := range []func(){
		func() { v.flux.Down.Store(true) },
		func() { v.voiceDown.Store(true) },
		func() { must(t, postgres.Kill()) },
	} {
		c := s.dial(t, phone.DialTwilio, fmt.Sprintf("+1202555013%d", i))
		c.reply()
		c.tells("a BLT that's all")
		stop()
		_ = c.Say(c.ctx, fluxtest.Say("Ana")) // the call may have left by its end
		c.wantApology()
		v.flux.Down.Store(false)
		v.voiceDown.Store(false)
	}
	must(t, postgres.Start(t.Context())) // or the server takes long to stop
}

func TestSpeechFailsOverInMidCall(t *testing.T) {
	t.Parallel()
	first, second := startVendors(t), startVendors(t)
	s := startServer(t, first.first, second.second)
	c := s.dial(t, phone.DialTwilio, callerNumber)
	c.reply()
	c.tells("a BLT")
	first.stop()
	c.tells("that's all", "Ana", "yes")
	s.wantOrder(t, "8.75", order.Line{SKU: "BLT", Quantity: 1})
	if second.flux.Dials.Load() != 1 || second.phrases.Load() == 0 {
		t.Errorf("the fallback had %d streams and %d phrases", second.flux.Dials.Load(), second.phrases.Load())
	}
}
