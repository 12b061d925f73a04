package cartesia

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/speechws/wstest"
	"voiced/tts"
)

const key = "secret-key"

// vendor is a stand-in that holds a client to the documented protocol. Its audio is the
// transcript, a byte every 20 ms, and a context that has started streams on after a cancel.
type vendor struct {
	limit int

	mu                     sync.Mutex
	conns                  []*websocket.Conn
	active, refused, stops int
	used                   map[string]bool
}

type object = map[string]any

func (v *vendor) with(do func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	do()
}

func (v *vendor) serve(w http.ResponseWriter, r *http.Request) {
	version := r.Header.Get("Cartesia-Version")
	if r.Header.Get("Authorization") != "Bearer "+key || version == "" || r.URL.Query().Has("voice") {
		http.Error(w, "bad "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		return
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	v.with(func() { v.conns = append(v.conns, conn) })
	for {
		var m object
		_ = conn.SetReadDeadline(time.Now().Add(5 * time.Minute))
		if conn.ReadJSON(&m) != nil {
			return
		}
		v.with(func() { v.handle(conn, version, m) })
	}
}

func (v *vendor) handle(conn *websocket.Conn, version string, m object) {
	id, _ := m["context_id"].(string)
	text, _ := m["transcript"].(string)
	fail := func(status int, code string) {
		_ = conn.WriteJSON(object{"type": "error", "context_id": id, "done": true, "status_code": status, "error_code": code, "message": "for " + text})
	}
	voice := object{"id": "v1"}
	if version < "2026-08-14" {
		voice["mode"] = "id"
	}
	switch {
	case m["cancel"] == true:
		v.stops++
	case id == "" || v.used[id] || m["max_buffer_delay_ms"] != 0.0 || !reflect.DeepEqual(m["voice"], voice),
		!reflect.DeepEqual(m["output_format"], object{"container": "raw", "encoding": "pcm_mulaw", "sample_rate": 8000.0}):
		fail(400, "invalid")
	case m["model_id"] == "sonic":
		fail(400, "model_sunsetted")
	case v.active >= v.limit:
		v.refused++
		fail(429, "concurrency_limited")
	case text != "ignore me":
		v.used[id] = true
		v.active++
		go func() {
			for i := range len(text) {
				time.Sleep(20 * time.Millisecond)
				v.with(func() {
					_ = conn.WriteJSON(object{"type": "chunk", "context_id": id, "status_code": 206, "data": []byte{text[i]}})
				})
			}
			v.with(func() {
				v.active--
				_ = conn.WriteJSON(object{"type": "flush_done", "context_id": id})
				_ = conn.WriteJSON(object{"type": "done", "context_id": id, "done": true})
			})
		}()
	}
}

func run(t *testing.T, cfg Config, limit int, test func(*testing.T, *Client, *vendor)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		cfg.URL = "ws://vendor.test/tts/websocket?voice=v1" + cfg.URL
		cfg.Voice, cfg.Key = "loses to the query", key+cfg.Key
		c, err := New(cfg)
		if err != nil {
			t.Fatal(err)
		}
		v := &vendor{limit: limit, used: map[string]bool{}}
		c.endpoint.NetDial = wstest.Serve(t, v.serve)
		defer time.Sleep(time.Minute)
		defer c.Close()
		test(t, c, v)
	})
}

func say(ctx context.Context, c *Client, text string) (string, error) {
	var b bytes.Buffer
	err := c.Synthesize(ctx, &b, tts.Request{Text: text})
	return b.String(), err
}

func wantSaid(t *testing.T, c *Client, text string) {
	t.Helper()
	if got, err := say(t.Context(), c, text); got != text || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, text)
	}
}

func TestCallsShareOneSocketWithinTheLimit(t *testing.T) {
	for _, version := range []string{"", "2025-04-16"} {
		run(t, Config{Version: version, MaxContexts: 3}, 3, func(t *testing.T, c *Client, v *vendor) {
			var calls sync.WaitGroup
			for i := range 20 {
				calls.Go(func() { wantSaid(t, c, fmt.Sprint("phrase ", i)) })
			}
			calls.Wait()
			if len(v.conns) != 1 || v.refused > 0 {
				t.Errorf("%d sockets and %d refusals", len(v.conns), v.refused)
			}
		})
	}
}

func TestTheAccountsLimitIsFound(t *testing.T) {
	for _, limit := range []int{1, 5, 30} {
		run(t, Config{}, limit, func(t *testing.T, c *Client, v *vendor) {
			burst := func() (refused int) {
				var calls sync.WaitGroup
				for i := range 20 {
					calls.Go(func() { wantSaid(t, c, fmt.Sprint("phrase ", i)) })
				}
				calls.Wait()
				v.with(func() { refused, v.refused = v.refused, 0 })
				return refused
			}
			burst()
			if refused := burst(); refused > 0 || c.slots.count != min(limit, 20) {
				t.Errorf("a limit of %d: %d slots, and %d more refusals", limit, c.slots.count, refused)
			}
		})
	}
}

