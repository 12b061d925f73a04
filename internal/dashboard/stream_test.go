package dashboard

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func (s *site) openStream(path string) io.Reader {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	s.t.Cleanup(cancel)
	r := must(http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil))
	r.Header.Set("Authorization", "Bearer "+testToken)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s", path, response.Status)
	}
	return response.Body
}

// follow opens a stream. What it returns reads on to the next line that holds a text.
func (s *site) follow(path string) func(text string) string {
	lines := bufio.NewScanner(s.openStream(path))
	return func(text string) string {
		s.t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		s.t.Fatalf("the stream ended before %q: %v", text, lines.Err())
		return ""
	}
}

func TestEveryScreenOfABranchSeesItsTickets(t *testing.T) {
	s := newSite(t)
	s.addBranch("hill", "Hill", s.menu)
	screens := []func(string) string{s.follow("/live/columns?branch=quay"), s.follow("/live/columns?branch=quay"), s.follow("/live/latest?branch=quay")}
	s.place("Ana Lee", fries)
	for _, next := range screens {
		next("Ana Lee")
	}
	if first := s.follow("/live/latest?branch=quay")("data:"); !strings.Contains(first, "Ana Lee") {
		t.Errorf("a screen that joins late starts with %s", first)
	}
	if first := s.follow("/live/columns?branch=hill")("data:"); strings.Contains(first, "Ana Lee") {
		t.Errorf("another branch sees %s", first)
	}
	for _, path := range []string{"/live/columns?branch=nowhere", "/live/columns", "/live/login?branch=quay"} {
		if got := s.send("GET", path, ""); got.status != 404 {
			t.Errorf("%s: %d", path, got.status)
		}
	}
}

func TestCloseEndsStreams(t *testing.T) {
	s := newSite(t)
	stream := s.openStream("/live/columns?branch=quay")
	s.dashboard.Close()
	if _, err := io.ReadAll(stream); err != nil {
		t.Errorf("the stream did not end cleanly: %v", err)
	}
	if got := s.send("GET", "/live/columns?branch=quay", ""); got.status != 503 {
		t.Errorf("a new stream: %d", got.status)
	}
}

func TestScreensAreLimited(t *testing.T) {
	s := newSite(t)
	var leave func()
	for range maxScreens {
		var err error
		if _, leave, err = s.dashboard.feeds.follow("quay"); err != nil {
			t.Fatal(err)
		}
	}
	if got := s.send("GET", "/live/columns?branch=quay", ""); got.status != 503 || !strings.Contains(got.body, "limit of 2000") {
		t.Errorf("one too many: %d %s", got.status, got.body)
	}
	leave()
	s.follow("/live/columns?branch=quay")(`"html"`)
}
