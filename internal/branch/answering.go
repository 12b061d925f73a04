package branch

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Answering says when the agent takes a call. The zero value is always.
type Answering struct {
	Mode AnswerMode `json:"mode,omitempty"`
	// RingSeconds is how long the staff number rings in AnswerMissed. Zero is the default: see Ring.
	RingSeconds int `json:"ring_seconds,omitempty"`
	// NeedsKitchen sends new calls to the staff while the branch is open and no screen or receiver is alive.
	NeedsKitchen bool `json:"needs_kitchen,omitempty"`
}

// AnswerMode says who gets a call first. Empty is AnswerAlways.
type AnswerMode string

// The modes.
const (
	AnswerAlways AnswerMode = "always"
	// AnswerMissed rings the staff number, and takes the calls that nobody there does.
	AnswerMissed AnswerMode = "missed"
	// AnswerNever puts every call through to the staff number.
	AnswerNever AnswerMode = "never"
)

const (
	defaultRingSeconds = 15
	minRingSeconds     = 5 // Twilio's least
	maxRingSeconds     = 60
)

// Ring is how long the staff number rings before the agent answers.
func (a Answering) Ring() time.Duration {
	return time.Duration(cmp.Or(a.RingSeconds, defaultRingSeconds)) * time.Second
}

// Diverts reports whether a new call may go to the staff before the agent.
func (a Answering) Diverts() bool {
	return a.Mode == AnswerMissed || a.Mode == AnswerNever || a.NeedsKitchen
}

func (a Answering) validate(b Branch) error {
	switch {
	case a.Mode != "" && a.Mode != AnswerAlways && a.Mode != AnswerMissed && a.Mode != AnswerNever:
		return fmt.Errorf("%.40q is not a way of answering: use always, missed or never", a.Mode)
	case a.RingSeconds != 0 && (a.RingSeconds < minRingSeconds || a.RingSeconds > maxRingSeconds):
		return fmt.Errorf("ringing the staff for %d seconds is outside %d to %d", a.RingSeconds, minRingSeconds, maxRingSeconds)
	case a.Diverts() && b.StaffNumber == "":
		return errors.New("calls cannot go to the staff without a staff number: set one, or have the agent always answer")
	}
	return nil
}
