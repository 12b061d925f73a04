package sms_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/sms"
	"voiced/internal/store"
	"voiced/internal/twilioapi/twiliotest"
	"voiced/kitchen/delivery"
)

func TestACallerWhoAgreedHearsEachStandingOnce(t *testing.T) {
	s := newShop(t)
	s.call(false).orders(1).becomes(store.StatusReady)
	s.wantTexts()

	c := s.call(true).orders(2)
	text := s.wantTexts("Main Street: Order #2 is confirmed: 2 apple pie, for pickup ")
	if text.To != mobile || !strings.HasSuffix(text.Body, "Total 8.00 USD. Reply STOP to opt out.") {
		t.Errorf("the confirmation is %+v", text)
	}
	c.orders(3)
	s.wantTexts("Order #2 is changed. It is now 3 apple pie")
	c.becomes(store.StatusPreparing)
	s.wantTexts()
	for _, status := range []store.Status{store.StatusReady, store.StatusPreparing, store.StatusReady, store.StatusDone} {
		c.becomes(status)
		s.pass(0)
	}
	s.wantTexts("Order #2 is ready for pickup.")

	var routed int
	must(t, s.sql.QueryRow(t.Context(), `SELECT count(*) FROM deliveries`).Scan(&routed))
	if routed != 0 {
		t.Errorf("%d texts count as tickets", routed)
	}

	later := s.call(true)
	later.Handover.At = time.Now().Add(48 * time.Hour)
	later.orders(1)
	at := s.zone.Local(later.Handover.At)
	s.wantTexts("for pickup on " + at.Format("Mon Jan 2") + " at about " + at.Format("3:04 PM"))
}

func TestADeliveredRejectionSparesStaffTheCall(t *testing.T) {
	s := newShop(t)
	s.rules(func(b *branch.Branch) { b.Approval.Over = 500 })
	s.call(true).orders(2)
	s.wantTexts()
	must(t, s.kitchen.Reject(t.Context(), "main", s.wantTasks("approval ")[0].ID, "maria"))
	text := s.wantTexts("Sorry, we can't take order #1")
	s.twilio.Report(text, "sent", 0)
	s.wantTasks("tell_caller rejected")
	s.twilio.Report(text, "delivered", 0)
	s.wantTasks()

	c := s.call(true).orders(1)
	s.wantTexts("confirmed")
	c.becomes(store.StatusCancelled)
	s.twilio.Report(s.wantTexts("Order #2 is cancelled"), "undelivered", 30006)
	s.wantTasks("tell_caller cancelled")
}

func TestOnlyASureFailureIsSentAgain(t *testing.T) {
	s := newShop(t)
	for name, c := range map[string]struct {
		fault twiliotest.Fault
		texts []string
		state store.SMSState
	}{
		"too many requests": {twiliotest.Fault{Status: 429, Code: 20429}, []string{"hello"}, store.SMSSent},
		"lost reply":        {twiliotest.Fault{Taken: true}, []string{"hello"}, store.SMSUnknown},
		"server error":      {twiliotest.Fault{Status: 500}, nil, store.SMSUnknown},
		"unavailable":       {twiliotest.Fault{Status: 503, Taken: true}, []string{"hello"}, store.SMSUnknown},
		"refused":           {twiliotest.Fault{Status: 400, Code: 21614}, nil, store.SMSFailed},
	} {
		s.twilio.Fail(c.fault)
		for range 2 {
			s.queue(store.SMS{Key: name, Purpose: store.SMSNotice, To: mobile, Body: "hello"})
			s.pass(time.Minute)
		}
		s.wantTexts(c.texts...)
		s.wantState(c.state)
	}

	// The node dies once Twilio has the text, and before that is stored.
	s.queue(store.SMS{Key: "crash", Purpose: store.SMSNotice, To: mobile, Body: "hello"})
	dying, die := context.WithCancel(t.Context())
	defer die()
	node := *s.Service
	node.Now = func() time.Time {
		if len(s.twilio.Texts()) > s.read {
			die()
		}
		return s.Now()
	}
	if _, err := node.Handlers()[store.TimerSMS](dying, store.Timer{Part: s.wantState(store.SMSQueued).ID}); err == nil {
		t.Fatal("the node lived")
	}
	s.wantState(store.SMSSending)
	s.pass(time.Minute)
	s.wantState(store.SMSUnknown)
	s.twilio.Report(s.wantTexts("hello"), "delivered", 0)
	s.wantState(store.SMSDelivered)
}

func TestNewsThatWasOvertakenIsNotSent(t *testing.T) {
	s := newShop(t)
	s.twilio.Fail(twiliotest.Fault{Status: 429})
	c := s.call(true).orders(1)
	s.wantTexts()
	c.orders(2)
	s.pass(time.Minute)
	s.wantTexts("is confirmed: 2 apple pie")
}

func TestStatusesInAnyOrder(t *testing.T) {
	s := newShop(t)
	c := s.awaitingLink()
	for statuses, want := range map[string]store.SMSState{
		"sent delivered": store.SMSDelivered, "delivered sent": store.SMSDelivered, "undelivered delivered": store.SMSDelivered, "delivered failed": store.SMSDelivered,
		"sent undelivered undelivered": store.SMSFailed, "failed sent": store.SMSFailed,
	} {
		s.queue(store.SMS{Key: statuses, OrderID: c.OrderID, Purpose: store.SMSPaymentLink, Body: "pay"})
		text := s.wantTexts("pay")
		for status := range strings.FieldsSeq(statuses) {
			s.twilio.Report(text, status, 0)
		}
		if s.wantState(want); want == store.SMSFailed {
			must(t, s.courier.Resolve(t.Context(), "main", s.wantTasks("tell_caller link_undelivered")[0].ID, "maria"))
		}
		s.wantTasks()
	}

	s.queue(store.SMS{Key: "its callback is lost", OrderID: c.OrderID, Purpose: store.SMSPaymentLink, Body: "pay"})
	s.twilio.Settle(s.wantTexts("pay"), "undelivered", 30006)
	s.pass(time.Minute)
	if task := s.wantTasks("tell_caller link_undelivered")[0]; !strings.Contains(task.Detail, "landline") || task.Phone == "" {
		t.Errorf("the task is %+v", task)
	}
}

