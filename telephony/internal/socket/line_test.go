package socket

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"voiced/telephony"
	"voiced/telephony/internal/linetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type rawFormat struct{}

func (rawFormat) Audio(dst, audio []byte) ([]byte, bool)       { return append(dst, audio...), true }
func (rawFormat) Mark(name string) []byte                      { return []byte(name) }
func (rawFormat) Clear() []byte                                { return []byte("clear") }
func (rawFormat) Decode([]byte, bool) (telephony.Event, error) { return telephony.Event{}, nil }

func TestPeerThatNeverReads(t *testing.T) {
	second := make([]byte, 8000)
	for want, fill := range map[error]func(*Line) error{
		errQueueFull:    func(l *Line) error { return l.Play(second) },
		errTooManyMarks: func(l *Line) error { return l.Mark("m") },
	} {
		t.Run(want.Error(), func(t *testing.T) {
			t.Parallel()
			result := make(chan error, 1)
			url := linetest.ServeHTTP(t.Context(), t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				conn, err := Accept(w, r, false)
				if err == nil {
					l := Open(conn, telephony.Info{}, rawFormat{}, Liveness{Timeout: linetest.Patience})
					l.Serve(r.Context(), slog.New(slog.DiscardHandler), func() {
						for err == nil {
							err = fill(l)
						}
						<-l.Events()
					})
				}
				result <- err
			}))
			ws, resp, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http"), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			defer ws.Close()
			if err := linetest.Receive(t, result); !errors.Is(err, want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestClearDropsOnlyUnsentPlayback(t *testing.T) {
	l := &Line{format: rawFormat{}}
	if err := errors.Join(l.Play(make([]byte, 9000)), l.Send([]byte("caption")), l.Mark("m"), l.Clear()); err != nil {
		t.Fatal(err)
	}
	var sent []string
	for o, ok, _ := l.pop(); ok; o, ok, _ = l.pop() {
		sent = append(sent, string(o.text))
	}
	if got := strings.Join(sent, ","); got != "caption,clear" || l.queued != 0 {
		t.Errorf("sent %q, and %d bytes are still charged", got, l.queued)
	}
}
