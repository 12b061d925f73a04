// Package web is the frame that every area of the dashboard is built on. A
// route can be added only through it, and only with the least role that may use
// it, so none can forget who is asking, its limits, or the audit trail.
package web

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"voiced/internal/auth"
	"voiced/internal/courier"
	"voiced/internal/idempotency"
	"voiced/internal/store"
	"voiced/kitchen"
)

// Config is what the areas share.
type Config struct {
	Store   *store.Store
	Kitchen *kitchen.Kitchen
	Courier *courier.Service
	Guard   *auth.Guard
	Keys    *idempotency.Keys
	Log     *slog.Logger
}

// Site is the handler for every path that the server has no other use for.
// Add its areas before it serves, and Close it when the server begins to shut down.
type Site struct {
	Config
	router chi.Router
	routes []Route
	areas  map[string]*Area
	enums  map[reflect.Type][]any
	views  map[string]*view
	alert  *alert
	feeds  *feeds
	limits *limits

	// open ends at Close.
	open        context.Context
	close       context.CancelFunc
	description func() []byte
}

// New returns a Site with no areas.
func New(c Config) *Site {
	s := &Site{
		Config: c, router: chi.NewRouter(), limits: newLimits(),
		areas: map[string]*Area{}, enums: map[reflect.Type][]any{}, views: map[string]*view{},
	}
	s.open, s.close = context.WithCancel(context.Background())
	s.feeds = newFeeds(s.open, c.Log)
	s.description = sync.OnceValue(s.describe)
	s.router.Use(protect, middleware.GetHead)
	s.router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.refuse(w, r, http.StatusNotFound, "there is nothing at this address")
	})
	s.router.MethodNotAllowed(s.wrongMethod)

	frame := s.Area("web", files)
	frame.Handle(Route{Method: http.MethodGet, Path: "/static/{area}/{name}", Role: auth.Anyone}, s.serveStatic)
	frame.Handle(Route{Method: http.MethodGet, Path: "/live/{views}", Role: auth.Kitchen, Stream: true}, s.stream)
	frame.Handle(Route{
		Method: http.MethodGet, Path: "/api/v1/openapi.json", Role: auth.Anyone,
		ID: "describeAPI", Summary: "This description", Produces: "application/json",
	}, func(w http.ResponseWriter, _ *Request) error {
		_, _ = w.Write(s.description()) // It fails only if the client has gone.
		return nil
	})
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// Close ends the streams, for which http.Server.Shutdown would wait for ever,
// and refuses new ones. It is safe to repeat.
func (s *Site) Close() {
	s.close()
	s.feeds.wait()
}

// Routes returns every route, and one for each live view.
func (s *Site) Routes() []Route { return slices.Clone(s.routes) }

// Area is one part of the dashboard, with its own templates and static files.
type Area struct {
	*Site
	name      string
	files     fs.FS
	templates *template.Template
}

// Area adds an area. Its name is its tag in the API's description, and a scope
// for tokens. files, which may be nil, holds templates/*.html and static/*,
// served as /static/NAME/*. It can also use the templates in borrowed.
func (s *Site) Area(name string, files fs.FS, borrowed ...fs.FS) *Area {
	if s.areas[name] != nil {
		panic(fmt.Sprintf("two areas are named %q", name))
	}
	a := &Area{s, name, files, template.Must(shell.Clone())}
	for _, f := range append(borrowed, files) {
		if f != nil {
			template.Must(a.templates.ParseFS(f, "templates/*.html"))
		}
	}
	s.areas[name] = a
	return a
}

// ContentPolicy lets a page load nothing from another site, and run no inline script or style.
const ContentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", ContentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *Site) wrongMethod(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, cmp.Or(r.URL.RawPath, r.URL.Path)) {
			allowed = append(allowed, method)
		}
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	s.refuse(w, r, http.StatusMethodNotAllowed, "this address does not take that method")
}
