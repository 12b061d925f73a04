package cartesia

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
	"voiced/internal/speechws"
)

const (
	// muteAfter is how long a context may go without a message.
	muteAfter = 10 * time.Second
	// expiry is how long after its last audio the service forgets a context.
	expiry    = time.Second
	maxPhrase = 2 * time.Minute
)

var (
	errLost    = errors.New("the connection was lost")
	errMute    = fmt.Errorf("the service sent nothing for %v", muteAfter)
	errTooLong = fmt.Errorf("the service sent over %v of audio for one phrase", maxPhrase)
)

// socket carries many contexts. Its reader never waits for their callers.
type socket struct {
	conn     *websocket.Conn
	endpoint speechws.Endpoint
	writeMu  sync.Mutex

	mu       sync.Mutex
	jobs     map[string]*job
	lastRead time.Time
	// ignored is when a request was made that its caller gave up on, if nothing has been read since.
	ignored time.Time
	err     error
}

// job is one context. The socket's mutex guards it.
type job struct {
	id, text string
	began    time.Time
	news     chan struct{}
	release  func(error)
	unread   []byte
	size     int
	done     bool
	err      error
	// expire is set once the caller has gone. The service may still be at work
	// on the context, so its slot is held until that ends or falls quiet.
	expire *time.Timer
}

func newSocket(conn *websocket.Conn, endpoint speechws.Endpoint) *socket {
	return &socket{conn: conn, endpoint: endpoint, jobs: map[string]*job{}}
}

// alive also finds out a mute socket whose callers never waited the whole of muteAfter.
func (s *socket) alive() bool {
	s.mu.Lock()
	failed, mute := s.err != nil, s.ignored.After(s.lastRead) && time.Since(s.ignored) >= muteAfter && len(s.jobs) == 0
	s.mu.Unlock()
	if mute {
		s.fail(errMute)
	}
	return !failed && !mute
}

// synthesize runs one context, and calls release once the service is done with it.
func (s *socket) synthesize(ctx context.Context, w io.Writer, req request, release func(error)) (wrote bool, err error) {
	j := &job{id: req.ContextID, text: req.Transcript, began: time.Now(), news: make(chan struct{}, 1), release: release}
	s.mu.Lock()
	s.jobs[j.id] = j
	if s.err != nil {
		s.finish(j, s.err)
	}
	s.mu.Unlock()
	defer s.abandon(j)
	s.write(req)

	mute := time.NewTimer(muteAfter)
	defer mute.Stop()
	for {
		select {
		case <-ctx.Done():
		case <-mute.C:
			s.failIfMute()
			return wrote, errMute
		case <-j.news:
			mute.Reset(muteAfter)
		}
		if ctx.Err() != nil {
			return wrote, ctx.Err()
		}
		s.mu.Lock()
		chunk, done, err := j.unread, j.done, j.err
		j.unread = nil
		s.mu.Unlock()
		if len(chunk) > 0 {
			wrote = true
			if _, err := w.Write(chunk); err != nil {
				return wrote, err
			}
		}
		if done {
			return wrote, err
		}
	}
}

func (s *socket) write(message any) {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(speechws.WriteTimeout))
	if err := s.conn.WriteJSON(message); err != nil {
		s.fail(fmt.Errorf("%w: %w", errLost, err))
	}
}

// abandon cancels a context that has not finished.
func (s *socket) abandon(j *job) {
	s.mu.Lock()
	done := j.done
	if !done {
		if time.Since(j.began) >= expiry && !s.ignored.After(s.lastRead) {
			s.ignored = j.began
		}
		j.unread = nil
		j.expire = time.AfterFunc(expiry, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.finish(j, nil)
		})
	}
	s.mu.Unlock()
	if !done {
		s.write(cancelRequest{ContextID: j.id, Cancel: true})
	}
}

// finish needs the mutex.
func (s *socket) finish(j *job, err error) {
	if j.done {
		return
	}
	j.done, j.err = true, err
	if j.expire != nil {
		j.expire.Stop()
	}
	delete(s.jobs, j.id)
	j.release(err)
	j.wake()
}

func (j *job) wake() {
	select {
	case j.news <- struct{}{}:
	default:
	}
}

func (s *socket) failIfMute() {
	s.mu.Lock()
	mute := time.Since(s.lastRead) >= muteAfter
	s.mu.Unlock()
	if mute {
		s.fail(errMute)
	}
}

func (s *socket) fail(err error) {
	s.mu.Lock()
	if s.err == nil {
		s.err = err
	}
	for _, j := range s.jobs {
		s.finish(j, s.err)
	}
	s.mu.Unlock()
	_ = s.conn.Close()
}

// read runs until the socket fails or ctx ends.
func (s *socket) read(ctx context.Context) {
	defer context.AfterFunc(ctx, func() { s.fail(errClosed) })()
	var data bytes.Buffer // Audio is most of what a node allocates, and each collection delays turns.
	for {
		data.Reset()
		_, message, err := s.conn.NextReader()
		if err == nil {
			_, err = data.ReadFrom(message)
		}
		if err != nil {
			s.fail(fmt.Errorf("%w: %w", errLost, err))
			return
		}
		var r response
		if json.Unmarshal(data.Bytes(), &r) != nil {
			s.fail(errors.New("the service sent a message that is not of Cartesia's protocol"))
			return
		}
		if r.Type == "error" && r.ContextID == "" {
			s.fail(s.endpoint.Refusal(r.Status, r.detail()))
			return
		}
		s.deliver(r)
	}
}

func (s *socket) deliver(r response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastRead = time.Now()
	j := s.jobs[r.ContextID]
	switch {
	case j == nil:
	case r.Type == "error":
		// The text may be personal, and errors are logged.
		s.finish(j, s.endpoint.Refusal(r.Status, strings.ReplaceAll(r.detail(), j.text, "[text]")))
	case r.Type == "done":
		s.finish(j, nil)
	case r.Type != "chunk":
	case j.size+len(r.Data) > audio.Bytes(maxPhrase):
		s.finish(j, errTooLong)
	case j.expire != nil:
		j.size += len(r.Data)
		j.expire.Reset(expiry)
	default:
		j.size += len(r.Data)
		if j.unread == nil {
			j.unread = r.Data
		} else {
			j.unread = append(j.unread, r.Data...)
		}
		j.wake()
	}
}
