// Package sms texts callers about their orders, and managers about what nobody
// has seen to. Each text is a row that store.Tx.QueueSMS commits with its cause.
// Twilio has no idempotency key, so one that may have gone is never sent again.
package sms

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// Opener reads a receiver's sealed settings, as courier.Service does.
type Opener interface {
	Open(store.Receiver) (delivery.Receiver, error)
}

// Service works a store's texts. It is safe for concurrent use, on any number of nodes.
type Service struct {
	Store     *store.Store
	Receivers Opener
	// PublicURL is where Twilio reaches this server. Without it no status is called back.
	PublicURL string
	Now       func() time.Time
	Log       *slog.Logger
}

// Handlers are those of the service's timers.
func (s *Service) Handlers() map[store.TimerKind]store.Handler {
	return map[store.TimerKind]store.Handler{store.TimerSMS: s.send, store.TimerNews: s.news, store.TimerAlert: s.alert}
}

// Open returns the account in a stored receiver of Kind.
func Open(receivers Opener, r store.Receiver) (*Receiver, error) {
	opened, err := receivers.Open(r)
	if err != nil {
		return nil, err
	}
	texter, ok := opened.(*Receiver)
	if !ok {
		return nil, errors.New("the receiver does not send texts")
	}
	return texter, nil
}

// public is nil if there is no public URL. The server does not start with a bad one.
func (s *Service) public() *url.URL {
	if u, err := url.Parse(strings.TrimRight(s.PublicURL, "/")); err == nil && u.Host != "" {
		return u
	}
	return nil
}

// transactionTimeout frees a worker from a database that has gone silent.
const transactionTimeout = 5 * time.Second

func (s *Service) transact(ctx context.Context, work func(context.Context, *store.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return s.Store.Transact(ctx, func(tx *store.Tx) error { return work(ctx, tx) })
}
