package twilio

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/phone"
	"voiced/telephony"
	"voiced/telephony/internal/linetest"
	"voiced/telephony/internal/socket"
)

const (
	public       = "https://a.example:8443/voiced"
	publicSocket = "wss://a.example:8443/voiced/twilio/media"
	dialled      = "+12025550100"
)

func dialler(ctx context.Context, t *testing.T, h telephony.Handler, dialStatus string) linetest.Dialler {
	url := linetest.ServeHTTP(ctx, t, newServer(t, Config{AuthToken: authToken, PublicURL: public, Handler: h}))
	return func() (*phone.Call, error) {
		return phone.DialTwilio(t.Context(), phone.Options{
			URL: url, PublicURL: public, AuthToken: authToken, From: linetest.From, To: dialled, DialStatus: dialStatus,
		})
	}
}

func TestConformance(t *testing.T) {
	linetest.Run(t, func(ctx context.Context, t *testing.T, h telephony.Handler) linetest.Dialler {
		return dialler(ctx, t, h, "")
	})
}

func TestTransfer(t *testing.T) {
	transfer := func(ctx context.Context, line telephony.Line) {
		l := line.(telephony.Transferer)
		if l.Transfer(ctx, "the manager") == nil {
			t.Error("transferred to something that is no number")
		}
		if err := l.Transfer(ctx, "+1 (202) 555-0199"); err != nil {
			t.Error(err)
		}
		if l.Transfer(ctx, "+12025550198") == nil {
			t.Error("transferred twice")
		}
	}
	for status, said := range map[string]string{"completed": "", "busy": sayNoAnswer, "no-answer": sayNoAnswer} {
		call, err := dialler(t.Context(), t, transfer, status)()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := call.Wait(t.Context()); err != nil || got != (phone.Ending{Dialled: "+12025550199", Said: said}) {
			t.Errorf("%s: got %+v, %v", status, got, err)
		}
	}
}

// node is a server that a test speaks to frame by frame. Its handler answers
// each key with a mark that names the caller and the dialled number.
type node struct {
	*server
	t   *testing.T
	url string
}

func newNode(t *testing.T, adjust ...func(*server)) node {
	s := newServer(t, Config{AuthToken: authToken, Handler: func(_ context.Context, line telephony.Line) {
		for e := range line.Events() {
			_ = line.Mark(e.Text + " " + line.Info().From + " " + line.Info().To)
		}
	}})
	for _, f := range adjust {
		f(s)
	}
	return node{s, t, linetest.ServeHTTP(t.Context(), t, s)}
}

func (n node) ring() *connect {
	return twiML(n.t, n.server, n.url+voicePath, url.Values{"CallSid": {"CA1"}, "From": {linetest.From}, "To": {dialled}}).Connect
}

func (n node) socketURL() string { return "ws" + strings.TrimPrefix(n.url, "http") + mediaPath }

func (n node) upgrade(signed string) (*websocket.Conn, int) {
	ws, resp, err := websocket.DefaultDialer.Dial(n.socketURL(), http.Header{"X-Twilio-Signature": {sign(authToken, signed)}})
	if resp == nil {
		n.t.Fatal(err)
	}
	defer resp.Body.Close()
	if ws != nil {
		n.t.Cleanup(func() { _ = ws.Close() })
		_ = ws.SetReadDeadline(time.Now().Add(linetest.Patience))
	}
	return ws, resp.StatusCode
}

// exchange opens a socket, sends the messages, and returns the first answer.
func (n node) exchange(messages ...string) (string, error) {
	ws, _ := n.upgrade(n.socketURL())
	defer ws.Close()
	for _, msg := range messages {
		_ = ws.WriteMessage(websocket.TextMessage, []byte(msg)) // The server may have closed.
	}
	_, answer, err := ws.ReadMessage()
	return string(answer), err
}

func start(callSid string, c *connect) string {
	return fmt.Sprintf(`{"event":"start","start":{"callSid":%q,"streamSid":"MZ1","customParameters":{"token":%q},`+
		`"mediaFormat":{"encoding":"audio/x-mulaw","sampleRate":8000,"channels":1}}}`, callSid, c.Stream.Parameter.Value)
}

const (
	key    = `{"event":"dtmf","dtmf":{"digit":"5"}}`
	answer = `{"event":"mark","streamSid":"MZ1","mark":{"name":"5 ` + linetest.From + " " + dialled + `#1"}}`
)

func TestUpgradeSignatures(t *testing.T) {
	n := newNode(t, func(s *server) { s.public, _ = url.Parse(public) })
	for signed, want := range map[string]int{
		publicSocket: 101, publicSocket + "/": 101, "wss://a.example/voiced/twilio/media": 101,
		public + mediaPath: 403, n.socketURL(): 403,
	} {
		if _, got := n.upgrade(signed); got != want {
			t.Errorf("signed for %s: got %d", signed, got)
		}
	}
}

