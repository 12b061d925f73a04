package twilio

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"voiced/telephony"
)

const (
	sayNoAnswer = "Sorry, nobody could take your call. Please try again in a few minutes."
	sayScreen   = "A customer is calling. Press any key to take the call."
	// keyWait is how many seconds the person called has for a key, after sayScreen.
	keyWait = 4
)

// Progress is how far a transfer has come.
type Progress uint8

// A transfer is Ringing, and then Taken or Missed. Each may be reported more than once.
const (
	Ringing Progress = iota + 1
	Taken
	Missed
)

// dialVerb rings a number on behalf of a caller.
func (s *server) dialVerb(r *http.Request, d *decision) *dial {
	base := s.base(r)
	at := base.String() + actionPath + url.PathEscape(d.Stream)
	verb := &dial{
		Action: at + "/dial" + retries, Timeout: int(cmp.Or(d.Ring, telephony.RingTime) / time.Second),
		AnswerOnBridge: d.Stream == staffFirst || d.Stream == staffOnly, Number: number{Digits: d.Dial},
	}
	if d.Stream != staffOnly { // where voicemail is better than nobody
		verb.Number.URL = at + "/screen" + retries
	}
	return verb
}

// screen runs for whoever answers a transfer. Voicemail presses no key.
func (s *server) screen(r *http.Request) response {
	base := s.base(r)
	accept := base.String() + actionPath + url.PathEscape(r.PathValue("stream")) + "/accept" + retries
	return response{Gather: &gather{Action: accept, NumDigits: 1, Timeout: keyWait, Say: sayScreen}, Hangup: &struct{}{}}
}

// accept joins the two, by having nothing more to run.
func (s *server) accept(r *http.Request) response {
	if r.PostForm.Get("Digits") == "" {
		return hangUp("")
	}
	if parent := r.PostForm.Get("ParentCallSid"); isSid(parent) {
		s.report(r, telephony.Info{Kind: kind, ID: parent}, Taken)
	}
	return response{}
}

// afterDial brings the caller back from a transfer that nobody took.
func (s *server) afterDial(r *http.Request) response {
	info, status := callInfo(r), r.PostForm.Get("DialCallStatus")
	// One who was hung up on by the screening has answered, but was never joined.
	if (status == "completed" || status == "answered") && r.PostForm.Get("DialBridged") != "false" {
		s.report(r, info, Taken)
		return hangUp("")
	}
	s.report(r, info, Missed)
	if callerGone(r) {
		return hangUp("")
	}
	return s.respond(r, info, s.once(r, func(ctx context.Context) *decision {
		if r.PathValue("stream") == staffFirst {
			return newStream(1)
		}
		s.Logger.WarnContext(ctx, "transfer not answered", "line", kind, "call", info.ID, "status", status)
		if next := streamNumber(r.PathValue("stream")) + 1; next <= maxStreams && s.Plan(ctx, info).Resume {
			return newStream(next)
		}
		return &decision{Say: sayNoAnswer}
	}))
}

func (s *server) report(r *http.Request, info telephony.Info, p Progress) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), time.Second)
	defer cancel()
	s.OnTransfer(ctx, info, p)
}
