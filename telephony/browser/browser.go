// Package browser is a telephony.Line for a web page, or any other WebSocket
// client. Besides audio it carries typed turns, captions and the cart.
// docs/twilio.md describes the protocol.
package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	"voiced/order"
	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/internal/socket"
)

// Config sets up the handler.
type Config struct {
	// Handler runs each call. Its Line is also a telephony.Display.
	Handler telephony.Handler
	// Admit, if set, may turn a call away: with 404 for telephony.ErrNoBranch,
	// and with 503 for any other error.
	Admit func(context.Context, telephony.Info) error
	// Logger defaults to slog.Default.
	Logger *slog.Logger
}

const (
	admitTimeout = 5 * time.Second
	maxBranch    = 128
)

var callID = regexp.MustCompile(`^[A-Za-z0-9_-]{16,64}$`)

type server struct {
	Config
	liveness socket.Liveness
}

// New returns the handler for the socket, whose query has a branch and may have
// a from. It refuses pages from other sites, but authenticates nobody: wrap it.
//
// A client that names its call with call=ID can connect to it again. Its Line
// has Info.Again, and is a telephony.Releaser.
//
// A request lasts as long as its call, and the call gets its context. To reach
// calls when the server stops, set http.Server.BaseContext.
func New(cfg Config) (http.Handler, error) {
	if cfg.Handler == nil {
		return nil, errors.New("browser: Config.Handler is nil")
	}
	cfg.Logger = cmp.Or(cfg.Logger, slog.Default())
	// A client that only types sends nothing for a long time, but answers pings.
	return &server{cfg, socket.Liveness{Timeout: time.Minute, Ping: 20 * time.Second}}, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, query := r.Context(), r.URL.Query()
	info := telephony.Info{
		Kind:   "browser",
		ID:     "WB" + rand.Text(),
		From:   digits.Number(query.Get("from")),
		Branch: query.Get("branch"),
	}
	if info.Branch == "" || len(info.Branch) > maxBranch {
		http.Error(w, fmt.Sprintf("name the branch with ?branch=ID, in at most %d bytes", maxBranch), http.StatusBadRequest)
		return
	}
	if info.From == "" && query.Get("from") != "" {
		http.Error(w, "from must be a phone number of 7 to 15 digits", http.StatusBadRequest)
		return
	}
	if info.Again = query.Has("call"); info.Again {
		if info.ID = query.Get("call"); !callID.MatchString(info.ID) {
			http.Error(w, "call must be a random id of 16 to 64 letters, digits, - or _", http.StatusBadRequest)
			return
		}
	}
	switch err := s.admit(ctx, info); {
	case errors.Is(err, telephony.ErrNoBranch):
		http.Error(w, fmt.Sprintf("there is no branch %q", info.Branch), http.StatusNotFound)
		return
	case err != nil:
		s.Logger.WarnContext(ctx, "call not admitted", "line", info.Kind, "call", info.ID, "error", err)
		http.Error(w, "calls cannot be taken right now", http.StatusServiceUnavailable)
		return
	}
	conn, err := socket.Accept(w, r, false)
	if err != nil {
		s.Logger.WarnContext(ctx, "socket refused", "line", info.Kind, "error", err)
		return
	}
	l := socket.Open(conn, info, format{}, s.liveness)
	var served telephony.Line = line{l, l}
	if info.Again {
		served = namedLine{line{l, l}}
	}
	l.Serve(ctx, s.Logger, func() { s.Handler(ctx, served) })
}

func (s *server) admit(ctx context.Context, info telephony.Info) error {
	if s.Admit == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, admitTimeout)
	defer cancel()
	return s.Admit(ctx, info)
}

type line struct {
	telephony.Line
	socket *socket.Line
}

// namedLine is the line of a client that can come back.
type namedLine struct{ line }

// Release implements telephony.Releaser.
func (l namedLine) Release() { l.socket.Release() }

// Show implements telephony.Display.
func (l line) Show(u telephony.Update) error {
	if (u.Caption == nil) == (u.Cart == nil) {
		return errors.New("an update must hold either a caption or a cart")
	}
	kind := "caption"
	if u.Cart != nil {
		kind = "cart"
		if u.Cart.Lines == nil {
			cart := *u.Cart
			cart.Lines = []order.TicketLine{} // A page can always loop over them.
			u.Cart = &cart
		}
	}
	msg, err := json.Marshal(struct {
		Type string `json:"type"`
		telephony.Update
	}{kind, u})
	if err != nil {
		return err
	}
	return l.socket.Send(msg)
}
