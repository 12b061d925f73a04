package speak

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

// echo is a voice whose audio is the phrase itself. "Wait" lasts until it is cancelled, and "Fail" fails.
type echo struct{}

func (echo) Say(ctx context.Context, phrase string, _ float64) ([]byte, error) {
	switch phrase {
	case "Wait":
		<-ctx.Done()
		return nil, ctx.Err()
	case "Fail":
		return nil, errors.New("broken")
	}
	return []byte(phrase), nil
}

type fields = map[string]any

func dial(t *testing.T, version string) *websocket.Conn {
	server := httptest.NewServer(NewHandler(echo{}, slog.New(slog.DiscardHandler)))
	t.Cleanup(server.Close)
	conn, resp, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(server.URL, "http")+"?cartesia_version="+version, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = resp.Body.Close(), conn.Close() })
	return conn
}

// exchange sends each change to a valid request, and describes the replies up to the one that ends the context.
func exchange(t *testing.T, conn *websocket.Conn, changes ...fields) (replies []string) {
	t.Helper()
	for _, change := range changes {
		req := fields{
			"context_id": "a", "model_id": "sonic-3.5", "transcript": "", "voice": fields{"id": "v"},
			"output_format": fields{"container": "raw", "encoding": "pcm_mulaw", "sample_rate": 8000},
		}
		maps.Copy(req, change)
		if err := conn.WriteJSON(req); err != nil {
			t.Fatal(err)
		}
	}
	for {
		var r response
		if err := conn.ReadJSON(&r); err != nil {
			t.Fatal(err)
		}
		line := r.Type + " " + strings.ReplaceAll(string(r.Data), "\xff", "") + r.Message
		if r.WordTimes != nil {
			line += fmt.Sprint(r.WordTimes.Words)
		}
		if replies = append(replies, strings.TrimSpace(line)); r.Done {
			return replies
		}
	}
}

func TestContexts(t *testing.T) {
	for name, c := range map[string]struct {
		requests []fields
		want     []string
	}{
		"by sentence": {[]fields{{"transcript": "Hi, Dr. Lee. It is $4.50! Okay?"}}, []string{"chunk Hi, Dr. Lee.", "chunk It is $4.50!", "chunk Okay?", "done"}},
		"joined":      {[]fields{{"transcript": "One pi", "continue": true}, {"transcript": "zza. Two", "continue": true}, {}}, []string{"chunk One pizza.", "chunk Two", "done"}},
		"flushed":     {[]fields{{"transcript": "One", "continue": true, "flush": true}, {"transcript": "Two"}}, []string{"chunk One", "flush_done", "chunk Two", "done"}},
		"expired":     {[]fields{{"transcript": "One", "continue": true, "max_buffer_delay_ms": 1}}, []string{"chunk One", "done"}},
		"spelt":       {[]fields{{"transcript": "<spell>a17</spell>", "add_timestamps": true}}, []string{"chunk A, 1, 7", "timestamps [A, 1, 7]", "done"}},
		"cancelled":   {[]fields{{"transcript": "Wait"}, {"cancel": true}}, []string{"done"}},
		"failed":      {[]fields{{"transcript": "Fail"}}, []string{"error the voice failed"}},
		"changed":     {[]fields{{"continue": true}, {"voice": "w"}}, []string{"error settings must stay the same within a context"}},
	} {
		if got := exchange(t, dial(t, plainVoiceSince), c.requests...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestABadRequestLeavesTheSocketUsable(t *testing.T) {
	conn := dial(t, plainVoiceSince)
	exchange(t, conn, fields{"context_id": "used"})
	for want, change := range map[string]fields{
		"context_id is required": {"context_id": ""},
		"cannot be used again":   {"context_id": "used"},
		"was removed":            {"model_id": "sonic-english"},
		"transcript is required": {"transcript": nil},
		"not valid":              {"transcript": 7},
		"pcm_mulaw":              {"output_format": fields{"container": "wav"}},
		"speed":                  {"generation_config": fields{"speed": 9}},
		"10000 bytes":            {"context_id": "long", "transcript": strings.Repeat("a", maxText+1)},
	} {
		if got := exchange(t, conn, change); !strings.HasPrefix(got[0], "error") || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := exchange(t, conn, fields{"transcript": "Hi"}); got[0] != "chunk Hi" {
		t.Errorf("got %q", got)
	}
	if got := exchange(t, dial(t, "2025-04-16"), fields{}); !strings.Contains(got[0], `"mode":"id"`) {
		t.Errorf("an old version took a voice without a mode: %q", got)
	}
}

func FuzzNextPhrase(f *testing.F) {
	f.Add("One. Two, three\n" + strings.Repeat("é", 200))
	f.Fuzz(func(t *testing.T, text string) {
		phrase, rest, whole := nextPhrase(text)
		if phrase+rest != text || len(phrase) > maxPhrase || (whole && phrase == "") {
			t.Errorf("%q split into %q and %q", text, phrase, rest)
		}
	})
}
