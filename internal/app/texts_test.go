package app_test

import (
	"strings"
	"testing"

	"voiced/internal/app"
	"voiced/internal/courier"
	"voiced/internal/phone"
	"voiced/internal/store"
	"voiced/internal/twilioapi/twiliotest"
)

func TestACallerWhoAgreesIsTextedUntilBlocked(t *testing.T) {
	twilio := twiliotest.New(t)
	var settings app.DeliverySettings
	s := startServer(t, func(cfg *app.Config) {
		cfg.STTURL, cfg.TTSURL = app.NoSpeech(t)
		cfg.SecretKey, cfg.AllowPrivate = "a key that is only for tests", []string{"127.0.0.1"}
		settings = cfg.DeliverySettings
	})
	cfg, err := settings.Courier(nil)
	must(t, err)
	_, err = courier.New(s.Store, cfg).AddReceiver(t.Context(), store.Receiver{Branch: "demo", Name: "texts", Kind: "sms"}, twilio.Settings(), "owner")
	must(t, err)

	await(t, "the agent offers texts", func() bool {
		c := s.typist(t)
		defer c.HangUp()
		if offer := c.types("a BLT", "that's all", "Ana"); !strings.Contains(offer, "text") {
			return false
		}
		c.types("yes", "yes")
		return true
	})
	if text := twilio.AwaitText("Order #1 is confirmed: 1 BLT"); text.To != callerNumber {
		t.Errorf("it went to %s", text.To)
	}
	twilio.Reply(s.URL+"/twilio/sms", callerNumber, "STOP")
	if kept, err := s.Store.NumberData(t.Context(), "demo", []string{callerNumber}); err != nil || !kept.OptedOut {
		t.Errorf("after STOP: %+v, %v", kept, err)
	}

	_, err = s.Store.Block(t.Context(), "demo", callerNumber, "maria")
	must(t, err)
	await(t, "the node knows of the block", func() bool {
		c := s.dial(t, phone.DialTwilio, callerNumber)
		c.HangUp()
		ending, err := c.Wait(c.ctx)
		return err == nil && ending.Busy
	})
}