// awaitingLink returns a caller whose order is held for a link that Square has made.
func (s *shop) awaitingLink() *caller {
	c := s.call(false).orders(1)
	_, err := s.sql.Exec(s.t.Context(), `INSERT INTO payment_links (order_id, revision, asked_at, since, pay_by, state) VALUES ($1, 1, now(), now(), now(), 'open')`, c.OrderID)
	must(s.t, err)
	return c
}

func TestALinkThatIsNoLongerWantedIsNotSentOrMissed(t *testing.T) {
	s := newShop(t)
	c := s.awaitingLink()
	link := func(name string) {
		s.queue(store.SMS{Key: name, OrderID: c.OrderID, Purpose: store.SMSPaymentLink, Body: name})
	}
	link("first")
	first := s.wantTexts("first")
	s.twilio.Fail(twiliotest.Fault{Status: 429})
	link("second")
	s.wantTexts()
	link("third")
	s.pass(time.Minute)
	third := s.wantTexts("third")
	s.twilio.Report(first, "undelivered", 30003)
	s.wantTasks()

	link("fourth")
	c.orders(2) // which is placed with no link
	s.wantTexts()
	s.twilio.Report(third, "undelivered", 30003)
	s.wantTasks()
}

func TestOptOuts(t *testing.T) {
	s := newShop(t)
	hook := s.PublicURL + sms.Path
	notice := func(key string, want ...string) {
		t.Helper()
		s.queue(store.SMS{Key: key, Purpose: store.SMSNotice, To: mobile, Body: key})
		s.wantTexts(want...)
	}
	s.twilio.Reply(hook, mobile, "stop by later?")
	notice("one", "one")
	s.twilio.Reply(hook, mobile, " Unsubscribe.") // which the stand-in itself lets through
	notice("two")

	response, err := http.PostForm(hook, url.Values{"From": {mobile}, "To": {twiliotest.Number}, "Body": {"START"}})
	must(t, err)
	defer response.Body.Close()
	if notice("three"); response.StatusCode != http.StatusForbidden {
		t.Errorf("an unsigned START got %d", response.StatusCode)
	}
	s.twilio.Reply(hook, mobile, "start")
	notice("four", "four")

	s.twilio.Reply("", mobile, "STOP")
	notice("five")
	if m := s.wantState(store.SMSFailed); !strings.Contains(m.Detail, "21610") {
		t.Errorf("it failed with %q", m.Detail)
	}
	notice("six")
	if m := s.wantState(store.SMSFailed); m.ReceiverID != "" {
		t.Error("Twilio was asked again after it refused the number")
	}
}

func TestNumbersAndWordsAreErasedAndExpire(t *testing.T) {
	s := newShop(t)
	wantKept := func(want int) {
		t.Helper()
		var kept int
		must(t, s.sql.QueryRow(t.Context(), `SELECT count(*) FROM sms WHERE sms::text ~ '5550177|apple'`).Scan(&kept))
		if kept != want {
			t.Fatalf("%d texts are kept, want %d", kept, want)
		}
	}
	first := s.call(true).orders(1)
	s.call(true).orders(1)
	s.wantTexts("#1", "#2")
	must(t, s.Store.EraseCalls(t.Context(), "main", "owner", []string{first.CallID}))
	must(t, s.Store.ExpireSMS(t.Context(), "main", time.Now().Add(-time.Hour)))
	wantKept(1)
	must(t, s.Store.ExpireSMS(t.Context(), "main", time.Now().Add(time.Hour)))
	wantKept(0)
	first.becomes(store.StatusReady)
	s.wantTexts()
}

func TestAddingAndTestingTheReceiver(t *testing.T) {
	s := newShop(t)
	if err := s.add("second", s.twilio.Settings()); err == nil || !strings.Contains(err.Error(), "already has a receiver that sends texts") {
		t.Errorf("a second one got %v", err)
	}
	for _, c := range []struct{ address, secret, option, want string }{
		{"2025550100", "", "", "the address must be"},
		{"", twiliotest.Token, "", "a colon, and its auth token"},
		{"", "", "tset", `"tset" is not an option`},
		{"", twiliotest.SID + ":wrong", "", "refused: Twilio refused the account's SID or auth token"},
		{"+12025550199", "", "", "refused: the Twilio account does not have this number"},
		{"", "", "", "accepted: Twilio knows the account"},
		{"", "", "test", "accepted: Twilio took a text"},
	} {
		_ = s.Store.RemoveReceiver(t.Context(), "main", "texts", "owner") // there may be none
		if b, err := s.Store.Snapshot(t.Context(), "main"); err != nil || b.CanText {
			t.Fatalf("with no receiver: %+v, %v", b, err)
		}
		settings := s.twilio.Settings()
		if c.address != "" {
			settings.Address = c.address
		} else if c.secret != "" {
			settings.Secret = c.secret
		} else if c.option != "" {
			settings.Options[c.option] = mobile
		}
		var result delivery.Result
		if err := s.add("texts", settings); err != nil {
			result.Detail = err.Error()
		} else {
			result, err = s.courier.TestReceiver(t.Context(), "main", "texts", "owner")
			must(t, err)
		}
		if got := string(result.Outcome) + ": " + result.Detail; !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	s.wantTexts("This is a test")
}
