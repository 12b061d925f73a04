package app_test

import (
	"context"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/phone"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/order"
)

const (
	publicURL    = "https://voice.example"
	sharedNumber = "+12025550113"
)

var (
	blt     = order.Line{SKU: "BLT", Quantity: 1}
	brownie = order.Line{SKU: "BROWNIE", Quantity: 1}
)

// node is one of several servers on one database and one Redis.
type node struct {
	*server
	cfg app.Config
	// stop is SIGTERM, and stopped is closed once Serve has returned.
	stop    context.CancelFunc
	stopped chan struct{}
	logged  *logLines
}

type logLines struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logLines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logLines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// twoNodes starts two servers with the same settings.
func twoNodes(t *testing.T, options ...func(*app.Config)) (first, second *node) {
	t.Helper()
	cfg := app.Config{Settings: app.Settings{APIToken: "api-test-token", TwilioAuthToken: twilioToken, PublicURL: publicURL}}
	cfg.STTURL, cfg.TTSURL = app.NoSpeech(t)
	for _, option := range options {
		option(&cfg)
	}
	if cfg.DatabaseURL == "" {
		cfg.DatabaseURL = storetest.Database(t)
	}
	if cfg.RedisURL == "" {
		cfg.RedisURL = testenv.Redis(t)
	}
	diner := branch.Branch{ID: "demo", Name: demo.Menu().Name, Numbers: []string{dinerNumber}, StaffNumber: staffNumber, SharedNumbers: []string{sharedNumber}}
	must(t, storetest.Open(t, cfg.DatabaseURL).SaveBranchAndMenu(t.Context(), diner, demo.Menu()))
	return startNode(t, cfg), startNode(t, cfg)
}

func startNode(t *testing.T, cfg app.Config) *node {
	t.Helper()
	n := &node{cfg: cfg, stopped: make(chan struct{}), logged: &logLines{}}
	cfg.Log = slog.New(slog.NewMultiHandler(slog.NewTextHandler(t.Output(), nil), slog.NewTextHandler(n.logged, nil)))
	a, err := app.Open(t.Context(), cfg)
	must(t, err)
	t.Cleanup(a.Close)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	n.server, n.stop = &server{URL: "http://" + listener.Addr().String(), Token: cfg.APIToken, Store: a.Store()}, stop
	go func() {
		defer close(n.stopped)
		if err := a.Serve(ctx, listener); err != nil {
			t.Errorf("Serve: %v", err)
		}
	}()
	t.Cleanup(func() { <-n.stopped })
	n.get(t, "/readyz", nil)
	return n
}

// ring calls through a load balancer that tries the nodes in turn.
func ring(t *testing.T, dial func(context.Context, phone.Options) (*phone.Call, error), opts phone.Options, nodes ...*node) caller {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	opts.URL, opts.Instant, opts.Muted = publicURL, true, true
	opts.Branch, opts.Token, opts.To, opts.AuthToken = "demo", nodes[0].Token, dinerNumber, twilioToken
	for _, n := range nodes {
		opts.Nodes = append(opts.Nodes, n.URL)
	}
	c, err := dial(ctx, opts)
	must(t, err)
	t.Cleanup(c.HangUp)
	return caller{c, t, ctx}
}

func (c caller) presses(keys string) {
	c.t.Helper()
	must(c.t, c.Press(keys))
	c.reply()
}

func (c caller) ending() phone.Ending {
	c.t.Helper()
	ending, err := c.Wait(c.ctx)
	must(c.t, err)
	return ending
}

// logOf returns how a call stands, and its records.
func (n *node) logOf(t *testing.T, line, carrierID string) (store.CallState, []order.Record) {
	t.Helper()
	standing, err := n.Store.Standing(t.Context(), line, carrierID)
	must(t, err)
	state, err := n.Store.Call(t.Context(), standing.ID)
	must(t, err)
	records, err := n.Store.Records(t.Context(), standing.ID)
	must(t, err)
	return state, records
}

// lastSaid is the agent's last reply on a Twilio call, which has no captions.
func (n *node) lastSaid(c caller) string {
	c.t.Helper()
	_, records := n.logOf(c.t, "twilio", c.ID())
	return records[len(records)-1].Reply.Text
}

// await polls for what a node does after the caller can no longer tell.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (n *node) awaitIdle(t *testing.T) {
	t.Helper()
	await(t, "the node's calls have ended", func() bool {
		logged := n.logged.String()
		return strings.Count(logged, `msg="call started"`) == strings.Count(logged, `msg="call ended"`)
	})
}

// leaveCart makes a call that hangs up with its turns unplaced.
func (n *node) leaveCart(t *testing.T, from string, turns ...string) {
	t.Helper()
	c := ring(t, phone.DialBrowser, phone.Options{From: from}, n)
	c.reply()
	c.types(turns...)
	c.HangUp()
	n.awaitIdle(t)
}
