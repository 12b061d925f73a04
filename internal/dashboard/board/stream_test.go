package board_test

import (
	"io"
	"strings"
	"testing"

	"voiced/internal/dashboard/webtest"
)

func TestEveryScreenOfABranchSeesItsTickets(t *testing.T) {
	s := newSite(t)
	s.AddBranch("hill", "Hill", s.Menu)
	screens := []func(string) string{s.Follow("/live/columns?branch=quay"), s.Follow("/live/columns?branch=quay"), s.Follow("/live/latest?branch=quay")}
	s.Place("Ana Lee", webtest.Fries)
	for _, next := range screens {
		next("Ana Lee")
	}
	if first := s.Follow("/live/latest?branch=quay")("data:"); !strings.Contains(first, "Ana Lee") {
		t.Errorf("a screen that joins late starts with %s", first)
	}
	if first := s.Follow("/live/columns?branch=hill")("data:"); strings.Contains(first, "Ana Lee") {
		t.Errorf("another branch sees %s", first)
	}
	for _, path := range []string{"/live/columns?branch=nowhere", "/live/columns", "/live/login?branch=quay"} {
		if got := s.Send("GET", path, ""); got.Status != 404 {
			t.Errorf("%s: %d", path, got.Status)
		}
	}
}

func TestCloseEndsStreams(t *testing.T) {
	s := newSite(t)
	stream := s.Request("GET", "/live/columns?branch=quay", "").Body
	defer stream.Close()
	s.Web.Close()
	if _, err := io.ReadAll(stream); err != nil {
		t.Errorf("the stream did not end cleanly: %v", err)
	}
	if got := s.Send("GET", "/live/columns?branch=quay", ""); got.Status != 503 {
		t.Errorf("a new stream: %d", got.Status)
	}
}
