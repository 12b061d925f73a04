package app_test

import (
	"errors"
	"net/http"
	"testing"

	"voiced/internal/app"
	"voiced/internal/phone"
	"voiced/internal/speech/speechtest"
	"voiced/internal/store"
	"voiced/order"
	"voiced/stt"
	"voiced/stt/deepgram"
)

// transcribe tells what a caller would have heard.
func transcribe(t *testing.T, audio []byte) string {
	t.Helper()
	url, _ := speechtest.URLs(t)
	recognizer, err := deepgram.New(deepgram.Config{URL: url})
	must(t, err)
	words, err := stt.Transcribe(t.Context(), recognizer, audio, nil)
	must(t, err)
	return words
}

func TestASpokenTwilioCallMakesOneTicket(t *testing.T) {
	s := startServer(t)
	c := s.dial(t, phone.DialTwilio, callerNumber)
	wantWords(t, transcribe(t, c.reply().Audio), "automated")

	c.says("I would like two cheeseburgers with no onions, and a large lemonade.")
	c.says("No, that is all, thank you.")
	readBack := c.says("My name is Michael.")
	wantWords(t, transcribe(t, readBack.Audio), "total")
	if orders := s.orders(t); len(orders) != 0 {
		t.Fatalf("before the yes, the kitchen has %+v", orders)
	}
	wantWords(t, transcribe(t, c.says("Yes, that is right.").Audio), "order number")
	c.says("No thanks, goodbye.")
	_, err := c.Wait(c.ctx)
	must(t, err)

	s.wantOrder(t, "22.75",
		order.Line{SKU: "CHEESEBURGER", Quantity: 2, Modifiers: []order.Modifier{{ID: "onions", Without: true}}},
		order.Line{SKU: "LEMONADE", Quantity: 1, Modifiers: []order.Modifier{{ID: "large"}}})
}

func TestAChangeAfterPlacingRevisesTheSameTicket(t *testing.T) {
	s := startServer(t)
	c := s.typist(t)
	wantWords(t, c.types("a BLT", "that's all", "Ana", "yes"), "placed", "number is one", "fifteen minutes", "pay")
	first := s.wantOrder(t, "8.75", order.Line{SKU: "BLT", Quantity: 1})

	c.types("yes")
	wantWords(t, c.types("what was my order number?"), "number is one")
	wantWords(t, c.types("oh, and a brownie"), "twelve dollars and fifty cents")
	s.wantOrder(t, "8.75", order.Line{SKU: "BLT", Quantity: 1})
	wantWords(t, c.types("yes"), "updated")
	if second := s.wantOrder(t, "12.50", order.Line{SKU: "BLT", Quantity: 1}, order.Line{SKU: "BROWNIE", Quantity: 1}); second.ID != first.ID {
		t.Errorf("the change opened order %s beside %s", second.ID, first.ID)
	}
}

func TestTheLastPortionGoesToOneCaller(t *testing.T) {
	s := startServer(t)
	must(t, s.Store.SetStock(t.Context(), "demo", store.Stock{Entry: "BROWNIE", Left: 1}))
	first, second := s.typist(t), s.typist(t)
	first.types("a brownie", "that's all", "Ana")
	second.types("a brownie", "that's all", "Ben")

	wantWords(t, first.types("yes"), "is placed")
	wantWords(t, second.types("yes"), "sorry", "brownie")
	s.wantOrder(t, "3.75", order.Line{SKU: "BROWNIE", Quantity: 1})
}

func TestCallsAreTurnedAway(t *testing.T) {
	s := startServer(t)
	var refused *phone.StatusError
	_, err := phone.DialTwilio(t.Context(), phone.Options{URL: s.URL, To: dinerNumber})
	if !errors.As(err, &refused) || refused.Code != http.StatusForbidden {
		t.Errorf("an unsigned call gave %v, want 403", err)
	}
	_, err = phone.DialBrowser(t.Context(), phone.Options{URL: s.URL, Branch: "demo"})
	if !errors.As(err, &refused) || refused.Code != http.StatusUnauthorized {
		t.Errorf("a browser call with no token gave %v, want 401", err)
	}

	c, err := phone.DialTwilio(t.Context(), phone.Options{URL: s.URL, To: "+12025550177", AuthToken: twilioToken})
	must(t, err)
	defer c.HangUp()
	if ending, err := c.Wait(t.Context()); err != nil || ending.Said == "" || len(c.Heard()) > 0 {
		t.Errorf("a call to no branch's number ended with %+v, %v; want only Twilio's voice", ending, err)
	}
}

func TestTheDemoBranchAnswersAnyNumber(t *testing.T) {
	s := startServer(t, func(c *app.Config) { c.AnyNumber, c.TwilioAuthToken, c.AllowUnsigned = "demo", "", true })
	c, err := phone.DialTwilio(t.Context(), phone.Options{URL: s.URL, To: "+12025550177", Instant: true})
	must(t, err)
	defer c.HangUp()
	greeting, err := c.Reply(t.Context())
	must(t, err)
	wantWords(t, transcribe(t, greeting.Audio), "diner")
}
