package app_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/phone"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/menu"
)

func TestATwilioCallGoesOnAtAnotherNode(t *testing.T) {
	first, second := twoNodes(t)
	first.leaveCart(t, callerNumber, "a BLT", "that's all", "Ana")
	c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, second, first)
	c.reply()
	c.presses("1") // yes to that cart

	first.stop()
	c.reply()
	wantWords(t, second.lastSaid(c), "I lost you", "BLT")
	if state, _ := second.logOf(t, "twilio", c.ID()); state.Ending != "" || !state.EndedAt.IsZero() {
		t.Errorf("a call that goes on stands as %+v", state)
	}
	c.presses("2") // nothing else
	c.presses("1")
	c.Cut()
	c.reply()
	wantWords(t, second.lastSaid(c), "I lost you", "is placed")
	c.presses("2")
	if ending := c.ending(); ending != (phone.Ending{}) || len(c.Breaks()) != 2 {
		t.Errorf("the call ended with %+v after %d breaks, want a plain hang-up after 2", ending, len(c.Breaks()))
	}
	second.wantOrder(t, "8.75", blt)
}

func TestAResumedCallKeepsItsMenuAndNeedsANewYes(t *testing.T) {
	first, second := twoNodes(t)
	id := rand.Text()
	c := ring(t, phone.DialBrowser, phone.Options{From: callerNumber, CallID: id}, first, second)
	c.reply()
	c.types("a BLT", "that's all", "Ana")
	dearer, err := menu.Parse([]byte(`{"name": "Diner", "currency": "USD", "items": [{"sku": "BLT", "name": "BLT", "base_price": "20.00"}]}`))
	must(t, err)
	must(t, first.Store.SaveMenu(t.Context(), "demo", dearer))

	c.Cut()
	wantWords(t, c.reply().Text, "I lost you", "eight dollars and seventy-five cents")
	wantWords(t, c.types("yes"), "is placed")
	c.types("goodbye")
	c.ending()
	second.wantOrder(t, "8.75", blt)

	again := ring(t, phone.DialBrowser, phone.Options{CallID: id}, first)
	if reply, err := again.Reply(again.ctx); !errors.Is(err, phone.ErrEnded) {
		t.Errorf("a call that had said goodbye went on with %q, %v", reply.Text, err)
	}
}

func TestTheNodeThatLostACallLetsGoQuietly(t *testing.T) {
	for name, breakRedis := range map[string]bool{"with Redis": false, "without Redis": true} {
		t.Run(name, func(t *testing.T) {
			redis := testenv.OwnRedis(t)
			first, second := twoNodes(t, func(c *app.Config) { c.RedisURL = redis.URL() })
			opts := phone.Options{From: callerNumber, CallID: rand.Text(), Once: true}
			old := ring(t, phone.DialBrowser, opts, first)
			old.reply()
			old.types("a BLT", "that's all", "Ana")
			if breakRedis {
				must(t, redis.Kill())
			}

			c := ring(t, phone.DialBrowser, opts, second)
			wantWords(t, c.reply().Text, "I lost you", "BLT")
			if said := len(old.Captions()); breakRedis {
				_ = old.Type("yes") // the line may have been let go already
				if <-old.Done(); len(old.Captions()) > said+1 {
					t.Errorf("the old node went on: %+v", old.Captions()[said:])
				}
			}
			if _, err := old.Wait(old.ctx); err == nil || !strings.Contains(err.Error(), "1012") {
				t.Errorf("the old line ended with %v, want it released", err)
			}
			first.awaitIdle(t)
			if logged := first.logged.String(); strings.Contains(logged, "level=ERROR") || strings.Contains(logged, "taken over") {
				t.Errorf("the old node raised an alarm:\n%s", logged)
			}
			c.types("add a brownie", "yes")
			second.wantOrder(t, "12.50", blt, brownie)
		})
	}
}

func TestACallThatKeepsBreakingGoesToStaff(t *testing.T) {
	first, second := twoNodes(t)
	c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, first, second)
	for range 6 {
		c.reply()
		c.Cut()
	}
	if ending := c.ending(); ending.Dialled != staffNumber || !strings.Contains(ending.Said, "cut off") {
		t.Errorf("the call ended with %+v", ending)
	}
}

func TestWithoutTheDatabaseABrokenCallGoesToStaff(t *testing.T) {
	postgres := testenv.OwnPostgres(t)
	first, second := twoNodes(t, func(c *app.Config) { c.DatabaseURL = postgres.URL() })
	c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, first, second)
	c.reply()
	must(t, postgres.Kill())
	c.Cut()
	if ending := c.ending(); ending.Dialled != staffNumber || len(c.Breaks()) > 0 {
		t.Errorf("the call ended with %+v", ending)
	}
}

func TestDraining(t *testing.T) {
	hurry := make(chan struct{})
	first, second := twoNodes(t, func(c *app.Config) { c.Drain, c.Hurry = time.Hour, hurry })
	defer func() { // so that a failure does not wait out the drain
		select {
		case <-hurry:
		default:
			close(hurry)
		}
	}()
	quick := ring(t, phone.DialBrowser, phone.Options{From: sharedNumber}, first)
	slow := ring(t, phone.DialBrowser, phone.Options{CallID: rand.Text()}, first, second)
	quick.reply()
	slow.reply()
	slow.types("a brownie")

	first.stop()
	await(t, "the node is unready", func() bool { return first.get(t, "/readyz", nil) == http.StatusServiceUnavailable })
	_, err := phone.DialTwilio(t.Context(), phone.Options{URL: first.URL, PublicURL: publicURL, To: dinerNumber, AuthToken: twilioToken})
	if refused, ok := errors.AsType[*phone.StatusError](err); !ok || refused.Code != http.StatusServiceUnavailable {
		t.Errorf("a new call to a draining node gave %v, want 503", err)
	}
	wantWords(t, quick.types("a BLT", "that's all", "Ana", "yes"), "is placed")

	said := len(slow.Captions())
	close(hurry)
	wantWords(t, slow.reply().Text, "I lost you", "brownie")
	if next := slow.Captions()[said]; !strings.Contains(next.Text, "I lost you") {
		t.Errorf("the hand-over said %q", next.Text)
	}
	<-first.stopped
}

