package load

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/load/guest"
	"voiced/internal/load/standin"
	"voiced/internal/store"
	"voiced/internal/testenv"
)

// server is voiced on real PostgreSQL and Redis, with the stand-in vendors.
type server struct {
	store *store.Store
	sip   string
	cfg   Config
}

func startServer(t *testing.T, sipBranch string) *server {
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		return listener
	}
	setting, vendorsAt, serverAt := standin.Typical, listen(), listen()
	setting.Terse = true
	vendors, at := standin.Serve(vendorsAt, setting), vendorsAt.Addr().String()
	t.Cleanup(vendors.Close)

	cfg := app.Config{SIPLoopback: true, Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))}
	cfg.DatabaseURL, cfg.RedisURL, cfg.APIToken, cfg.TwilioAuthToken = testenv.Postgres(t), testenv.Redis(t), "api-token", "twilio-token"
	cfg.STTURL, cfg.TTSURL, cfg.TTSVoice = "ws://"+at+standin.STTPath, "ws://"+at+standin.TTSPath, standin.VoiceID
	cfg.LLMURL, cfg.LLMModel, cfg.LLMTimeout = "http://"+at+standin.LLMPath, "stand-in", 5*time.Second
	cfg.SIPListen, cfg.SIPBranch, cfg.PublicURL = "127.0.0.1:"+testenv.FreePort(t), sipBranch, "http://"+serverAt.Addr().String()
	a, err := app.Open(t.Context(), cfg)
	must(t, err)
	t.Cleanup(a.Close)
	served := make(chan error)
	go func() { served <- a.Serve(t.Context(), serverAt) }()
	t.Cleanup(func() { must(t, <-served) })
	return &server{a.Store(), cfg.SIPListen, Config{
		Target: Target{URL: cfg.PublicURL, APIToken: cfg.APIToken, TwilioAuthToken: cfg.TwilioAuthToken, Branches: 1},
		Calls:  1, Duration: 2 * time.Minute, Vendors: vendors, whole: true,
	}}
}

// shortCall returns a run's seed whose one guest orders one item, in a turn of a kind.
func shortCall(t *testing.T, mix guest.Mix, kind guest.Kind) uint64 {
	crowd, err := guest.NewCrowd(demo.Menu(), mix)
	must(t, err)
	r := &run{cfg: Config{Calls: 1, whole: true}, crowd: crowd, window: span{0, 1}}
	for ; ; r.cfg.Seed++ {
		if script := r.guest(r.schedule()[0].seed).Script(); len(script) == 5 && script[0].Kind == kind {
			return r.cfg.Seed
		}
	}
}

func TestCallersOrderOverTwilioAndSIP(t *testing.T) {
	t.Parallel()
	s := startServer(t, "")
	_, err := openSite(t.Context(), s.cfg.Target) // so that the two runs do not both make the branch
	must(t, err)
	var both sync.WaitGroup
	for kind, sip := range map[guest.Kind]string{guest.Model: "", guest.Item: s.sip} {
		cfg := s.cfg
		cfg.Target.SIP, cfg.Mix = sip, guest.Mix{Model: 0.5}
		cfg.Seed = shortCall(t, cfg.Mix, kind)
		both.Go(func() {
			res, err := Run(t.Context(), cfg)
			if err != nil {
				t.Errorf("with SIP at %q: %v", sip, err)
			} else if *res.Tickets != (Tickets{Right: 1}) || res.Outcomes[Completed] != 1 || res.Figures[string(kind)].N == 0 || res.Figures["dialog"].N == 0 {
				t.Errorf("with SIP at %q: %+v %+v", sip, res.Tickets, res)
			}
		})
	}
	both.Wait()
}

func TestLoadReachesNoRealBranchOrReceiver(t *testing.T) {
	t.Parallel()
	s, ctx := startServer(t, "harbour"), t.Context()
	refused := func(want string, change func(*Target)) {
		t.Helper()
		cfg := s.cfg
		change(&cfg.Target)
		if _, err := Run(ctx, cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, s.store.SaveBranchAndMenu(ctx, branch.Branch{ID: "harbour", Name: "Harbour"}, demo.Menu()))
	refused("did not reach the branch loadtest", func(t *Target) { t.SIP = s.sip })
	refused("is not bare", func(t *Target) { t.Bare = true })
	refused("VOICED_API_TOKEN", func(t *Target) { t.APIToken = "wrong" })
	must(t, s.store.SaveBranch(ctx, branch.Branch{ID: BranchID(1), Name: "Somebody's"}))
	refused("may be a real one", func(t *Target) { t.Branches = 2 })

	running, err := openSite(ctx, s.cfg.Target)
	must(t, err)
	must(t, s.store.AddReceiver(ctx, store.Receiver{
		ID: "r1", Branch: BranchID(0), Name: "till", Kind: "webhook", Sealed: []byte("sealed"), MaxAttempts: 1, DeadlineMinutes: 1,
	}, "operator"))
	refused(`has the receiver "till"`, func(*Target) {})
	running.branches = slices.Repeat(running.branches, MaxBranches) // so that the guard looks often
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := running.guard(limited); !errors.Is(err, errExposed) {
		t.Errorf("a run went on with a new receiver: %v", err)
	}
}
