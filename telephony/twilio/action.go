package twilio

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/internal/socket"
)

const (
	// sayCutOff claims nothing about the order, which may or may not be placed.
	sayCutOff   = "Sorry, we were cut off. If you need anything more, please call again."
	sayNoAnswer = "Sorry, nobody could take your call. Please try again in a few minutes."
)

// line is a stream's telephony.Line.
type line struct {
	telephony.Line
	socket  *socket.Line
	streams *streams
	key     streamKey
}

// Transfer implements telephony.Transferer. Twilio drops what has not played.
func (l line) Transfer(ctx context.Context, number string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if number = digits.Number(number); number == "" {
		return errors.New("a transfer needs a phone number of 7 to 15 digits")
	}
	return l.end(ending{deliberate: true, transferTo: number})
}

// end closes the stream, which sends Twilio to its action. So the ending is
// noted first.
func (l line) end(e ending) error {
	return l.socket.HangUp(func() { l.streams.setEnding(l.key, e) })
}

// action says what becomes of the caller now that a stream has closed. A stream
// that this node did not run counts as failed.
func (s *server) action(r *http.Request) response {
	if callerGone(r) {
		return hangUp("")
	}
	key := streamKey{r.PostForm.Get("CallSid"), r.PathValue("stream")}
	switch e := s.streams.ending(key); {
	case e.transferTo != "":
		base := s.base(r)
		return response{Dial: &dial{base.String() + actionPath + url.PathEscape(key.stream) + "/dial", e.transferTo}}
	case e.deliberate:
		return hangUp("")
	}
	return hangUp(sayCutOff)
}

// afterDial keeps a transfer that nobody answered from ending in silence.
func (s *server) afterDial(r *http.Request) response {
	status := r.PostForm.Get("DialCallStatus")
	if callerGone(r) || status == "completed" || status == "answered" {
		return hangUp("")
	}
	s.Logger.WarnContext(r.Context(), "transfer not answered", "line", kind, "call", r.PostForm.Get("CallSid"), "status", status)
	return hangUp(sayNoAnswer)
}

func callerGone(r *http.Request) bool {
	switch r.PostForm.Get("CallStatus") {
	case "completed", "busy", "failed", "no-answer", "canceled":
		return true
	}
	return false
}
