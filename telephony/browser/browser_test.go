package browser

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"voiced/internal/phone"
	"voiced/telephony"
	"voiced/telephony/internal/linetest"
	"voiced/telephony/internal/socket"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newServer(t *testing.T, h telephony.Handler) *server {
	s, err := New(Config{Handler: h, Logger: slog.New(slog.DiscardHandler), Admit: func(_ context.Context, info telephony.Info) error {
		return map[string]error{"gone": telephony.ErrNoBranch, "down": errors.New("no database")}[info.Branch]
	}})
	if err != nil {
		t.Fatal(err)
	}
	return s.(*server)
}

func TestConformance(t *testing.T) {
	linetest.Run(t, func(ctx context.Context, t *testing.T, h telephony.Handler) linetest.Dialler {
		url := linetest.ServeHTTP(ctx, t, newServer(t, h))
		return func() (*phone.Call, error) {
			return phone.DialBrowser(t.Context(), phone.Options{URL: url, Branch: "demo", From: linetest.From})
		}
	})
}

// open returns a socket, or nil, and the status of the upgrade.
func open(t *testing.T, url, query string, header http.Header) (*websocket.Conn, int) {
	t.Helper()
	ws, resp, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http")+"?"+query, header)
	if resp == nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if ws != nil {
		t.Cleanup(func() { _ = ws.Close() })
		_ = ws.SetReadDeadline(time.Now().Add(linetest.Patience))
	}
	return ws, resp.StatusCode
}

// echo shows each typed turn as a caption.
func echo(_ context.Context, line telephony.Line) {
	for e := range line.Events() {
		_ = line.(telephony.Display).Show(telephony.Update{Caption: &telephony.Caption{Text: e.Text}})
	}
}

func TestUpgrade(t *testing.T) {
	url := linetest.ServeHTTP(t.Context(), t, newServer(t, echo))
	for _, c := range []struct {
		query, origin string
		want          int
	}{
		{"branch=demo", url, 101},
		{"branch=demo&from=%2B1+202+555+0142", url, 101},
		{"branch=demo", "https://other.example", 403},
		{"branch=demo", "http://127.0.0.1:1", 403},
		{"branch=demo", "null", 403},
		{"", url, 400},
		{"branch=demo&from=sam", url, 400},
		{"branch=gone", url, 404},
		{"branch=down", url, 503},
	} {
		if _, got := open(t, url, c.query, http.Header{"Origin": {c.origin}}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestServerFrames(t *testing.T) {
	url := linetest.ServeHTTP(t.Context(), t, newServer(t, func(_ context.Context, line telephony.Line) {
		display := line.(telephony.Display)
		if display.Show(telephony.Update{}) == nil {
			t.Error("an empty update was shown")
		}
		if err := errors.Join(
			line.Clear(), line.Play([]byte("abc")), line.Mark("m"),
			display.Show(telephony.Update{Caption: &telephony.Caption{Agent: true, Text: "Hi"}}),
			display.Show(telephony.Update{Cart: &telephony.Cart{Total: "0.00", Currency: "USD"}}),
		); err != nil {
			t.Error(err)
		}
	}))
	ws, _ := open(t, url, "branch=demo", nil)
	for _, want := range []string{
		`{"type":"clear"}`, `abc`, `{"type":"mark","name":"m#1"}`,
		`{"type":"caption","caption":{"agent":true,"text":"Hi"}}`,
		`{"type":"cart","cart":{"lines":[],"total":"0.00","currency":"USD"}}`,
	} {
		if kind, got, err := ws.ReadMessage(); string(got) != want || (kind == websocket.BinaryMessage) != (want == "abc") {
			t.Fatalf("got %d %s, %v; want %s", kind, got, err, want)
		}
	}
	if _, _, err := ws.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseNormalClosure) {
		t.Errorf("the socket ended with %v", err)
	}
}

func TestClientFrames(t *testing.T) {
	url := linetest.ServeHTTP(t.Context(), t, newServer(t, echo))
	for name, c := range map[string]struct {
		msg  string
		code int // Zero if it is skipped.
	}{
		"unknown type": {`{"type":"wave"}`, 0},
		"unknown key":  {`{"type":"key","key":"12"}`, 0},
		"unknown mark": {`{"type":"played","name":"end#1"}`, 0},
		"not JSON":     {`two cokes`, websocket.ClosePolicyViolation},
		"no type":      {`null`, websocket.ClosePolicyViolation},
		"wrong type":   {`{"type":"key","key":1}`, websocket.ClosePolicyViolation},
		"long turn":    {`{"type":"text","text":"` + strings.Repeat("a", maxTyped+1) + `"}`, websocket.ClosePolicyViolation},
		"oversized":    {strings.Repeat(" ", socket.MaxMessage+1), websocket.CloseMessageTooBig},
	} {
		ws, _ := open(t, url, "branch=demo", nil)
		longest := strings.Repeat("é", maxTyped)
		// The server may close before these are through.
		_ = ws.WriteMessage(websocket.TextMessage, []byte(c.msg))
		_ = ws.WriteJSON(map[string]string{"type": "text", "text": longest})
		_, got, err := ws.ReadMessage()
		if c.code == 0 && !strings.Contains(string(got), longest) || c.code != 0 && !websocket.IsCloseError(err, c.code) {
			t.Errorf("%s: got %.60s, %v", name, got, err)
		}
	}
}

func TestQuietClientLivesWhileItAnswersPings(t *testing.T) {
	s := newServer(t, echo)
	s.liveness = socket.Liveness{Timeout: time.Second, Ping: 50 * time.Millisecond}
	ws, _ := open(t, linetest.ServeHTTP(t.Context(), t, s), "branch=demo", nil)
	const answered = 30 // Longer than the timeout.
	pings, pong := 0, ws.PingHandler()
	ws.SetPingHandler(func(data string) error {
		if pings++; pings > answered {
			return nil
		}
		return pong(data)
	})
	if _, _, err := ws.ReadMessage(); pings <= answered || !websocket.IsCloseError(err, websocket.CloseInternalServerErr) {
		t.Errorf("after %d pings: %v", pings, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"type":"text","text":"two cokes"}`))
	f.Add([]byte(`{"type":"key","key":"#"}`))
	f.Fuzz(func(t *testing.T, msg []byte) {
		e, err := format{}.Decode(msg, false)
		if err != nil && e.Kind != 0 || e.Kind == telephony.Audio || e.Kind == telephony.Key && len(e.Text) != 1 {
			t.Errorf("got %+v, %v", e, err)
		}
	})
}
