package twilio

import (
	"context"
	"errors"
	"net/http"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/internal/socket"
)

// sayCutOff claims nothing about the order, which may or may not be placed.
const (
	sayCutOff    = "Sorry, we were cut off. If you need anything more, please call again."
	sayCutToDial = "Sorry, we were cut off. I'll put you through to the restaurant."
)

// Plan is what may become of a caller whose stream has closed. The zero Plan hangs up.
type Plan struct {
	// Transfer tries the staff first.
	Transfer bool
	// Resume lets the call go on over a new stream.
	Resume bool
	// Failed means that the call stopped short, and the caller has not been told.
	Failed bool
}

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

// Idle lets events come a few frames at a time, while the call waits for none of them.
func (l line) Idle(idle bool) { l.socket.Idle(idle) }

// Release implements telephony.Releaser.
func (l line) Release() { _ = l.end(ending{}) } // It fails only if the stream has ended already.

// end closes the stream, which sends Twilio to its action. So the ending is
// noted first.
func (l line) end(e ending) error {
	return l.socket.HangUp(func() { l.streams.setEnding(l.key, e) })
}

// action says what becomes of the caller now that a stream has closed. The node
// that ran the stream may know; any other asks the application.
func (s *server) action(r *http.Request) response {
	if callerGone(r) {
		return hangUp("")
	}
	info, closed := callInfo(r), r.PathValue("stream")
	return s.respond(r, info, s.once(r, func(ctx context.Context) *decision {
		switch e := s.streams.ending(streamKey{info.ID, closed}); {
		case e.transferTo != "":
			return &decision{Dial: e.transferTo, Stream: closed}
		case e.deliberate:
			return &decision{}
		}
		plan, next := s.Plan(ctx, info), streamNumber(closed)+1
		if plan.Resume && !plan.Transfer && next <= maxStreams {
			return newStream(next)
		}
		if plan == (Plan{}) {
			return &decision{}
		}
		switch staff := s.Staff(ctx, info); {
		case staff != "" && plan.Failed:
			return &decision{Say: sayCutToDial, Dial: staff, Stream: closed}
		case staff != "":
			return &decision{Dial: staff, Stream: closed}
		case plan.Resume && next <= maxStreams: // A transfer with nobody to ring comes straight back.
			return newStream(next)
		case plan.Failed:
			return &decision{Say: sayCutOff}
		}
		return &decision{}
	}))
}

func callerGone(r *http.Request) bool {
	switch r.PostForm.Get("CallStatus") {
	case "completed", "busy", "failed", "no-answer", "canceled":
		return true
	}
	return false
}