func TestTwentyInterruptionsWithFiveContexts(t *testing.T) {
	run(t, Config{MaxContexts: 5}, 5, func(t *testing.T, c *Client, v *vendor) {
		for range 20 {
			ctx, cancel := context.WithCancel(t.Context())
			w := &interrupter{cancel: cancel}
			if err := c.Synthesize(ctx, w, tts.Request{Text: strings.Repeat("x", 100)}); !errors.Is(err, context.Canceled) || w.writes != 1 {
				t.Errorf("got %v after %d writes", err, w.writes)
			}
		}
		wantSaid(t, c, "still here")
		v.with(func() {
			if v.refused > 0 || v.stops != 20 {
				t.Errorf("%d refusals and %d cancels", v.refused, v.stops)
			}
		})
	})
}

type interrupter struct {
	cancel func()
	writes int
}

func (w *interrupter) Write(p []byte) (int, error) {
	w.writes++
	w.cancel()
	return len(p), nil
}

func TestACancelWithNoAnswerFreesItsSlot(t *testing.T) {
	run(t, Config{MaxContexts: 1}, 1, func(t *testing.T, c *Client, _ *vendor) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := say(ctx, c, "ignore me"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		wantSaid(t, c, "next")
	})
}

func TestABusyServiceIsTriedAgain(t *testing.T) {
	run(t, Config{}, 0, func(t *testing.T, c *Client, v *vendor) {
		time.AfterFunc(200*time.Millisecond, func() { v.with(func() { v.limit = 1 }) })
		wantSaid(t, c, "at last")
	})
}

func TestTheSocketIsReplaced(t *testing.T) {
	run(t, Config{}, 2, func(t *testing.T, c *Client, v *vendor) {
		cut := func() { v.with(func() { _ = v.conns[len(v.conns)-1].Close() }) }
		time.AfterFunc(10*time.Millisecond, cut)
		wantSaid(t, c, "before any audio")
		time.AfterFunc(50*time.Millisecond, cut)
		if got, err := say(t.Context(), c, "midway"); got != "mi" || !errors.Is(err, errLost) {
			t.Errorf("got %q, %v; want no audio twice", got, err)
		}
		if _, err := say(t.Context(), c, "ignore me"); !errors.Is(err, errMute) {
			t.Errorf("got %v", err)
		}
		wantSaid(t, c, "after a mute socket")
		time.Sleep(6 * time.Minute)
		v.with(func() {
			if len(v.conns) != 5 {
				t.Errorf("%d sockets, want a fifth opened when the idle one closed", len(v.conns))
			}
		})
	})
}

func TestRefusalsNameTheCauseOnly(t *testing.T) {
	for want, c := range map[string]struct {
		cfg   Config
		limit int
	}{
		"key was not accepted": {Config{Key: "x"}, 1},
		"model_sunsetted":      {Config{URL: "&model=sonic"}, 1},
		"concurrency limit":    {Config{}, 0},
	} {
		run(t, c.cfg, c.limit, func(t *testing.T, c *Client, _ *vendor) {
			_, err := say(t.Context(), c, "Thanks, Priya.")
			if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, key) || strings.Contains(text, "Priya") {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestTextIsNeverMarkup(t *testing.T) {
	run(t, Config{}, 1, func(t *testing.T, c *Client, _ *vendor) {
		if got, err := say(t.Context(), c, "<spell>Al[laughter]"); got != " spell Al laughter " || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestBadSettings(t *testing.T) {
	for want, cfg := range map[string]Config{
		"ws:// or wss://": {URL: "api.test/tts"},
		"must be a date":  {URL: "ws://x.test", Version: "latest"},
		"negative":        {URL: "ws://x.test", MaxContexts: -1},
		"key has a space": {URL: "ws://x.test", Key: "Bearer abc"},
	} {
		if _, err := New(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMuteSocketIsReplacedThoughNobodyWaitsItOut(t *testing.T) {
	run(t, Config{}, 2, func(t *testing.T, c *Client, v *vendor) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		if _, err := say(ctx, c, "ignore me"); err == nil {
			t.Fatal("the phrase was answered")
		}
		time.Sleep(muteAfter)
		wantSaid(t, c, "Hello.")
		v.with(func() {
			if len(v.conns) != 2 {
				t.Errorf("%d sockets were opened, want 2", len(v.conns))
			}
		})
	})
}
