package phone

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSignatureVector(t *testing.T) {
	got := signature("test-token", "https://a.example/voice#rc=2", url.Values{"CallSid": {"CA1"}, "From": {"+15550100"}})
	if got != "jUbaSJzxiKaFjvtBEbtJzRNUXsI=" {
		t.Errorf("got %s", got)
	}
}

const connect = `<Connect><Stream url="wss://a.example/media"/></Connect>`

// callScript calls a server that answers with the verbs, and on each stream
// sends the messages, with SID replaced, and closes. It returns the marks that
// were echoed: the server waits for one for each that it sent.
func callScript(t *testing.T, verbs string, messages ...string) (Ending, []string, error) {
	echoed := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/media" {
			w.Header().Set("Content-Type", "text/xml")
			fmt.Fprintf(w, "<Response>%s</Response>", verbs)
			return
		}
		ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer ws.Close()
		var m struct {
			Event, StreamSid string
			Mark             struct{ Name string }
		}
		for m.Event != "start" && err == nil {
			err = ws.ReadJSON(&m)
		}
		for _, msg := range messages {
			_ = ws.WriteMessage(websocket.TextMessage, []byte(strings.ReplaceAll(msg, "SID", m.StreamSid)))
		}
		for marks := strings.Count(strings.Join(messages, ""), `"name"`); marks > 0 && ws.ReadJSON(&m) == nil; {
			if m.Event == "mark" {
				echoed <- m.Mark.Name
				marks--
			}
		}
		_ = ws.WriteMessage(websocket.CloseMessage, nil)
		for err == nil {
			err = ws.ReadJSON(&m)
		}
	}))
	defer server.Close()
	call, err := DialTwilio(t.Context(), Options{URL: server.URL, PublicURL: "https://a.example"})
	if err != nil {
		return Ending{}, nil, err
	}
	ending, err := call.Wait(t.Context())
	var marks []string
	for len(echoed) > 0 {
		marks = append(marks, <-echoed)
	}
	return ending, marks, err
}

func media(sound []byte) string {
	return `{"event":"media","streamSid":"SID","media":{"payload":"` + base64.StdEncoding.EncodeToString(sound) + `"}}`
}

func TestClearEchoesMarksAndTheNextVerbRuns(t *testing.T) {
	ending, marks, err := callScript(t, connect+`<Say>Bye</Say><Hangup/><Say>never</Say>`,
		media(hum(300_000, 4000)), `{"event":"mark","streamSid":"SID","mark":{"name":"m1"}}`, `{"event":"clear","streamSid":"SID"}`)
	if err != nil || ending.Said != "Bye" || fmt.Sprint(marks) != "[m1]" {
		t.Errorf("got %+v, %v, %v", ending, marks, err)
	}
}

func TestRefusesBadTwiML(t *testing.T) {
	for verbs, want := range map[string]string{
		`<Say>`:      "bad TwiML",
		`<Sing/>`:    "not a verb",
		`<Dial/>`:    "is empty",
		`<Connect/>`: "one Stream",
		strings.Replace(connect, "media", "media?a=1", 1):                                                         "query",
		strings.Replace(connect, "wss", "ws", 1):                                                                  "not under",
		strings.Replace(connect, "a.example", "a.example.test", 1):                                                "not under",
		strings.Replace(connect, "<Connect", `<Connect action="https://b.example/x"`, 1):                          "not under",
		strings.Replace(connect, "<Connect", `<Connect action="https://a.example/x"`, 1):                          "more than 40 requests",
		strings.Replace(connect, "/>", `><Parameter name="t" value="`+strings.Repeat("x", 499)+`"/></Stream>`, 1): "500 characters",
	} {
		if _, _, err := callScript(t, verbs); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: got %v, want %q", verbs, err, want)
		}
	}
}

func TestRefusesBadMessages(t *testing.T) {
	for msg, want := range map[string]string{
		`{`:                                   "malformed",
		`{"event":"clear"}`:                   "streamSid",
		`{"event":"clear","streamsid":"SID"}`: "streamSid",
		`{"event":"stop","streamSid":"SID"}`:  `the event "stop"`,
		`{"event":"mark","streamSid":"SID"}`:  "a mark",
		`{"event":"media","streamSid":"SID","media":{"payload":"!"}}`: "base64",
		media([]byte("RIFF....WAVE")):                                 "file header",
		media(hum(601_000, 0)):                                        "10 minutes",
	} {
		if _, _, err := callScript(t, connect, msg); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: got %v, want %q", msg, err, want)
		}
	}
}
