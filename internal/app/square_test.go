package app_test

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/square/squaretest"
	"voiced/internal/store"
	"voiced/internal/twilioapi/twiliotest"
)

func TestAnOrderIsPaidByATextedLink(t *testing.T) {
	settings := app.DeliverySettings{SecretKey: "a key that is only for tests", AllowPrivate: []string{"127.0.0.1"}}
	s := startServer(t, func(c *app.Config) { c.DeliverySettings = settings })
	square, twilio := squaretest.New(t), twiliotest.New(t)
	cfg, err := settings.Courier(slog.New(slog.DiscardHandler))
	must(t, err)
	for kind, given := range map[string]courier.Settings{store.KindSMS: twilio.Settings(), store.KindSquare: {
		Address: square.URL, Secret: squaretest.Token,
		Options: map[string]string{"location": squaretest.Location, "unpaid": "cash", "delivery": "pickup", "signature_key": squaretest.SignatureKey},
	}} {
		_, err := courier.New(s.Store, cfg).AddReceiver(t.Context(), store.Receiver{Branch: "demo", Name: kind, Kind: kind}, given, "owner")
		must(t, err)
	}
	must(t, s.Store.EditBranch(t.Context(), "demo", "owner", func(b *branch.Branch) error { b.Payment.Always = true; return nil }))

	wantWords(t, s.typist(t).types("two BLTs", "that's all", "Ana", "yes", "yes"), "pay within fifteen minutes")
	text := twilio.AwaitText("please pay 17.50 USD").Body
	if _, link, _ := strings.Cut(text, "https://"); !square.Pay("https://"+link) || len(s.orders(t)) != 0 {
		t.Fatalf("before its webhook, the API lists %+v", s.orders(t))
	}

	paid := square.Events()[1]
	post := func(r *http.Request, want int) {
		t.Helper()
		response, err := (&http.Client{Timeout: time.Minute}).Do(r)
		must(t, err)
		if must(t, response.Body.Close()); response.StatusCode != want {
			t.Errorf("%s answered %d, want %d", r.URL.Path, response.StatusCode, want)
		}
	}
	hook := s.URL + "/square/webhook/"
	unsigned := paid.Request(t, hook+"demo")
	unsigned.Header = nil
	post(unsigned, http.StatusForbidden)
	post(paid.Request(t, hook+"other"), http.StatusForbidden)
	post(squaretest.Event("").Request(t, hook+"demo"), http.StatusBadRequest)
	post(paid.Request(t, hook+"demo"), http.StatusOK)
	post(paid.Request(t, hook+"demo"), http.StatusOK)
	if orders := s.orders(t); len(orders) != 1 || len(square.Shown()) != 1 {
		t.Errorf("the API lists %+v, and Square shows %+v", orders, square.Shown())
	}
}
