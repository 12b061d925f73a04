package call

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dialog"
	"voiced/stt"
)

const (
	sttDelay = 100 * ms
	ttsDelay = 110 * ms
)

// fakeRecognizer finds the words in frames that sounds made, and reports them as Deepgram would.
type fakeRecognizer struct {
	sounds *sounds
	delay  time.Duration
	// endpoint, if set, is the silence after which it finalises unasked.
	endpoint time.Duration
	// flux, if set, makes it judge turns as Flux does: it ends one after so much silence.
	flux time.Duration

	mu       sync.Mutex
	down     bool
	mute     bool // of streams to come
	noFinals bool
	writes   int
	streams  []*fakeStream
}

func (r *fakeRecognizer) with(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *fakeRecognizer) Open(ctx context.Context, _ stt.Options) (stt.Stream, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down {
		return nil, errors.New("connection refused")
	}
	s := &fakeStream{fakeRecognizer: r, events: make(chan timedEvent, 1000), silent: r.mute}
	s.ctx, s.end = context.WithCancelCause(ctx)
	r.streams = append(r.streams, s)
	return s, nil
}

type fakeStream struct {
	*fakeRecognizer
	ctx    context.Context
	end    context.CancelCauseFunc
	events chan timedEvent

	silent                  bool
	pos, start, lastPartial time.Duration
	words                   []stt.Word
	lastID                  int
}

type timedEvent struct {
	stt.Event
	due time.Time
}

func (s *fakeStream) Send(mulaw []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes++
	for frame := range slices.Chunk(mulaw, audio.FrameBytes) {
		word := s.sounds.word(frame)
		if word.text != "" && word.id != s.lastID {
			s.words, s.lastID = append(s.words, stt.Word{Text: word.text, Start: s.pos}), word.id
		}
		s.pos += audio.FrameTime
		n := len(s.words)
		if word.text != "" && n > 0 {
			s.words[n-1].End = s.pos
		}
		switch {
		case n > 0 && s.flux > 0 && s.pos-s.words[n-1].End == 160*ms:
			s.report(stt.Partial)
			s.emit(stt.Event{Kind: stt.Eager, End: s.pos})
		case n > 0 && s.pos-s.words[n-1].End >= cmp.Or(s.flux, s.endpoint, 300*ms) && !s.noFinals:
			s.report(stt.Final)
			s.emit(stt.Event{Kind: stt.Pause, End: s.pos})
		case s.pos-s.lastPartial >= time.Second, s.flux > 0 && s.pos-s.lastPartial >= 240*ms:
			s.report(stt.Partial)
		}
	}
	return context.Cause(s.ctx)
}

func (s *fakeStream) Finalize() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.noFinals && (s.flux == 0 || len(s.words) == 0) {
		s.report(stt.Final)
	}
	return nil
}

func (s *fakeStream) report(kind stt.EventKind) {
	var texts []string
	for _, w := range s.words {
		texts = append(texts, w.Text)
	}
	s.emit(stt.Event{
		Kind: kind, Text: strings.Join(texts, " "), Start: s.start, End: s.pos, Words: slices.Clone(s.words),
		Unhurried: s.flux > 0 && kind == stt.Partial && len(texts) > 0,
	})
	if s.lastPartial = s.pos; kind == stt.Final {
		s.start, s.words = s.pos, nil
	}
}

func (s *fakeStream) emit(e stt.Event) {
	if !s.silent {
		s.events <- timedEvent{e, time.Now().Add(s.delay)}
	}
}

func (s *fakeStream) Recv() (stt.Event, error) {
	select {
	case e := <-s.events:
		if sleep(s.ctx, time.Until(e.due)) == nil {
			return e.Event, nil
		}
	case <-s.ctx.Done():
	}
	return stt.Event{}, context.Cause(s.ctx)
}

func (s *fakeStream) CloseSend() error {
	s.with(func() {
		if !s.silent {
			s.end(io.EOF)
		}
	})
	return nil
}

func (s *fakeStream) Close() error {
	s.end(nil)
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// fakeVoice takes ttsDelay over a phrase, unless it is one that is cached.
type fakeVoice struct {
	sounds *sounds
	warmed []string
	delay  time.Duration // in place of ttsDelay

	mu       sync.Mutex
	failures int // to come, each after half of a phrase
	hangs    bool
}

func (v *fakeVoice) Cached(text string) []byte {
	if text != "Okay." && text != textWait && !slices.Contains(v.warmed, text) {
		return nil
	}
	return v.sounds.make(text, -14, 240*ms)
}

func (v *fakeVoice) Say(ctx context.Context, p dialog.Phrase, emit func([]byte)) error {
	if cached := v.Cached(p.Text); cached != nil {
		emit(cached)
		return nil
	}
	v.mu.Lock()
	fails, delay := v.failures > 0, cmp.Or(v.delay, ttsDelay)
	if v.failures--; v.hangs {
		delay = time.Hour
	}
	v.mu.Unlock()
	if err := sleep(ctx, delay); err != nil {
		return err
	}
	mulaw := v.sounds.make(p.Text, -14, 240*ms)
	half := len(mulaw) / audio.FrameBytes / 2 * audio.FrameBytes
	if emit(mulaw[:half]); fails {
		return errors.New("the connection was lost")
	}
	emit(mulaw[half:])
	return nil
}
