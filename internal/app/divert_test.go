package app

import (
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/demo"
	"voiced/internal/stafftrial"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/internal/twilioapi/twiliotest"
)

const (
	frontDesk = "+12025550111"
	ana       = "+12025550112"
	pest      = "+12025550113"
)

// exchange is a node's two phone lines. It learns of a change only when a test says so.
type exchange struct {
	*App
	t      *testing.T
	url    string
	twilio *twiliotest.Server
}

func newExchange(t *testing.T) *exchange {
	cfg := Config{SIPLoopback: true, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	cfg.DatabaseURL, cfg.RedisURL, cfg.TwilioAuthToken, cfg.SIPListen = storetest.Database(t), testenv.Redis(t), twiliotest.Token, "127.0.0.1:0"
	cfg.SecretKey, cfg.AllowPrivate = "a key that is only for tests", []string{"127.0.0.1"}
	cfg.STTURL, cfg.TTSURL = NoSpeech(t)
	a, err := Open(t.Context(), cfg)
	storetest.Must(t, err)
	t.Cleanup(a.Close)
	diner := branch.Branch{ID: "demo", Name: "Diner", Numbers: []string{twiliotest.Number}, StaffNumber: frontDesk}
	storetest.Must(t, a.store.SaveBranchAndMenu(t.Context(), diner, demo.Menu()))
	routes, err := a.routes(web.New(web.Config{Store: a.store, Courier: a.deliveries.Service, Log: cfg.Log}))
	storetest.Must(t, err)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	served := make(chan struct{})
	go func() { a.serveSIP(t.Context()); close(served) }()
	t.Cleanup(func() { <-served })
	return &exchange{a, t, server.URL, twiliotest.New(t)}
}

func (x *exchange) rules(edit func(*branch.Branch)) {
	x.t.Helper()
	storetest.Must(x.t, x.store.EditBranch(x.t.Context(), "demo", "owner", func(b *branch.Branch) error { edit(b); return nil }))
	storetest.Must(x.t, x.branches.load(x.t.Context()))
}

// twilioCall is the fields of a call, and the action of its last Dial.
type twilioCall struct {
	x      *exchange
	form   url.Values
	action string
}

// rings posts a new call, with more fields' names and values in turn, and checks the answer.
func (x *exchange) rings(from, want string, fields ...string) *twilioCall {
	x.t.Helper()
	c := &twilioCall{x, url.Values{"CallSid": {"CA" + rand.Text()}, "From": {from}, "To": {twiliotest.Number}}, x.url + "/twilio/voice"}
	return c.then(want, fields...)
}

func (c *twilioCall) then(want string, fields ...string) *twilioCall {
	c.x.t.Helper()
	for i := 0; i < len(fields); i += 2 {
		c.form.Set(fields[i], fields[i+1])
	}
	_, body := c.x.twilio.Post(c.action, c.form)
	var twiML struct {
		Dial struct {
			Action string `xml:"action,attr"`
		}
	}
	if err := xml.Unmarshal([]byte(body), &twiML); err != nil || !regexp.MustCompile(want).MatchString(body) {
		c.x.t.Fatalf("got %s, %v, want %s", body, err, want)
	}
	c.action = twiML.Dial.Action
	return c
}

// What TwiML does with a call.
const (
	toAgent    = `<Response><Connect action="[^"]*/action/1-`
	busy       = `<Response><Reject reason="busy">`
	apology    = `<Response><Say>Sorry`
	staffFirst = `timeout="7" answerOnBridge="true"><Number url="[^"]+">\` + frontDesk
	staffOnly  = `timeout="45" answerOnBridge="true"><Number>\` + frontDesk
)

// sipCall is a trunk's side of a call, by hand.
type sipCall struct {
	t      *testing.T
	conn   net.Conn
	id     string
	hangUp func()
}

func (x *exchange) invites(from string, want int) *sipCall {
	x.t.Helper()
	conn, err := new(net.Dialer).DialContext(x.t.Context(), "udp", x.sip.Addr().String())
	storetest.Must(x.t, err)
	x.t.Cleanup(func() { _ = conn.Close() })
	sink, err := new(net.ListenConfig).ListenPacket(x.t.Context(), "udp", "127.0.0.1:0")
	storetest.Must(x.t, err)
	x.t.Cleanup(func() { _ = sink.Close() })
	c := &sipCall{t: x.t, conn: conn, id: rand.Text()}
	us, them := conn.LocalAddr(), fmt.Sprintf("sip:%s@%s", twiliotest.Number, conn.RemoteAddr())
	request := func(method string, seq int, to, body string) {
		c.send(fmt.Sprintf("%s %s SIP/2.0\r\nVia: SIP/2.0/UDP %s;branch=z9hG4bK%s\r\nMax-Forwards: 70\r\nFrom: <sip:%s@%[3]s>;tag=1\r\n%[6]s"+
			"Call-ID: %s\r\nCSeq: %d %[1]s\r\nContact: <sip:trunk@%[3]s>\r\nContent-Type: application/sdp\r\n", method, them, us, rand.Text(), from, to, c.id, seq), body)
	}
	request("INVITE", 1, "To: <"+them+">\r\n", fmt.Sprintf(
		"v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=audio %d RTP/AVP 0\r\n", sink.LocalAddr().(*net.UDPAddr).Port))
	answer := c.expect(`^SIP/2.0 [2-6]`)
	if !strings.HasPrefix(answer, fmt.Sprint("SIP/2.0 ", want)) {
		x.t.Fatalf("got %s, want %d", answer, want)
	}
	to := regexp.MustCompile(`(?m)^To:.*\n`).FindString(answer)
	request("ACK", 1, to, "")
	c.hangUp = func() {
		request("BYE", 2, to, "")
		c.expect(`(?s)^SIP/2.0 200 .* BYE`)
	}
	return c
}

func (c *sipCall) send(head, body string) {
	_, err := fmt.Fprintf(c.conn, "%sContent-Length: %d\r\n\r\n%s", head, len(body), body)
	storetest.Must(c.t, err)
}

func (c *sipCall) expect(pattern string) string {
	c.t.Helper()
	storetest.Must(c.t, c.conn.SetReadDeadline(time.Now().Add(time.Minute)))
	for buffer := make([]byte, 4096); ; {
		n, err := c.conn.Read(buffer)
		storetest.Must(c.t, err)
		if regexp.MustCompile(pattern).Match(buffer[:n]) {
			return string(buffer[:n])
		}
	}
}

func (c *sipCall) answer(request, status string) {
	c.send("SIP/2.0 "+status+"\r\n"+strings.Join(regexp.MustCompile(`(?m)^(Via|From|To|Call-ID|CSeq):.*\n`).FindAllString(request, -1), ""), "")
}

func TestWhoAnswers(t *testing.T) {
	x := newExchange(t)
	x.rules(func(b *branch.Branch) { b.Answering = branch.Answering{Mode: branch.AnswerMissed, RingSeconds: 7} })
	first := x.rings(ana, staffFirst)
	x.rings(ana, busy) // the staff's phone has forwarded it back
	first.then(toAgent, "DialCallStatus", "completed", "DialBridged", "false")
	x.rings(ana, staffFirst).then(`<Response><Hangup>`, "DialCallStatus", "completed", "DialBridged", "true")
	x.rings(ana, toAgent, "ForwardedFrom", frontDesk)

	x.rules(func(b *branch.Branch) { b.Answering.Mode = branch.AnswerNever })
	x.rings(ana, staffOnly).then(apology, "DialCallStatus", "no-answer")
	x.rings(ana, apology, "ForwardedFrom", frontDesk)
	for range maxDiversions { // with no number, only the count shows a loop
		x.rings("Anonymous", staffOnly)
	}
	x.rings("Anonymous", busy)

	x.rules(func(b *branch.Branch) { b.Answering = branch.Answering{NeedsKitchen: true} })
	storetest.Must(t, x.store.NoteScreen(t.Context(), "demo", false, time.Now().Add(-2*time.Minute)))
	x.addReceiver("sms")
	x.rings(pest, staffOnly).then(apology, "DialCallStatus", "busy")
	x.rules(func(b *branch.Branch) { b.Pause.Until = time.Now().Add(time.Hour) })
	x.rings(pest, toAgent)
	x.rules(func(b *branch.Branch) { b.Pause = branch.Pause{} })
	pos := x.addReceiver("webhook")
	x.rings(pest, toAgent)
	storetest.Must(t, x.store.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.Raise(t.Context(), store.Task{Key: "stuck", Branch: "demo", Kind: store.TaskDeadLetter, ReceiverID: pos})
	}))
	x.rings(pest, staffOnly).then(apology, "DialCallStatus", "busy")
	storetest.Must(t, x.store.NoteScreen(t.Context(), "demo", false, time.Now()))
	x.rings(pest, toAgent)

	x.rules(func(b *branch.Branch) { b.Answering = branch.Answering{Mode: branch.AnswerMissed} })
	const friend = "+12025550114"
	changed, stop := x.store.WatchCalls("demo")
	defer stop()
	c := x.invites(friend, 200)
	defer c.hangUp()
	refer := c.expect(`(?s)^REFER .*Refer-To: <sip:\` + frontDesk)
	x.invites(friend, 486)
	if _, err := x.store.Standing(t.Context(), "sip", c.id); !errors.Is(err, store.ErrNoCall) {
		t.Fatalf("the agent has the call while the staff's phone rings: %v", err)
	}
	c.answer(refer, "486 Busy Here")
	waiting, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	select {
	case <-changed:
	case <-waiting.Done():
		t.Fatal("the agent did not take the call that the staff missed")
	}
}

func (x *exchange) addReceiver(kind string) (id string) {
	x.t.Helper()
	settings := x.twilio.Settings()
	if kind != "sms" {
		settings.Address, settings.Secret, settings.Options = x.twilio.URL, "", nil
	}
	_, err := x.deliveries.AddReceiver(x.t.Context(), store.Receiver{Branch: "demo", Name: kind, Kind: kind}, settings, "owner")
	storetest.Must(x.t, err)
	all, err := x.store.Receivers(x.t.Context(), "demo")
	storetest.Must(x.t, errors.Join(err, x.branches.load(x.t.Context())))
	return all[len(all)-1].ID
}

func TestBlockedCallersAndOurOwnTrialAreRefused(t *testing.T) {
	x := newExchange(t)
	_, err := x.store.Block(t.Context(), "demo", "(202) 555-0113", "maria")
	storetest.Must(t, err)
	x.addReceiver("sms")
	x.rings(pest, `<Response><Reject reason="rejected">`)
	x.invites("2025550113", 603)
	x.rings(ana, toAgent)

	const landline = "+12025550115"
	trials := stafftrial.Trials{Store: x.store, Receivers: x.deliveries}
	setStaff := func() error {
		return x.store.EditBranch(t.Context(), "demo", "owner", func(b *branch.Branch) error { b.StaffNumber = landline; return nil })
	}
	for _, c := range []struct {
		comesBack          func()
		status, answeredBy string
		want               store.TrialOutcome
	}{
		{func() { x.rings(twiliotest.Number, busy) }, "busy", "", store.TrialForwarded},
		{func() { x.invites(landline, 486) }, "busy", "", store.TrialForwarded},
		{func() { x.rings(ana, toAgent) }, "no-answer", "", store.TrialUnanswered},
		{func() {}, "completed", "machine_start", store.TrialUnanswered},
		{func() {}, "failed", "", store.TrialFailed},
		{func() {}, "completed", "human", store.TrialAnswered},
	} {
		_, err := trials.Start(t.Context(), "demo", "202 555 0115", "maria")
		storetest.Must(t, errors.Join(err, x.branches.load(t.Context())))
		if _, err := trials.Start(t.Context(), "demo", "", "maria"); !errors.Is(err, store.ErrTooManyTries) {
			t.Fatalf("a second trial at once got %v", err)
		}
		c.comesBack()
		x.twilio.End(x.twilio.AwaitCall(), c.status, c.answeredBy)
		if trial, err := trials.Latest(t.Context(), "demo"); err != nil || trial.Outcome != c.want {
			t.Fatalf("got %+v, %v, want %s", trial, err, c.want)
		}
		if c.want == store.TrialForwarded && !errors.Is(setStaff(), store.ErrForwardsBack) {
			t.Fatal("a number that forwards back became the staff number")
		}
	}
	storetest.Must(t, setStaff())
	x.rings(landline, toAgent)
}
