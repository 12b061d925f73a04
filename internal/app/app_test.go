package app_test

import (
	"context"
	"encoding/json"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/phone"
	"voiced/internal/speech/speechtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/order"
)

const (
	dinerNumber  = "+12025550110"
	staffNumber  = "+12025550111"
	callerNumber = "+12025550112"
	twilioToken  = "twilio-test-token"
)

// server is voiced on real PostgreSQL, Redis and speech, with the diner as its
// branch "demo".
type server struct {
	URL, Token string
	Store      *store.Store
}

// phraseDir is shared by the servers that have the real voice, which so makes each fixed phrase once.
var phraseDir string

func TestMain(m *testing.M) {
	var err error
	if phraseDir, err = os.MkdirTemp("", "voiced-phrases-"); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(phraseDir) }()
	m.Run()
}

// startServer runs a server until the test ends. Its options run first, and
// what they leave empty is started for them.
func startServer(t *testing.T, options ...func(*app.Config)) *server {
	t.Helper()
	cfg := app.Config{
		Settings: app.Settings{APIToken: "api-test-token", TwilioAuthToken: twilioToken},
		Log:      slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	cfg.STTURL, cfg.TTSURL = speechtest.URLs(t)
	realVoice := cfg.TTSURL
	for _, option := range options {
		option(&cfg)
	}
	if cfg.TTSURL == realVoice {
		cfg.PhraseDir = phraseDir
	}
	if cfg.DatabaseURL == "" {
		cfg.DatabaseURL = storetest.Database(t)
	}
	if cfg.RedisURL == "" {
		cfg.RedisURL = testenv.Redis(t)
	}
	a, err := app.Open(t.Context(), cfg)
	must(t, err)
	t.Cleanup(a.Close)
	diner := branch.Branch{ID: "demo", Name: demo.Menu().Name, Numbers: []string{dinerNumber}, StaffNumber: staffNumber}
	must(t, a.Store().SaveBranchAndMenu(t.Context(), diner, demo.Menu()))

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	served := make(chan error, 1)
	go func() { served <- a.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	s := &server{URL: "http://" + listener.Addr().String(), Token: cfg.APIToken, Store: a.Store()}
	s.get(t, "/readyz", nil)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get returns the status, and decodes the body into out if that is given.
func (s *server) get(t *testing.T, path string, out any) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+path, nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	if out != nil {
		must(t, json.NewDecoder(response.Body).Decode(out))
	}
	return response.StatusCode
}

type apiOrder struct {
	ID     string       `json:"id"`
	CallID string       `json:"call_id"`
	Status string       `json:"status"`
	Lines  []order.Line `json:"lines"`
	Total  string       `json:"total"`
}

// orders returns the demo branch's orders, as an outside program sees them.
func (s *server) orders(t *testing.T) []apiOrder {
	t.Helper()
	var page struct{ Orders []apiOrder }
	if status := s.get(t, "/api/v1/branches/demo/orders", &page); status != http.StatusOK {
		t.Fatalf("the orders route answered %d", status)
	}
	return page.Orders
}

// wantOrder checks that the kitchen has this order and no other.
func (s *server) wantOrder(t *testing.T, total string, lines ...order.Line) apiOrder {
	t.Helper()
	orders := s.orders(t)
	if len(orders) != 1 || orders[0].Total != total || !order.Equal(demo.Menu(), orders[0].Lines, lines) {
		t.Fatalf("the kitchen has %+v, want one order of %+v for %s", orders, lines, total)
	}
	return orders[0]
}

// caller is a call whose every step fails the test on an error.
type caller struct {
	*phone.Call
	t   *testing.T
	ctx context.Context
}

func (s *server) dial(t *testing.T, dial func(context.Context, phone.Options) (*phone.Call, error), from string) caller {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	c, err := dial(ctx, phone.Options{
		URL: s.URL, From: from, Instant: true, Muted: true,
		Branch: "demo", Token: s.Token, To: dinerNumber, AuthToken: twilioToken,
	})
	must(t, err)
	t.Cleanup(c.HangUp)
	return caller{c, t, ctx}
}

// typist calls the browser line, and hears the greeting out.
func (s *server) typist(t *testing.T) caller {
	t.Helper()
	c := s.dial(t, phone.DialBrowser, callerNumber)
	c.reply()
	return c
}

func (c caller) reply() phone.Reply {
	c.t.Helper()
	reply, err := c.Reply(c.ctx)
	must(c.t, err)
	return reply
}

// says speaks one turn aloud, and hears the reply out.
func (c caller) says(words string) phone.Reply {
	c.t.Helper()
	must(c.t, c.Say(c.ctx, speechtest.Say(c.t, words)))
	return c.reply()
}

// types takes turns in writing, and returns the last reply.
func (c caller) types(turns ...string) (reply string) {
	c.t.Helper()
	for _, words := range turns {
		must(c.t, c.Type(words))
		reply = c.reply().Text
	}
	return reply
}

func wantWords(t *testing.T, reply string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.ToLower(reply), strings.ToLower(phrase)) {
			t.Errorf("%q lacks %q", reply, phrase)
		}
	}
}
