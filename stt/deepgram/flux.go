package deepgram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
	"voiced/internal/speechws"
	"voiced/stt"
)

const (
	// Flux reports on every 250 ms of audio. It is mute once fluxMute of audio has waited that long for a word.
	fluxMute = 2 * time.Second
	// fluxLag is how long a word may have been under way while reports were still empty.
	fluxLag = 600 * time.Millisecond
)

var errFluxMute = errors.New("the service has stopped reporting")

// fluxStream speaks /v2/listen, which has no KeepAlive or Finalize: either would end the stream.
type fluxStream struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	conn    *websocket.Conn
	stopped chan struct{}
	writeMu sync.Mutex

	// Recv's own.
	queued []stt.Event
	guess  stt.Event     // the words of the open turn
	from   time.Duration // no word of it began earlier

	mu              sync.Mutex
	sent, flushAt   time.Duration
	unanswered      time.Duration // audio sent since the last message
	unansweredSince time.Time
	ended           bool // CloseStream was sent
}

func newFluxStream(ctx context.Context, conn *websocket.Conn) *fluxStream {
	s := &fluxStream{conn: conn, stopped: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	context.AfterFunc(s.ctx, func() { _ = conn.Close() })
	go s.watch()
	return s
}

// watch pings a stream that has no audio, and ends one that has gone mute.
func (s *fluxStream) watch() {
	defer close(s.stopped)
	ticker := time.NewTicker(fluxMute / 4)
	defer ticker.Stop()
	var sentBefore time.Duration
	for activeAt := time.Now(); ; {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
		}
		s.mu.Lock()
		sent, mute := s.sent, !s.ended && s.unanswered >= fluxMute && time.Since(s.unansweredSince) >= fluxMute
		s.mu.Unlock()
		switch {
		case mute:
			s.cancel(errFluxMute)
		case sent != sentBefore:
			sentBefore, activeAt = sent, time.Now()
		case time.Since(activeAt) >= keepAliveEvery:
			activeAt = time.Now()
			_ = s.conn.WriteControl(websocket.PingMessage, nil, activeAt.Add(speechws.WriteTimeout)) // Recv reports a broken socket
		}
	}
}

func (s *fluxStream) write(kind int, data []byte) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(speechws.WriteTimeout))
	if err := s.conn.WriteMessage(kind, data); err != nil {
		return s.failure(err)
	}
	return nil
}

func (s *fluxStream) failure(err error) error {
	if s.ctx.Err() != nil {
		err = context.Cause(s.ctx)
	}
	return fmt.Errorf("speech recognition: %w", err)
}

func (s *fluxStream) Send(mulaw []byte) error {
	s.mu.Lock()
	if s.unanswered == 0 {
		s.unansweredSince = time.Now()
	}
	s.sent += audio.Duration(len(mulaw))
	s.unanswered += audio.Duration(len(mulaw))
	s.mu.Unlock()
	for frame := range slices.Chunk(mulaw, audio.Bytes(maxFrame)) {
		if err := s.write(websocket.BinaryMessage, frame); err != nil {
			return err
		}
	}
	return nil
}

// Finalize is answered at once only for audio with no words. Flux says when words are final.
func (s *fluxStream) Finalize() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flushAt = s.sent
	return nil
}

func (s *fluxStream) CloseSend() error {
	s.mu.Lock()
	s.ended = true
	s.mu.Unlock()
	_ = s.conn.NetConn().SetReadDeadline(time.Now().Add(closeTimeout))
	return s.write(websocket.TextMessage, []byte(`{"type":"CloseStream"}`))
}

func (s *fluxStream) Recv() (stt.Event, error) {
	for len(s.queued) == 0 {
		kind, data, err := s.conn.ReadMessage()
		s.mu.Lock()
		ended := s.ended
		s.unanswered = 0
		s.mu.Unlock()
		switch {
		case ended && websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseNoStatusReceived):
			last := s.guess // the audio may end before the turn does
			if s.guess = (stt.Event{}); last.Text == "" {
				return stt.Event{}, io.EOF
			}
			last.Kind, last.Unhurried = stt.Final, false
			return last, nil
		case err == nil && kind == websocket.TextMessage:
			s.queued, err = s.decode(data)
		}
		if err != nil {
			return stt.Event{}, s.failure(err)
		}
		if ended {
			_ = s.conn.SetReadDeadline(time.Now().Add(closeTimeout))
		}
	}
	event := s.queued[0]
	s.queued = s.queued[1:]
	return event, nil
}

type fluxMessage struct {
	Type        string  `json:"type"`
	Event       string  `json:"event"`
	WindowStart float64 `json:"audio_window_start"`
	WindowEnd   float64 `json:"audio_window_end"`
	Transcript  string  `json:"transcript"`
	Words       []struct {
		Word  string  `json:"word"`
		Start float64 `json:"start"`
		End   float64 `json:"end"`
	} `json:"words"`
	Description string `json:"description"`
}

func (s *fluxStream) decode(data []byte) ([]stt.Event, error) {
	var m fluxMessage
	switch err := json.Unmarshal(data, &m); {
	case err != nil:
		return nil, errMalformed
	case m.Type == "Error":
		return nil, errors.New("the service failed: " + m.Description)
	case m.Type != "TurnInfo":
		return nil, nil
	}
	e := stt.Event{Kind: stt.Partial, Text: strings.TrimSpace(m.Transcript), End: duration(m.WindowEnd)}
	e.Start = min(max(duration(m.WindowStart), s.from), e.End)
	for _, w := range m.Words {
		if w.End == 0 { // their times are optional
			e.Words = nil
			break
		}
		e.Words = append(e.Words, stt.Word{Text: w.Word, Start: duration(w.Start), End: duration(w.End)})
	}
	if m.Event == "EndOfTurn" {
		e.Kind, s.guess, s.from = stt.Final, stt.Event{}, e.End
		return []stt.Event{e, {Kind: stt.Pause, End: e.End}}, nil
	}
	if e.Unhurried = e.Text != ""; !e.Unhurried {
		s.from = max(s.from, e.End-fluxLag)
		if s.flushed(e.End) {
			e.Kind = stt.Final
		}
	}
	if s.guess = e; m.Event == "EagerEndOfTurn" {
		return []stt.Event{e, {Kind: stt.Eager, End: e.End}}, nil
	}
	return []stt.Event{e}, nil
}

// flushed reports, once, that a report reaches the last Finalize.
func (s *fluxStream) flushed(through time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flushAt == 0 || through < s.flushAt {
		return false
	}
	s.flushAt = 0
	return true
}

func (s *fluxStream) Close() error {
	s.cancel(nil)
	_ = s.conn.Close()
	<-s.stopped
	return nil
}
