// Package stafftrial rings a staff number through the branch's Twilio account,
// to learn whether a transfer would reach a person. A trial is stored, so one
// process may start it, a node catch it coming back, and a third read the result.
package stafftrial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/sms"
	"voiced/internal/store"
	"voiced/internal/twilioapi"
)

const (
	// ring outlasts the delay of a phone that forwards when nobody answers.
	ring           = 40 * time.Second
	requestTimeout = 8 * time.Second
	greeting       = `<Response><Say>This is a test of the restaurant's staff line. It works, and you can hang up.</Say></Response>`
)

// ErrCannotTry starts an error that says why no call can be placed.
var ErrCannotTry = errors.New("the staff number cannot be tried")

// Trials starts and follows trials.
type Trials struct {
	Store     *store.Store
	Receivers sms.Opener
}

// account returns the branch's Twilio account.
func (t Trials) account(ctx context.Context, branchID string) (*sms.Receiver, error) {
	stored, err := t.Store.Texter(ctx, branchID)
	if errors.Is(err, store.ErrNoReceiver) {
		return nil, fmt.Errorf("%w: the branch has no Twilio account to call from. Add a receiver of kind sms, "+
			"or call the number yourself: if the agent answers, it forwards", ErrCannotTry)
	} else if err != nil {
		return nil, err
	}
	texter, err := sms.Open(t.Receivers, stored)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCannotTry, err)
	}
	return texter, nil
}

// Start rings a number, written as people do, or with none the branch's staff number.
func (t Trials) Start(ctx context.Context, branchID, given, actor string) (trial store.StaffTrial, err error) {
	b, err := t.Store.Branch(ctx, branchID)
	if err != nil {
		return trial, err
	}
	country, err := t.Store.Country(ctx, branchID)
	if err != nil {
		return trial, err
	}
	given = cmp.Or(strings.TrimSpace(given), b.StaffNumber)
	number, whole := branch.E164(given, country)
	switch {
	case given == "":
		return trial, fmt.Errorf("%w: the branch has none", ErrCannotTry)
	case branch.IsExtension(given):
		return trial, fmt.Errorf("%w: only your PBX can dial an extension, so call the agent and ask for a person", ErrCannotTry)
	case !whole:
		return trial, fmt.Errorf("%w: give a whole phone number, such as +1 312 555 0100", ErrCannotTry)
	}
	if _, err := t.Store.BranchByNumber(ctx, number); err == nil {
		return trial, fmt.Errorf("%w: it is one that the agent answers", ErrCannotTry)
	} else if !errors.Is(err, branch.ErrUnknown) {
		return trial, err
	}
	texter, err := t.account(ctx, branchID)
	if err != nil {
		return trial, err
	}
	caller := texter.Sender
	if twilioapi.IsService(caller) {
		if len(b.Numbers) == 0 {
			return trial, fmt.Errorf("%w: the branch has no Twilio number to call from", ErrCannotTry)
		}
		caller = b.Numbers[0]
	}
	if trial, err = t.Store.BeginTrial(ctx, store.StaffTrial{Branch: branchID, Number: number, Caller: caller, StartedAt: time.Now()}, actor); err != nil {
		return trial, err
	}
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	call, err := texter.Account.Dial(limited, caller, number, greeting, ring)
	if trial.CarrierID = call.SID; err != nil {
		trial.Outcome, trial.Detail = store.TrialFailed, err.Error()
	}
	return t.save(context.WithoutCancel(ctx), trial)
}

// Latest returns how a branch's last trial stands, asking Twilio if it was still ringing.
func (t Trials) Latest(ctx context.Context, branchID string) (store.StaffTrial, error) {
	trial, err := t.Store.LatestTrial(ctx, branchID)
	if err != nil || trial.Outcome != store.TrialRinging {
		return trial, err
	}
	var call twilioapi.Call
	if texter, err := t.account(ctx, branchID); err == nil && trial.CarrierID != "" {
		limited, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		call, _ = texter.Account.Call(limited, trial.CarrierID) // a failure tells nothing, and the trial runs out
	}
	switch {
	case strings.HasPrefix(call.AnsweredBy, "machine"), call.AnsweredBy == "fax":
		trial.Outcome, trial.Detail = store.TrialUnanswered, "voicemail or a machine picked up"
	case call.Status == "completed":
		trial.Outcome = store.TrialAnswered
	case call.Status == "busy":
		trial.Outcome, trial.Detail = store.TrialUnanswered, "it was busy"
	case call.Status == "no-answer":
		trial.Outcome, trial.Detail = store.TrialUnanswered, "it rang out"
	case call.Status == "failed", call.Status == "canceled":
		trial.Outcome, trial.Detail = store.TrialFailed, "the call did not connect, so the number may not exist"
	case time.Since(trial.StartedAt) > store.TrialLife:
		trial.Outcome, trial.Detail = store.TrialFailed, "Twilio did not say how the call ended"
	default:
		return trial, nil
	}
	return t.save(ctx, trial)
}

// save returns the trial as it is stored: a node may have caught it meanwhile.
func (t Trials) save(ctx context.Context, trial store.StaffTrial) (store.StaffTrial, error) {
	if err := t.Store.SaveTrial(ctx, trial); err != nil {
		return trial, err
	}
	return t.Store.LatestTrial(ctx, trial.Branch)
}

// Advice tells an owner how a trial stands, and what to do about it.
func Advice(trial store.StaffTrial) string {
	switch trial.Outcome {
	case store.TrialRinging:
		return fmt.Sprintf("Ringing %s from %s. Answer it to hear a short message.", trial.Number, trial.Caller)
	case store.TrialAnswered:
		return trial.Number + " was answered, so callers can be put through to it."
	case store.TrialUnanswered:
		return fmt.Sprintf("Nobody answered %s: %s. It did not come back to the agent. Try again with someone by the phone.", trial.Number, trial.Detail)
	case store.TrialForwarded:
		return trial.Number + " forwards to the agent, so it cannot be the staff number. " +
			"Use a mobile or a second line, or turn its forwarding off and try again."
	}
	return fmt.Sprintf("%s could not be tried: %s.", trial.Number, trial.Detail)
}
