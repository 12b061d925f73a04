package failover

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"voiced/internal/audio"
	"voiced/stt"
)

// ErrMute is the cause to end a stream's context with if it has stopped answering.
var ErrMute = errors.New("the service does not answer")

// Recognizer opens each stream on the service that works. A stream that fails is
// not replaced: whoever has its unheard audio opens another.
type Recognizer struct {
	*breaker
	services [2]stt.Recognizer
}

// NewRecognizer returns a pair that must be closed.
func NewRecognizer(main, fallback stt.Recognizer, log *slog.Logger) *Recognizer {
	probe := func(ctx context.Context) error {
		_, err := stt.Transcribe(ctx, main, bytes.Repeat([]byte{audio.Silence}, audio.Rate/2), nil)
		return err
	}
	return &Recognizer{newBreaker(log.With("service", "recogniser"), probe), [2]stt.Recognizer{main, fallback}}
}

// Open implements [stt.Recognizer].
func (r *Recognizer) Open(ctx context.Context, opts stt.Options) (stt.Stream, error) {
	var failures error
	for _, service := range r.order() {
		s, err := r.open(ctx, service, opts)
		if err == nil {
			return s, nil
		}
		if failures = errors.Join(failures, err); ctx.Err() != nil {
			break
		}
	}
	return nil, failures
}

func (r *Recognizer) open(ctx context.Context, service int, opts stt.Options) (_ *stream, err error) {
	s := &stream{breaker: r.breaker, service: service}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	if service == first {
		defer time.AfterFunc(patience, func() { s.cancel(ErrMute) }).Stop()
	}
	if s.Stream, err = r.services[service].Open(s.ctx, opts); err != nil {
		err = s.judge(err)
		s.cancel(nil)
		return nil, err
	}
	return s, nil
}

// stream tells the breaker how it ended.
type stream struct {
	stt.Stream
	breaker *breaker
	service int
	ctx     context.Context
	cancel  context.CancelCauseFunc
	report  sync.Once
}

// judge passes an error on, and reports it unless it was of our own making.
func (s *stream) judge(err error) error {
	switch cause := context.Cause(s.ctx); {
	case err == nil, cause == nil && errors.Is(err, io.EOF):
	case cause == nil:
		s.report.Do(func() { s.breaker.failed(s.service, err) })
	case errors.Is(cause, ErrMute):
		s.report.Do(func() { s.breaker.failed(s.service, cause) })
		return cause
	}
	return err
}

func (s *stream) Send(mulaw []byte) error { return s.judge(s.Stream.Send(mulaw)) }
func (s *stream) Finalize() error         { return s.judge(s.Stream.Finalize()) }

func (s *stream) Recv() (stt.Event, error) {
	event, err := s.Stream.Recv()
	return event, s.judge(err)
}

func (s *stream) Close() error {
	s.cancel(nil)
	_ = s.judge(s.ctx.Err()) // it may have been found mute while nothing was reading it
	return s.Stream.Close()
}
