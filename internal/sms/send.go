package sms

import (
	"context"
	"errors"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/twilioapi"
)

const (
	// attemptTimeout bounds a request. One that has not reported slack later is unknown.
	attemptTimeout = 10 * time.Second
	slack          = 2 * time.Second
	maxBackoff     = 30 * time.Second
	// A payment link is asked about from askAfter to askUntil, since its callback may be lost.
	askAfter = 20 * time.Second
	askUntil = 30 * time.Minute
)

// send does what is due for one text.
func (s *Service) send(ctx context.Context, timer store.Timer) (time.Time, error) {
	m, err := s.Store.SMS(ctx, timer.Part)
	if errors.Is(err, store.ErrNoSMS) {
		return time.Time{}, nil
	} else if err != nil {
		return time.Time{}, err
	}
	switch {
	case s.Now().Before(next(m)):
	case m.State == store.SMSQueued:
		m, err = s.attempt(ctx, m)
	case m.State == store.SMSSending:
		m, err = s.change(ctx, m, func(_ context.Context, _ *store.Tx, m *store.QueuedSMS) error {
			if m.State == store.SMSSending && !s.Now().Before(m.Due) {
				m.State, m.Detail = store.SMSUnknown, "the server stopped before it had an answer"
			}
			return nil
		})
	case !next(m).IsZero():
		m, err = s.ask(ctx, m)
	}
	return next(m), err
}

// next is when a text has to be looked at again: zero for never.
func next(m store.QueuedSMS) time.Time {
	followed := m.State == store.SMSSent && m.Purpose == store.SMSPaymentLink && m.Due.Before(m.QueuedAt.Add(askUntil))
	if m.State == store.SMSQueued || m.State == store.SMSSending || followed {
		return m.Due
	}
	return time.Time{}
}

// attempt commits that a text is being sent, and only then sends it.
func (s *Service) attempt(ctx context.Context, m store.QueuedSMS) (store.QueuedSMS, error) {
	country, err := s.Store.Country(ctx, m.Branch)
	if err != nil {
		return m, err
	}
	stored, err := s.Store.Texter(ctx, m.Branch)
	if err != nil && !errors.Is(err, store.ErrNoReceiver) {
		return m, err
	}
	texter, unopened := Open(s.Receivers, stored)
	to, whole := branch.E164(m.To, country)
	mine := false
	m, err = s.change(ctx, m, func(ctx context.Context, tx *store.Tx, m *store.QueuedSMS) error {
		now := s.Now()
		if m.State != store.SMSQueued || now.Before(m.Due) {
			return nil
		}
		out, err := tx.OptedOut(ctx, m.Branch, to)
		if err != nil {
			return err
		}
		stale, err := outOfDate(ctx, tx, *m)
		switch m.Attempts++; {
		case stale:
			m.State = store.SMSDropped
		case stored.ID == "":
			m.State, m.Detail = store.SMSFailed, "the branch has no receiver that sends texts"
		case !whole || m.Body == "":
			m.State, m.Detail = store.SMSFailed, "there is no whole phone number to send it to"
		case out:
			m.State, m.Detail = store.SMSFailed, "they have opted out of texts"
		case !now.Before(m.Expires):
			m.State, m.Detail = store.SMSFailed, "it could not be sent in time"
		case unopened != nil: // another node may have the key
			retry(m, now, unopened.Error())
		default:
			m.State, m.Due, m.ReceiverID, mine = store.SMSSending, now.Add(attemptTimeout+slack), stored.ID, true
		}
		return err
	})
	if err != nil || !mine {
		return m, err
	}

	text := twilioapi.Text{From: texter.Sender, To: to, Body: clip(m.Body, twilioapi.MaxBody), Life: m.Expires.Sub(s.Now())}
	if public := s.public(); public != nil {
		text.Callback = public.String() + statusPath + m.ID + retries
	}
	// A node that was paused past its time sends nothing.
	limited, cancel := context.WithTimeout(ctx, m.Due.Sub(s.Now())-slack)
	defer cancel()
	sent, err := texter.Account.Send(limited, text)
	fault, _ := errors.AsType[*twilioapi.Error](err)
	return s.change(ctx, m, func(ctx context.Context, tx *store.Tx, m *store.QueuedSMS) error {
		switch {
		case fault == nil:
			m.Due = s.Now().Add(askAfter)
			return report(ctx, tx, m, to, sent)
		case m.State != store.SMSSending: // its callback came first
		case fault.Unknown:
			m.State, m.Detail = store.SMSUnknown, fault.Error()
		case fault.Passing:
			retry(m, s.Now(), fault.Error())
		default:
			m.State, m.Detail = store.SMSFailed, fault.Error()
			return noteOptOut(ctx, tx, m.Branch, to, fault.Code)
		}
		return nil
	})
}

// maxAttempts gives up after about three minutes.
const maxAttempts = 10

// retry is only for a text that certainly was not sent.
func retry(m *store.QueuedSMS, now time.Time, why string) {
	m.State, m.Due, m.Detail = store.SMSQueued, now.Add(min(time.Second<<(m.Attempts-1), maxBackoff)), why
	if m.Attempts >= maxAttempts || !m.Due.Before(m.Expires) {
		m.State = store.SMSFailed
	}
}

// ask fetches a text's status, less often as it gets older.
func (s *Service) ask(ctx context.Context, m store.QueuedSMS) (store.QueuedSMS, error) {
	stored, err := s.Store.Receiver(ctx, m.ReceiverID)
	if err != nil {
		return m, err
	}
	var status twilioapi.Message
	if texter, err := Open(s.Receivers, stored); err == nil {
		limited, cancel := context.WithTimeout(ctx, attemptTimeout)
		defer cancel()
		status, _ = texter.Account.Message(limited, m.CarrierID) // a failure tells nothing, and it is asked again
	}
	return s.change(ctx, m, func(ctx context.Context, tx *store.Tx, m *store.QueuedSMS) error {
		now := s.Now()
		m.Due = now.Add(max(askAfter, now.Sub(m.QueuedAt)/2))
		return report(ctx, tx, m, "", status)
	})
}
