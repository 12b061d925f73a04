package doctor

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/escpos/escpostest"
	"voiced/internal/speechws/fluxtest"
	"voiced/internal/square/squaretest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/internal/twilioapi"
	"voiced/internal/twilioapi/twiliotest"
)

const (
	secretKey = "a-secret-key-that-is-long-enough"
	dialStaff = `<?xml version="1.0"?><Response><Dial>+12025550111</Dial></Response>`
	// patience is for an overloaded machine: no test waits it out.
	patience = time.Minute
)

var must = storetest.Must

// site is an installation with nothing wrong: a real server behind a TLS proxy, and a branch "main" with its receivers.
type site struct {
	cfg     Config
	store   *store.Store
	courier *courier.Service
	twilio  *twiliotest.Server
	voice   twiliotest.Voice
	square  *squaretest.Server
	printer *escpostest.Printer
	direct  string
	posts   atomic.Int32
	// meddle, if set, sees each request at the proxy, and reports whether it has answered it.
	meddle atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newSite(t *testing.T) *site {
	s := &site{twilio: twiliotest.New(t), square: squaretest.New(t), printer: escpostest.New(t, 48)}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	s.direct = listener.Addr().String()
	pass := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.direct})
	proxy := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := s.meddle.Load(); meddle == nil || !(*meddle)(w, r) {
			pass.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)

	s.cfg = Config{Timeout: patience, TLS: proxy.Client().Transport.(*http.Transport).TLSClientConfig, Settings: speaking(t, strings.Clone)}
	s.cfg.DatabaseURL, s.cfg.RedisURL, s.cfg.PublicURL = testenv.Postgres(t), testenv.Redis(t), proxy.URL
	s.cfg.TwilioAuthToken, s.cfg.APIToken, s.cfg.SecretKey, s.cfg.AllowPrivate = twiliotest.Token, "the-api-token", secretKey, []string{"127.0.0.1"}
	log := slog.New(slog.DiscardHandler)
	server, err := app.Open(t.Context(), app.Config{Settings: s.cfg.Settings, Log: log})
	must(t, err)
	served := make(chan error, 1)
	go func() { served <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		<-served
		server.Close()
	})

	s.store = server.Store()
	couriers, err := s.cfg.Courier(log)
	must(t, err)
	s.courier = courier.New(s.store, couriers)
	must(t, s.store.SaveBranchAndMenu(t.Context(), branch.Branch{
		ID: "main", Name: "Main", Numbers: []string{twiliotest.Number}, StaffNumber: "+12025550111", Payment: branch.Payment{Over: 5000},
	}, storetest.Menu(t)))
	s.add(t, "main", "pos", "webhook", courier.Settings{Address: serve(t, func(http.ResponseWriter, *http.Request) { s.posts.Add(1) }) + "/path-as-password"})
	s.add(t, "main", "grill", "printer", courier.Settings{Address: s.printer.Address})
	s.add(t, "main", "texts", "sms", s.twilio.Settings())
	s.add(t, "main", "till", "square", courier.Settings{
		Address: s.square.URL, Secret: squaretest.Token, Options: map[string]string{"location": squaretest.Location, "unpaid": "cash", "delivery": "pickup", "signature_key": squaretest.SignatureKey},
	})
	// Like a TwiML Bin, it answers only what the account has signed.
	bin := elsewhere(serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm() // A form that cannot be read is not signed.
		if r.FormValue("AccountSid") != twiliotest.SID || !twilioapi.Signed(twiliotest.Token, twilioapi.Base(nil, r), r, r.PostForm) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		twiML(dialStaff)(w, r)
	}))
	s.voice = twiliotest.Voice{URL: proxy.URL + "/twilio/voice#rc=3", FallbackURL: bin + "/path-as-password"}
	s.twilio.SetVoice(s.voice)
	return s
}

func (s *site) add(t *testing.T, branchID, name, kind string, settings courier.Settings) (secret string) {
	t.Helper()
	secret, err := s.courier.AddReceiver(t.Context(), store.Receiver{Branch: branchID, Name: name, Kind: kind}, settings, "test")
	must(t, err)
	return secret
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// elsewhere gives a test's server another host name than the site's.
func elsewhere(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

func twiML(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/xml")
		_, _ = io.WriteString(w, body)
	}
}

// speaking names a recogniser, and a voice that says what say makes of its text.
func speaking(t *testing.T, say func(string) string) app.Settings {
	routes := http.NewServeMux()
	routes.Handle("/v2/listen", new(fluxtest.Vendor))
	routes.HandleFunc("/tts", func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		var request struct {
			ID   string `json:"context_id"`
			Text string `json:"transcript"`
		}
		for conn.ReadJSON(&request) == nil { // which fails if the writes do
			if request.Text != phrase { // The server's own phrases need no words.
				request.Text = "hm"
			}
			_ = conn.WriteJSON(map[string]any{"type": "chunk", "context_id": request.ID, "data": fluxtest.Say(say(request.Text))})
			_ = conn.WriteJSON(map[string]any{"type": "done", "context_id": request.ID, "done": true})
		}
	})
	base := "ws" + strings.TrimPrefix(serve(t, routes.ServeHTTP), "http")
	return app.Settings{STTURL: base + "/v2/listen", STTKey: fluxtest.Key, TTSURL: base + "/tts"}
}

// examine is Run, and holds every report to what all of them promise.
func examine(t *testing.T, cfg Config) Report {
	t.Helper()
	report := Run(t.Context(), cfg)
	for _, r := range report {
		if r.Found == "" || (r.Fix == "") != (r.Status == OK) {
			t.Errorf("%+v must say what it found, and how to fix it unless it is ok", r)
		}
	}
	for _, secret := range []string{secretKey, twiliotest.Token, squaretest.Token, fluxtest.Key, "the-api-token", "path-as-password", "hunter2"} {
		if strings.Contains(printed(report), secret) {
			t.Errorf("%s is printed:\n%s", secret, printed(report))
		}
	}
	return report
}

func printed(report Report) string {
	var text strings.Builder
	_ = report.Write(&text) // A Builder never fails.
	return text.String()
}

func expect(t *testing.T, report Report, name string, status Status, words string) {
	t.Helper()
	if !slices.ContainsFunc(report, func(r Result) bool {
		return r.Name == name && r.Status == status && strings.Contains(r.Found+" "+r.Fix, words)
	}) {
		t.Errorf("no %s %q that says %q in:\n%s", status, name, words, printed(report))
	}
}