func TestAFullNodeSendsCallersToStaff(t *testing.T) {
	first, _ := twoNodes(t, func(c *app.Config) { c.MaxCalls = 1 })
	ring(t, phone.DialBrowser, phone.Options{}, first).reply()
	if c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, first); c.ending().Dialled != staffNumber || len(c.Heard()) > 0 {
		t.Errorf("the call ended with %+v", c.ending())
	}
	if ending := ring(t, phone.DialTwilio, phone.Options{ForwardedFrom: staffNumber}, first).ending(); ending != (phone.Ending{Busy: true}) {
		t.Errorf("a call that the staff's phone forwarded ended with %+v", ending)
	}
}

func TestATransferThatNobodyTakesComesBackWithTheCart(t *testing.T) {
	first, second := twoNodes(t)
	first.leaveCart(t, callerNumber, "a BLT")
	for _, status := range []string{"busy", "no-answer", "failed", "voicemail"} {
		c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber, DialStatus: status}, first, second)
		c.reply()
		c.presses("1")
		c.presses("0")
		c.reply()
		wantWords(t, first.lastSaid(c), "message")
		c.presses("2")
		c.HangUp()
		if ending := c.ending(); ending != (phone.Ending{Dialled: staffNumber}) {
			t.Errorf("%s: the call ended with %+v", status, ending)
		}
		first.awaitIdle(t)
		second.awaitIdle(t)
	}

	c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, first, second)
	c.reply()
	wantWords(t, first.lastSaid(c), "BLT")
	c.presses("1")
	c.presses("0")
	if ending := c.ending(); ending != (phone.Ending{Dialled: staffNumber}) || len(c.Breaks()) > 0 {
		t.Errorf("a call that staff took ended with %+v", ending)
	}
	wantStranger(t, first, callerNumber)
}

func TestATransferNeverLoops(t *testing.T) {
	first, second := twoNodes(t)
	wantNoTransfer := func(opts phone.Options) {
		t.Helper()
		c := ring(t, phone.DialTwilio, opts, second)
		c.reply()
		c.presses("0")
		wantWords(t, second.lastSaid(c), "can't put you through")
		c.HangUp()
	}
	wantNoTransfer(phone.Options{From: callerNumber, ForwardedFrom: staffNumber})
	wantNoTransfer(phone.Options{From: staffNumber})

	ringing, answered := make(chan struct{}), make(chan struct{})
	defer close(answered)
	c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber, OnDial: func(string) { close(ringing); <-answered }}, first)
	c.reply()
	c.presses("0")
	<-ringing
	if ending := ring(t, phone.DialTwilio, phone.Options{From: callerNumber, ForwardedFrom: staffNumber}, second).ending(); !ending.Busy {
		t.Errorf("our own transfer, forwarded back, ended with %+v", ending)
	}
	wantNoTransfer(phone.Options{From: callerNumber}) // from a forwarder that does not say so
}

func TestAKeyedWriteIsCarriedOutOnce(t *testing.T) {
	first, second := twoNodes(t)
	first.leaveCart(t, callerNumber, "a BLT", "that's all", "Ana", "yes")
	path := "/api/v1/branches/demo/orders/" + first.wantOrder(t, "8.75", blt).ID + "/advance"
	advance := func(n *node, key, status string) (int, string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, n.URL+path, strings.NewReader(`{"version": 1, "status": "`+status+`"}`))
		must(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + n.Token}, "Content-Type": {"application/json"}, "Idempotency-Key": {key}}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		var body bytes.Buffer
		_, err = body.ReadFrom(response.Body)
		must(t, err)
		return response.StatusCode, body.String()
	}
	status, body := advance(first, "k1", "ready")
	if again, same := advance(second, "k1", "ready"); status != http.StatusOK || again != status || same != body {
		t.Errorf("the first gave %d %s, and its repeat %d %s", status, body, again, same)
	}
	if status, body := advance(second, "k1", "done"); status != http.StatusConflict || !strings.Contains(body, "Idempotency-Key") {
		t.Errorf("another body gave %d %s", status, body)
	}
	if status, body := advance(second, "k2", "ready"); status != http.StatusConflict || !strings.Contains(body, "version") {
		t.Errorf("another key gave %d %s", status, body)
	}
}

func TestWebhooksLeaveNoNumberBehind(t *testing.T) {
	first, second := twoNodes(t)
	c := ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, first, second)
	c.reply()
	var kept string
	must(t, storetest.SQL(t, first.cfg.DatabaseURL).QueryRow(t.Context(), `SELECT string_agg(encode(answer, 'escape'), ' ') FROM first_answers`).Scan(&kept))
	if !strings.Contains(kept, `"stream"`) || strings.Contains(kept, "token") || strings.Contains(kept, callerNumber[2:]) {
		t.Errorf("the answers kept are %s", kept)
	}
}
