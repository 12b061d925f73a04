package squaretest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"testing"
	"time"
)

// Event is the body of a webhook.
type Event []byte

func (s *Server) announce(kind, member string, about any) {
	s.events = append(s.events, encode(object{
		"merchant_id": "M1", "type": kind, "event_id": newID("event-"), "created_at": time.Now().UTC(),
		"data": object{"type": member, "object": object{member: about}},
	}))
}

// Events takes those that have happened since it was last called. The server
// sends none by itself, so a test can lose, repeat and reorder them.
func (s *Server) Events() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events
	s.events = nil
	return events
}

// Request is the event on its way to a subscription's address, signed with SignatureKey.
func (e Event) Request(t testing.TB, address string) *http.Request {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, bytes.NewReader(e))
	if err != nil {
		t.Fatal(err)
	}
	mac := hmac.New(sha256.New, []byte(SignatureKey))
	mac.Write(append([]byte(address), e...))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("x-square-hmacsha256-signature", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return r
}
