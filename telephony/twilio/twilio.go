// Package twilio is a telephony.Line on Twilio's voice webhook and Media
// Streams.
//
// A call is three requests. The webhook is answered with a socket's URL and a
// token for it; the socket carries the call; and when the socket closes, Twilio
// asks the stream's action what to do with a caller who is still there: hang
// up, dial the staff, or open a new stream. Each request may reach another node.
package twilio

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"voiced/internal/twilioapi"
	"voiced/telephony"
)

// Config sets up the handler.
type Config struct {
	// AuthToken is the Twilio account's. It checks signatures, and signs stream
	// tokens. Without it every request is refused, unless AllowUnsigned is set.
	AuthToken string
	// PublicURL is where Twilio reaches this server, up to but without /twilio.
	// A proxy must strip any path in it. If it is empty, it is taken from each
	// request's Host and X-Forwarded-Proto.
	PublicURL string
	// AllowUnsigned takes calls from anyone. It is for a developer's own machine,
	// and cannot be set with AuthToken or PublicURL.
	AllowUnsigned bool
	// Handler runs each stream. Its Line is also a telephony.Transferer and a
	// telephony.Releaser. The functions below it are optional.
	Handler telephony.Handler
	// Admit may turn a call away at the webhook. For telephony.ErrNoBranch the
	// caller hears that the number takes no orders, for ErrLoop they get busy,
	// ErrBlocked rejects them, and for ErrDraining the answer is 503. After any other
	// error they go to the staff, or else get busy for ErrFull, and otherwise an apology.
	Admit func(context.Context, telephony.Info) error
	// Divert may send a call that was admitted to the staff first. After an error
	// the caller gets busy for telephony.ErrLoop, and otherwise an apology.
	Divert func(context.Context, telephony.Info) (Diversion, error)
	// Plan is asked about a call whose stream broke, ran on another node, or ended
	// in a transfer that nobody took. By default the call has Failed.
	Plan func(context.Context, telephony.Info) Plan
	// Staff returns the number that takes a call which the Handler cannot, or "".
	Staff func(context.Context, telephony.Info) string
	// OnTransfer is told how each transfer goes. With Taken, Info may have only its Kind and ID.
	OnTransfer func(context.Context, telephony.Info, Progress)
	// Once returns what decide first returned under a key, on any node, and keeps
	// no nil. It is how a repeated webhook gets the first answer, and a token works once.
	Once func(ctx context.Context, key [sha256.Size]byte, decide func() []byte) []byte
	// Logger defaults to slog.Default.
	Logger *slog.Logger
}

const (
	kind       = "twilio"
	voicePath  = "/twilio/voice"
	mediaPath  = "/twilio/media"
	actionPath = "/twilio/action/"
)

type server struct {
	Config
	mux     *http.ServeMux
	public  *url.URL // Nil if there is none.
	tokens  tokens
	streams streams
	// startTimeout is for the start message, and mediaTimeout for each after it.
	startTimeout, mediaTimeout time.Duration
}

// New returns the handler for every path under /twilio/, which must reach it
// unchanged. Twilio's voice webhook is POST /twilio/voice.
//
// The socket's request lasts as long as its call, and the call gets its context.
// To reach calls when the server stops, set http.Server.BaseContext.
func New(cfg Config) (http.Handler, error) {
	if cfg.Handler == nil {
		return nil, errors.New("twilio: Config.Handler is nil")
	}
	if cfg.AllowUnsigned && (cfg.AuthToken != "" || cfg.PublicURL != "") {
		return nil, errors.New("unsigned Twilio requests cannot be allowed when there is an auth token or a public URL")
	}
	public, err := parsePublicURL(cfg.PublicURL)
	if err != nil {
		return nil, err
	}
	cfg.fillIn()
	s := &server{
		Config: cfg, mux: http.NewServeMux(), public: public, tokens: newTokens(cfg.AuthToken),
		startTimeout: 10 * time.Second, mediaTimeout: 30 * time.Second,
	}
	s.mux.Handle("POST "+voicePath, s.webhook(s.voice))
	s.mux.HandleFunc("GET "+mediaPath, s.media)
	s.mux.Handle("POST "+actionPath+"{stream}", s.webhook(s.action))
	s.mux.Handle("POST "+actionPath+"{stream}/dial", s.webhook(s.afterDial))
	s.mux.Handle("POST "+actionPath+"{stream}/screen", s.webhook(s.screen))
	s.mux.Handle("POST "+actionPath+"{stream}/accept", s.webhook(s.accept))
	return s, nil
}

func (c *Config) fillIn() {
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Admit == nil {
		c.Admit = func(context.Context, telephony.Info) error { return nil }
	}
	if c.Divert == nil {
		c.Divert = func(context.Context, telephony.Info) (Diversion, error) { return Diversion{}, nil }
	}
	if c.Plan == nil {
		c.Plan = func(context.Context, telephony.Info) Plan { return Plan{Failed: true} }
	}
	if c.Staff == nil {
		c.Staff = func(context.Context, telephony.Info) string { return "" }
	}
	if c.OnTransfer == nil {
		c.OnTransfer = func(context.Context, telephony.Info, Progress) {}
	}
	if c.Once == nil {
		c.Once = func(_ context.Context, _ [sha256.Size]byte, decide func() []byte) []byte { return decide() }
	}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// parsePublicURL does not quote the URL in its errors: it may hold a password.
func parsePublicURL(raw string) (*url.URL, error) {
	if raw == "" {
		return nil, nil
	}
	u, err := url.Parse(strings.TrimRight(raw, "/"))
	switch {
	case err != nil, u.Scheme != "https" && u.Scheme != "http", u.Hostname() == "":
		return nil, errors.New("the public URL must look like https://voice.example.com")
	case u.User != nil, strings.ContainsAny(raw, "?#"):
		return nil, errors.New("the public URL cannot have a user name, a query or a fragment")
	case strings.HasSuffix(u.Path, voicePath):
		return nil, errors.New("the public URL is the server's, not the webhook's: leave out " + voicePath)
	}
	return u, nil
}

// base returns this server's URL as Twilio knows it.
func (s *server) base(r *http.Request) url.URL { return twilioapi.Base(s.public, r) }

// socketBase is base with the scheme wss, or ws.
func (s *server) socketBase(r *http.Request) url.URL {
	u := s.base(r)
	u.Scheme = "ws" + strings.TrimPrefix(u.Scheme, "http")
	return u
}
