package twilio

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"voiced/telephony"
)

const (
	// maxStreams bounds how often a call comes back, from a break or a transfer.
	maxStreams = 6
	// decideTimeout leaves time to apologise within Twilio's 15 s.
	decideTimeout = 5 * time.Second
	// retries has Twilio ask again when a node is gone. It is neither sent nor signed.
	retries = "#rc=3&rp=ct,rt,5xx"
)

// decision is the answer to a webhook, as it is kept for a repeat. It leaves out
// the token, which holds the caller's number; the same decision always gives
// the same token, so a repeat opens no second stream.
type decision struct {
	Say     string `json:"say,omitempty"`
	Busy    bool   `json:"busy,omitempty"`
	Blocked bool   `json:"blocked,omitempty"`
	Dial    string `json:"dial,omitempty"`
	// Ring is how long a Dial rings, if not for telephony.RingTime.
	Ring time.Duration `json:"ring,omitempty"`
	// Stream is the one to open, or with Dial the one that came before.
	Stream  string    `json:"stream,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// newStream opens a call's nth stream.
func newStream(n int) *decision {
	return &decision{Stream: streamID(n), Expires: time.Now().Add(tokenLife)}
}

// streamID carries the count of streams from node to node, in URLs that are signed.
func streamID(n int) string { return fmt.Sprintf("%d-%s", n, rand.Text()) }

func streamNumber(id string) int {
	count, _, _ := strings.Cut(id, "-")
	if n, err := strconv.Atoi(count); err == nil && n >= 1 {
		return min(n, maxStreams)
	}
	return maxStreams
}

// once returns the first decision made for this call at this path, or nil if
// decide makes none.
func (s *server) once(r *http.Request, decide func(context.Context) *decision) *decision {
	ctx, cancel := context.WithTimeout(r.Context(), decideTimeout)
	defer cancel()
	kept := s.Once(r.Context(), keyOf(r.PostForm.Get("CallSid"), r.URL.Path), func() (encoded []byte) {
		if d := decide(ctx); d != nil {
			encoded, _ = json.Marshal(d) // None of its fields can fail.
		}
		return encoded
	})
	var d decision
	if json.Unmarshal(kept, &d) != nil {
		return nil
	}
	return &d
}

func keyOf(callSid, path string) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "twilio %q %q", callSid, path))
}

// respond puts a decision into TwiML.
func (s *server) respond(r *http.Request, info telephony.Info, d *decision) response {
	switch {
	case d == nil:
		return response{elsewhere: true}
	case d.Busy:
		return response{Reject: &reject{Reason: "busy"}}
	case d.Blocked:
		return response{Reject: &reject{Reason: "rejected"}}
	case d.Dial != "":
		s.report(r, info, Ringing)
		return response{Say: d.Say, Dial: s.dialVerb(r, d)}
	case d.Stream == "":
		return hangUp(d.Say)
	}
	g := grant{stream: d.Stream, from: info.From, forwardedFrom: info.ForwardedFrom, to: info.To, expires: d.Expires}
	base, socketBase := s.base(r), s.socketBase(r)
	return response{Connect: &connect{
		Action: base.String() + actionPath + g.stream + retries,
		Stream: stream{socketBase.String() + mediaPath, parameter{"token", s.tokens.issue(info.ID, g)}},
	}}
}
