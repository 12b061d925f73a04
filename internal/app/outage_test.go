package app_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"voiced/internal/app"
	"voiced/internal/phone"
	"voiced/internal/testenv"
	"voiced/internal/voice"
	"voiced/order"
)

// wantApology checks that a Twilio call hears the recorded apology, and then
// reaches the staff.
func (c caller) wantApology() {
	c.t.Helper()
	ending, err := c.Wait(c.ctx)
	must(c.t, err)
	if !bytes.Contains(c.Heard(), voice.Apology(true).Audio) || ending.Dialled != staffNumber {
		c.t.Errorf("the call ended with %+v after %d bytes of audio, want the apology and then the staff", ending, len(c.Heard()))
	}
}

func TestWithoutTheDatabaseNoOrderIsClaimed(t *testing.T) {
	postgres := testenv.OwnPostgres(t)
	s := startServer(t, func(c *app.Config) { c.DatabaseURL = postgres.URL() })
	c := s.typist(t)
	c.types("a BLT", "that's all", "Ana")

	must(t, postgres.Kill())
	if reply := c.types("yes"); !strings.HasPrefix(reply, "Sorry") || strings.Contains(reply, "placed") {
		t.Errorf("a yes with the database down was answered %q", reply)
	}
	s.dial(t, phone.DialTwilio, callerNumber).wantApology()
	if status := s.get(t, "/readyz", nil); status != http.StatusServiceUnavailable {
		t.Errorf("/readyz answered %d with the database down", status)
	}

	must(t, postgres.Start(t.Context()))
	wantWords(t, s.typist(t).types("a brownie", "that's all", "Ben", "yes"), "is placed")
	s.wantOrder(t, "3.75", order.Line{SKU: "BROWNIE", Quantity: 1})
}

func TestWithoutSpeechTheCallerHearsAnApology(t *testing.T) {
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	url := "ws" + strings.TrimPrefix(down.URL, "http")
	for name, option := range map[string]func(*app.Config){
		"recogniser": func(c *app.Config) { c.STTURL = url },
		"voice":      func(c *app.Config) { c.TTSURL = url },
	} {
		t.Run(name, func(t *testing.T) { startServer(t, option).dial(t, phone.DialTwilio, callerNumber).wantApology() })
	}
}

func TestWithoutRedisOrdersAreStillTaken(t *testing.T) {
	redis := testenv.OwnRedis(t)
	s := startServer(t, func(c *app.Config) { c.RedisURL = redis.URL() })
	c := s.typist(t)
	c.types("a BLT")
	must(t, redis.Kill())
	wantWords(t, c.types("that's all", "Ana", "yes"), "is placed")
	s.wantOrder(t, "8.75", order.Line{SKU: "BLT", Quantity: 1})
}
