package deepgram

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
	"voiced/internal/speechws"
	"voiced/stt"
)

const (
	// keepAliveEvery is well inside the 10 s after which an idle stream is closed.
	keepAliveEvery = 3 * time.Second
	maxFrame       = 250 * time.Millisecond
	// closeTimeout is the longest wait for each message after CloseStream.
	closeTimeout = time.Minute
)

type stream struct {
	ctx     context.Context
	cancel  context.CancelFunc
	conn    *websocket.Conn
	stopped chan struct{}
	ended   atomic.Bool // CloseStream was sent

	// Recv's own.
	queued    []stt.Event
	summedUp  bool // Metadata came after CloseStream, so no result is missing
	writeMu   sync.Mutex
	lastWrite time.Time
	sent      time.Duration // of the caller's audio
	padded    atomic.Bool   // a frame of our own came before it
}

func newStream(ctx context.Context, conn *websocket.Conn) *stream {
	s := &stream{conn: conn, stopped: make(chan struct{}), lastWrite: time.Now()}
	s.ctx, s.cancel = context.WithCancel(ctx)
	context.AfterFunc(s.ctx, func() { _ = conn.Close() })
	go s.keepAlive()
	return s
}

func (s *stream) keepAlive() {
	defer close(s.stopped)
	ticker := time.NewTicker(keepAliveEvery / 2)
	defer ticker.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
			s.nudge()
		}
	}
}

// nudge ignores a failed write, since Recv reports the broken socket.
func (s *stream) nudge() {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	switch {
	case s.ended.Load() || time.Since(s.lastWrite) < keepAliveEvery:
	case s.sent == 0 && !s.padded.Load():
		// KeepAlive holds open only a stream that has had some audio.
		s.padded.Store(true)
		_ = s.write(websocket.BinaryMessage, bytes.Repeat([]byte{audio.Silence}, audio.FrameBytes))
	default:
		_ = s.write(websocket.TextMessage, []byte(`{"type":"KeepAlive"}`))
	}
}

func (s *stream) write(kind int, data []byte) error {
	s.lastWrite = time.Now()
	_ = s.conn.SetWriteDeadline(s.lastWrite.Add(speechws.WriteTimeout))
	if err := s.conn.WriteMessage(kind, data); err != nil {
		return s.failure(err)
	}
	return nil
}

func (s *stream) failure(err error) error {
	if s.ctx.Err() != nil {
		err = s.ctx.Err()
	}
	return fmt.Errorf("speech recognition: %w", err)
}

// Send never writes an empty frame, which would close the stream.
func (s *stream) Send(mulaw []byte) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	s.sent += audio.Duration(len(mulaw))
	for frame := range slices.Chunk(mulaw, audio.Bytes(maxFrame)) {
		if err := s.write(websocket.BinaryMessage, frame); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) Finalize() error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	return s.write(websocket.TextMessage, []byte(`{"type":"Finalize"}`))
}

func (s *stream) CloseSend() error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	s.ended.Store(true)
	_ = s.conn.NetConn().SetReadDeadline(time.Now().Add(closeTimeout))
	return s.write(websocket.TextMessage, []byte(`{"type":"CloseStream"}`))
}

func (s *stream) Recv() (stt.Event, error) {
	for len(s.queued) == 0 {
		if s.ended.Load() {
			_ = s.conn.SetReadDeadline(time.Now().Add(closeTimeout))
		}
		kind, data, err := s.conn.ReadMessage()
		if err != nil {
			return stt.Event{}, s.closure(err)
		}
		if kind != websocket.TextMessage {
			continue
		}
		var padding time.Duration
		if s.padded.Load() {
			padding = audio.FrameTime
		}
		name, events, err := decode(data, padding)
		if err != nil {
			return stt.Event{}, s.failure(err)
		}
		s.queued = events
		s.summedUp = name == "Metadata" && s.ended.Load()
	}
	event := s.queued[0]
	s.queued = s.queued[1:]
	return event, nil
}

func (s *stream) closure(err error) error {
	var closed *websocket.CloseError
	if !errors.As(err, &closed) {
		return s.failure(err)
	}
	dropped := closed.Code == websocket.CloseAbnormalClosure || closed.Code == websocket.CloseNoStatusReceived
	if s.ended.Load() && (closed.Code == websocket.CloseNormalClosure || dropped && s.summedUp) {
		return io.EOF
	}
	return s.failure(fmt.Errorf("the service closed the stream (%d %s)", closed.Code, closed.Text))
}

func (s *stream) Close() error {
	s.cancel()
	_ = s.conn.Close()
	<-s.stopped
	return nil
}
