package twilio

import (
	"context"
	"errors"
	"time"

	"voiced/telephony"
)

// Diversion sends a new call to the staff before the Handler. The zero Diversion does not.
type Diversion struct {
	// To is the number to ring, for as long as Ring.
	To   string
	Ring time.Duration
	// Final keeps the call from the Handler even if nobody answers.
	Final bool
}

// These stand for a stream in the URLs of a Diversion, which has none before it.
const (
	staffFirst = "first"
	staffOnly  = "only"
)

// divert decides who gets a call that was admitted.
func (s *server) divert(ctx context.Context, info telephony.Info) *decision {
	d, err := s.Divert(ctx, info)
	if err != nil {
		s.Logger.WarnContext(ctx, "call not put through to the staff", "line", kind, "call", info.ID, "error", err)
	}
	switch {
	case errors.Is(err, telephony.ErrLoop):
		return &decision{Busy: true}
	case err != nil:
		return &decision{Say: sayUnavailable}
	case d.To == "":
		return newStream(1)
	case d.Final:
		return &decision{Dial: d.To, Ring: d.Ring, Stream: staffOnly}
	}
	return &decision{Dial: d.To, Ring: d.Ring, Stream: staffFirst}
}
