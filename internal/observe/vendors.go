package observe

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"voiced/internal/failover"
	"voiced/stt"
	"voiced/tts"
)

// The services whose requests are counted.
const (
	STT         = "stt"
	TTS         = "tts"
	STTFallback = "stt_fallback"
	TTSFallback = "tts_fallback"
	LLM         = "llm"
)

var services = []string{STT, TTS, STTFallback, TTSFallback, LLM}

// Request counts a request to a service.
func (m *Metrics) Request(service string, failed bool) {
	m.vendorRequests.WithLabelValues(service).Inc()
	if failed {
		m.vendorErrors.WithLabelValues(service).Inc()
	}
}

// atFault tells a service's failure from a caller's hanging up or interrupting.
func atFault(ctx context.Context, err error) bool {
	return err != nil && !errors.Is(err, io.EOF) && (ctx.Err() == nil || errors.Is(context.Cause(ctx), failover.ErrMute))
}

// Recognizer counts r's streams, and those that fail or go mute.
func (m *Metrics) Recognizer(service string, r stt.Recognizer) stt.Recognizer {
	return recognizer{r, m, service}
}

type recognizer struct {
	stt.Recognizer
	metrics *Metrics
	service string
}

func (r recognizer) Open(ctx context.Context, opts stt.Options) (stt.Stream, error) {
	opened, err := r.Recognizer.Open(ctx, opts)
	if r.metrics.Request(r.service, atFault(ctx, err)); err != nil {
		return nil, err
	}
	return &stream{Stream: opened, ctx: ctx, failed: r.metrics.vendorErrors.WithLabelValues(r.service).Inc}, nil
}

type stream struct {
	stt.Stream
	ctx    context.Context
	failed func()
	// over is set once the stream's end has been judged.
	over atomic.Bool
}

func (s *stream) judge(err error) error {
	if err != nil && !s.over.Swap(true) && atFault(s.ctx, err) {
		s.failed()
	}
	return err
}

func (s *stream) Send(audio []byte) error { return s.judge(s.Stream.Send(audio)) }

func (s *stream) Recv() (stt.Event, error) {
	event, err := s.Stream.Recv()
	return event, s.judge(err)
}

func (s *stream) Close() error {
	_ = s.judge(s.ctx.Err()) // it may have been given up as mute
	s.over.Store(true)
	return s.Stream.Close()
}

// Synthesizer counts s's phrases, and those that fail.
func (m *Metrics) Synthesizer(service string, s tts.Synthesizer) tts.Synthesizer {
	return synthesizer{s, m, service}
}

type synthesizer struct {
	tts.Synthesizer
	metrics *Metrics
	service string
}

func (s synthesizer) Synthesize(ctx context.Context, w io.Writer, req tts.Request) error {
	err := s.Synthesizer.Synthesize(ctx, w, req)
	s.metrics.Request(s.service, atFault(ctx, err))
	return err
}