func TestTokenWorksOnceOnAnyNode(t *testing.T) {
	first, second := newNode(t), newNode(t)
	c := first.ring()
	if c.Stream.URL != first.socketURL() || c.Action == first.ring().Action {
		t.Errorf("the socket is %s, and the action %s", c.Stream.URL, c.Action)
	}
	if _, err := second.exchange(start("CA2", c), key); !strings.Contains(fmt.Sprint(err), string(errBadToken)) {
		t.Errorf("for another call: %v", err)
	}
	if got, err := second.exchange(start("CA1", c), key); got != answer {
		t.Errorf("on another node: %s, %v", got, err)
	}
	if _, err := second.exchange(start("CA1", c), key); !strings.Contains(fmt.Sprint(err), string(errUsedToken)) {
		t.Errorf("again: %v", err)
	}
}

func TestBadStart(t *testing.T) {
	n := newNode(t)
	for msg, want := range map[string]error{
		"hello":                  errMalformed,
		string(mediaFrame):       errNoStart,
		start("CA1", &connect{}): errBadToken,
		strings.Replace(start("CA1", n.ring()), "8000", "16000", 1): errMediaFormat,
	} {
		if _, err := n.exchange(msg, key); !strings.Contains(fmt.Sprint(err), want.Error()) {
			t.Errorf("%s: got %v", msg, err)
		}
	}
}

func TestOddMessages(t *testing.T) {
	n := newNode(t)
	for msg, code := range map[string]int{
		`{"event":"new"}`:                                                 0,
		`{"event":"dtmf","dtmf":{"digit":"A"}}`:                           0,
		`{"event":"mark","mark":{"name":"end#1"}}`:                        0,
		`{"event":"media","media":{"payload":""}}`:                        0,
		`{"event":"media","media":{"track":"outbound","payload":"AAEC"}}`: 0,
		`{"event":"stop"}`:                                                websocket.CloseNormalClosure,
		`{"event":"media","media":{"payload":"!"}}`:                       websocket.ClosePolicyViolation,
		`{"event":"media","media":`:                                       websocket.ClosePolicyViolation,
		`[]`:                                                              websocket.ClosePolicyViolation,
		strings.Repeat("x", socket.MaxMessage+1):                          websocket.CloseMessageTooBig,
	} {
		c := n.ring()
		got, err := n.exchange(start("CA1", c), msg, key)
		if code == 0 && got != answer || code != 0 && !websocket.IsCloseError(err, code) {
			t.Errorf("%.60s: got %s, %v", msg, got, err)
		}
		if code > websocket.CloseNormalClosure {
			if r := twiML(t, n.server, c.Action, url.Values{"CallSid": {"CA1"}, "CallStatus": {"in-progress"}}); r.Say != sayCutOff {
				t.Errorf("%.60s: the action gave %+v", msg, r)
			}
		}
	}
}

func TestSilentPeerIsDropped(t *testing.T) {
	n := newNode(t, func(s *server) { s.startTimeout = 50 * time.Millisecond })
	if _, err := n.exchange(`{"event":"connected"}`); !websocket.IsCloseError(err, websocket.CloseInternalServerErr) {
		t.Errorf("before the start: %v", err)
	}
	n = newNode(t, func(s *server) { s.mediaTimeout = 50 * time.Millisecond })
	if _, err := n.exchange(start("CA1", n.ring())); !websocket.IsCloseError(err, websocket.CloseInternalServerErr) {
		t.Errorf("after the start: %v", err)
	}
}

func TestActionIsForItsOwnCall(t *testing.T) {
	s := newServer(t, Config{AuthToken: authToken})
	key := streamKey{"CA1", "s1"}
	s.streams.claim(key)
	s.streams.setEnding(key, ending{deliberate: true, transferTo: "+12025550199"})
	for _, c := range []struct {
		callSid, stream, status, said string
		dials                         bool
	}{
		{"CA1", "s1", "in-progress", "", true},
		{"CA1", "s1", "in-progress", "", true}, // A retry.
		{"CA1", "s1", "completed", "", false},
		{"CA2", "s1", "in-progress", sayCutOff, false},
		{"CA1", "s2", "in-progress", sayCutOff, false},
	} {
		r := twiML(t, s, "https://a.example"+actionPath+c.stream, url.Values{"CallSid": {c.callSid}, "CallStatus": {c.status}})
		if r.Say != c.said || (r.Dial != nil) != c.dials || (r.Hangup != nil) == c.dials {
			t.Errorf("%+v: got %+v", c, r)
		}
	}
}
