package linetest

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/telephony"
)

// rig is a server whose handler lends each Line to the test.
type rig struct {
	t          *testing.T
	ctx        context.Context
	stopServer func()
	dial       func() (Phone, error)
	calls      chan *call
}

// call is both ends of one call.
type call struct {
	telephony.Line
	rig   *rig
	ctx   context.Context // The handler's.
	phone Phone
	last  chan func()
}

func newRig[P Phone](t *testing.T, server Server[P]) *rig {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	serverCtx, stop := context.WithCancel(ctx)
	r := &rig{t: t, ctx: ctx, stopServer: stop, calls: make(chan *call, 1)}
	dial := server(serverCtx, t, func(ctx context.Context, line telephony.Line) {
		c := &call{Line: line, rig: r, ctx: ctx, last: make(chan func(), 1)}
		r.calls <- c
		select {
		case last := <-c.last:
			last()
		case <-t.Context().Done():
		}
	})
	r.dial = func() (Phone, error) { return dial() }
	return r
}

func (r *rig) call() *call {
	r.t.Helper()
	p, err := r.dial()
	must(r.t, err)
	r.t.Cleanup(p.HangUp)
	c := Receive(r.t, r.calls)
	c.phone = p
	return c
}

// then has the handler run last, and return.
func (c *call) then(last func()) { c.last <- last }

// next skips audio. It returns the zero Event once Events is closed.
func (c *call) next() telephony.Event {
	c.rig.t.Helper()
	for {
		must(c.rig.t, c.rig.ctx.Err())
		if e := Receive(c.rig.t, c.Events()); e.Kind != telephony.Audio {
			return e
		}
	}
}

func (c *call) expect(kind telephony.EventKind, text string) {
	c.rig.t.Helper()
	if e := c.next(); e.Kind != kind || e.Text != text {
		c.rig.t.Fatalf("got event %d %q, want %d %q", e.Kind, e.Text, kind, text)
	}
}

// speechUntilKey returns the audio before the key, less its silence. It looks at
// the frames only at the end, which shows up a Line that reuses their memory.
func (c *call) speechUntilKey(key string) (speech []byte) {
	t := c.rig.t
	var frames [][]byte
	for e := Receive(t, c.Events()); e.Text != key; e = Receive(t, c.Events()) {
		if e.Kind != telephony.Audio || c.rig.ctx.Err() != nil {
			t.Fatalf("got event %d %q while waiting for the key %s", e.Kind, e.Text, key)
		}
		frames = append(frames, e.Audio)
	}
	for _, frame := range frames {
		if frame[0] != audio.Silence {
			speech = append(speech, frame...)
		}
	}
	return speech
}

// Receive returns the next value, or fails the test if none comes.
func Receive[T any](t testing.TB, ch <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-ch:
	case <-time.After(Patience):
		t.Fatalf("nothing came in %v", Patience)
	}
	return v
}

// ServeHTTP serves h until the test ends, and then waits for its calls to end.
// It returns the server's URL.
func ServeHTTP(ctx context.Context, t *testing.T, h http.Handler) string {
	var requests sync.RWMutex
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.RLock()
		defer requests.RUnlock()
		h.ServeHTTP(w, r)
	}))
	server.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	server.Start()
	t.Cleanup(func() {
		server.Close() // This does not wait for a request that became a socket.
		requests.Lock()
		defer requests.Unlock()
	})
	return server.URL
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
