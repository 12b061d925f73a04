// Package dashboard serves what staff and their programs see: pages that are
// rendered here and kept live by server-sent events, and the JSON API.
package dashboard

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/problem"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/menu"
)

// Store is what the dashboard reads.
type Store interface {
	Branches(ctx context.Context) ([]branch.Branch, error)
	Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error)
	Menu(ctx context.Context, version string) (*menu.Menu, error)
	Order(ctx context.Context, branchID, orderID string) (store.Order, error)
	Orders(ctx context.Context, branchID, cursor string, limit int) (page []store.Order, next string, err error)
	OpenOrders(ctx context.Context, branchID string) ([]store.Order, error)
	WatchOrders(branchID string) (changed <-chan struct{}, stop func())
}

// Kitchen is what the dashboard changes orders through.
type Kitchen interface {
	Advance(ctx context.Context, branchID, orderID string, version int, status store.Status, actor string) error
}

// Config is what a Dashboard needs.
type Config struct {
	Store   Store
	Kitchen Kitchen
	Guard   *auth.Guard
	// Writes, if set, wraps the API's routes once a request has been let in.
	Writes func(http.Handler) http.Handler
	// Logger defaults to slog.Default.
	Logger *slog.Logger
}

// Dashboard is the handler for every path that the server has no other use
// for. It checks credentials itself.
type Dashboard struct {
	store   Store
	kitchen Kitchen
	guard   *auth.Guard
	log     *slog.Logger
	router  chi.Router
	feeds   *feeds
}

// queryTimeout turns a database that hangs into an error that can be shown.
const queryTimeout = 5 * time.Second

// New returns a Dashboard. Close it when the server begins to shut down.
func New(c Config) *Dashboard {
	d := &Dashboard{store: c.Store, kitchen: c.Kitchen, guard: c.Guard, log: cmp.Or(c.Logger, slog.Default())}
	d.feeds = newFeeds(d.store, d.log)

	r := chi.NewRouter()
	r.Use(protect, middleware.GetHead)
	r.NotFound(func(w http.ResponseWriter, r *http.Request) {
		d.refuse(w, r, http.StatusNotFound, "there is nothing at this address")
	})
	r.MethodNotAllowed(d.wrongMethod)
	r.Get("/static/{name}", serveStatic)
	r.Get("/login", d.login)
	r.Post("/login", d.login)
	r.Post("/logout", d.logout)
	r.Get("/api/v1/openapi.json", serveDescription)
	r.With(d.guard.Require).Get("/live/{view}", d.stream)

	pages := r.With(d.requireSignIn, withDeadline)
	pages.Get("/", d.callPage)
	pages.Get("/kitchen", d.kitchenPage)

	api := r.With(d.guard.Require, withDeadline)
	if c.Writes != nil {
		api = api.With(c.Writes, withDeadline) // it gives a write a context of its own
	}
	api.Get("/api/v1/branches/{branch}/orders", d.listOrders)
	api.Post("/api/v1/branches/{branch}/orders/{order}/advance", d.advanceOrder)

	d.router = r
	return d
}

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) { d.router.ServeHTTP(w, r) }

// Close ends the event streams, for which http.Server.Shutdown would wait for
// ever, and refuses new ones. It is safe to repeat.
func (d *Dashboard) Close() { d.feeds.close() }

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func withDeadline(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (d *Dashboard) wrongMethod(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if d.router.Match(chi.NewRouteContext(), method, cmp.Or(r.URL.RawPath, r.URL.Path)) {
			allowed = append(allowed, method)
		}
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	d.refuse(w, r, http.StatusMethodNotAllowed, "this address does not take that method")
}

// fail answers with what an error of the store or the kitchen means to the client.
func (d *Dashboard) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, branch.ErrUnknown):
		d.refuse(w, r, http.StatusNotFound, "there is no such branch")
	case errors.Is(err, store.ErrNoOrder):
		d.refuse(w, r, http.StatusNotFound, "this branch has no such order")
	case errors.Is(err, store.ErrBadCursor):
		d.refuse(w, r, http.StatusBadRequest, err.Error())
	case errors.Is(err, kitchen.ErrConflict):
		d.refuse(w, r, http.StatusConflict, err.Error())
	case store.Transient(err) || errors.Is(err, context.Canceled):
		w.Header().Set("Retry-After", "2")
		d.refuse(w, r, http.StatusServiceUnavailable, "the database is not answering: try again in a moment")
	default:
		d.log.ErrorContext(r.Context(), "request failed", "route", chi.RouteContext(r.Context()).RoutePattern(), "error", err)
		d.refuse(w, r, http.StatusInternalServerError, "something went wrong, and the server's log says what")
	}
}

// refuse answers a program with problem details, and a person with a page.
func (d *Dashboard) refuse(w http.ResponseWriter, r *http.Request, status int, detail string) {
	if strings.HasPrefix(r.URL.Path, "/api/") || strings.HasPrefix(r.URL.Path, "/live/") {
		problem.Write(w, status, detail)
		return
	}
	d.render(w, r, status, "error", page{Title: http.StatusText(status), Fault: sentence(detail)})
}
