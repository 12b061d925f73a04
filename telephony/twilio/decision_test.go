package twilio

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"voiced/internal/phone"
	"voiced/telephony"
)

// shared makes nodes remember their answers together.
func shared(plan Plan) func(*server) {
	var answers sync.Map
	return func(s *server) {
		s.Plan = func(context.Context, telephony.Info) Plan { return plan }
		s.Once = func(_ context.Context, key [sha256.Size]byte, decide func() []byte) []byte {
			first, _ := answers.LoadOrStore(key, decide())
			return first.([]byte)
		}
	}
}

func TestARepeatedWebhookOpensNoSecondStream(t *testing.T) {
	together := shared(Plan{Resume: true})
	first, second := newNode(t, together), newNode(t, together)
	form := url.Values{"CallSid": {"CA1"}, "CallStatus": {"in-progress"}}
	c := first.ring()
	if again := first.ring(); *again != *c {
		t.Errorf("the first answer was %+v, and the repeat's %+v", c, again)
	}
	next := twiML(t, second.server, c.Action, form).Connect
	if again := twiML(t, first.server, c.Action, form).Connect; *again != *next || next.Action == c.Action {
		t.Errorf("after %+v the action gave %+v, and its repeat %+v", c, next, again)
	}
	if third := twiML(t, first.server, next.Action, form).Connect; third.Action == next.Action {
		t.Error("the second stream's action got the first one's answer")
	}
	for _, c := range []*connect{c, next} {
		if _, err := first.exchange(start("CA1", c), key); err != nil {
			t.Fatal(err)
		}
		if _, err := second.exchange(start("CA1", c), key); !strings.Contains(fmt.Sprint(err), string(errUsedToken)) {
			t.Errorf("a used token at another node: %v", err)
		}
	}
}

func TestAnotherNodeFollowsThePlan(t *testing.T) {
	const staff = "+12025550199"
	for _, c := range []struct {
		plan                Plan
		stream, staff, want string
	}{
		{Plan{}, "1-a", staff, "hang up"},
		{Plan{Resume: true, Failed: true}, "5-a", staff, "connect"},
		{Plan{Resume: true, Failed: true}, "6-a", staff, sayCutToDial + "dial"},
		{Plan{Resume: true, Failed: true}, "6-a", "", sayCutOff + "hang up"},
		{Plan{Resume: true, Transfer: true}, "1-a", staff, "dial"},
		{Plan{Resume: true, Transfer: true}, "1-a", "", "connect"},
		{Plan{Transfer: true}, "1-a", "", "hang up"},
	} {
		s := newServer(t, Config{AuthToken: authToken, Staff: func(context.Context, telephony.Info) string { return c.staff }})
		shared(c.plan)(s)
		r := twiML(t, s, "https://a.example"+actionPath+c.stream, url.Values{"CallSid": {"CA1"}})
		got := r.Say
		switch {
		case r.Connect != nil:
			got += "connect"
		case r.Dial != nil && r.Dial.Number.Digits == staff:
			got += "dial"
		case r.Hangup != nil:
			got += "hang up"
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestVoicemailTakesNoTransfer(t *testing.T) {
	call, err := dialler(t.Context(), t, func(ctx context.Context, line telephony.Line) {
		_ = line.(telephony.Transferer).Transfer(ctx, "+12025550199") // The ending shows it.
	}, "voicemail")()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := call.Wait(t.Context()); err != nil || got != (phone.Ending{Dialled: "+12025550199", Said: sayNoAnswer}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
