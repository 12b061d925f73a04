package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"voiced/internal/auth"
	"voiced/internal/branch"
)

// Branch starts the path of an API route that belongs to a branch.
const Branch = "/api/v1/branches/{branch}"

const (
	// queryTimeout turns a database that hangs into an error that can be shown.
	queryTimeout = 5 * time.Second
	defaultBody  = 4096
)

// Route says what a route is, and who may use it.
type Route struct {
	Method, Path string
	// Role is the least that may use it. Kitchen, Manager and Owner are needed
	// at the branch that {branch} names, or else ?branch=.
	Role auth.Role

	// ID, such as listOrders, and Summary describe a route under /api/. ID also
	// names a change in the audit trail.
	ID, Summary, Description string
	// Faults gives the meaning of the statuses that the handler itself refuses with.
	Faults map[int]string
	// Status is that of success: 200 unless it is set, or 204 for an answer of None.
	Status int
	// Produces is the media type of an answer that is not made from a Go type.
	Produces string
	// Consumes is that of a body that the handler reads itself, from Request.Body.
	Consumes string

	// MaxBody is in bytes, by default 4096. Timeout is by default 5 s.
	MaxBody int64
	Timeout time.Duration
	// Stream lifts the timeout. The request's context ends instead when the
	// credential is revoked or the server stops.
	Stream bool
	// Socket marks a Stream that is a call, and so counts toward the limit on calls instead.
	Socket bool
	// Logged leaves the audit trail to the handler: it writes its own entry in
	// the change's transaction, or changes nothing.
	Logged bool
	// NoTokens refuses API tokens, so that one cannot make a credential that outlives it.
	NoTokens bool
	// Secret keeps the answer from being stored under an Idempotency-Key.
	Secret bool

	// Area and Page are filled in.
	Area string
	Page bool

	in, out reflect.Type
}

// OfBranch reports whether the route belongs to a branch.
func (r Route) OfBranch() bool {
	return r.Role == auth.Kitchen || r.Role == auth.Manager || r.Role == auth.Owner || strings.Contains(r.Path, "{branch}")
}

func (r Route) writes() bool { return r.Method != http.MethodGet }

func (r Route) inAPI() bool { return strings.HasPrefix(r.Path, "/api/") }

// Request is a request that has been let in.
type Request struct {
	*http.Request
	Who auth.Principal
	// Branch is the branch that the route belongs to, and Role is theirs at it.
	// A stream that opens while the database is down has only its ID.
	Branch branch.Snapshot
	Role   auth.Role

	// Subject and Detail go into the audit trail, so must hold no personal data
	// or secret. Subject starts as the path's parameters after the branch.
	Subject, Detail string

	body []byte
}

// Param returns a part of the path, which chi leaves escaped if any of it is unusual.
func (r *Request) Param(name string) string {
	value := chi.URLParam(r.Request, name)
	if plain, err := url.PathUnescape(value); r.URL.RawPath != "" && err == nil {
		return plain
	}
	return value
}

// Handler answers a request, or returns an error before it has written anything.
type Handler func(w http.ResponseWriter, r *Request) error

// Handle adds a route that writes its own answer: a download, a stream, a socket.
func (a *Area) Handle(route Route, handle Handler) {
	route.Area, route.MaxBody, route.Timeout = a.name, cmp.Or(route.MaxBody, defaultBody), cmp.Or(route.Timeout, queryTimeout)
	if fault := a.check(route); fault != "" {
		panic(fmt.Sprintf("%s %s %s", route.Method, route.Path, fault))
	}
	a.routes = append(a.routes, route)
	a.router.MethodFunc(route.Method, route.Path, func(w http.ResponseWriter, plain *http.Request) {
		r := &Request{Request: plain}
		if err := a.serve(w, r, route, handle); err != nil {
			a.fail(w, r, route, err)
		}
	})
}

func (s *Site) check(route Route) (fault string) {
	switch {
	case !route.Role.Valid():
		return "has no role"
	case route.OfBranch() && !route.Role.Includes(auth.Kitchen):
		return "names a branch, and asks for no role at it"
	case route.inAPI() && (route.ID == "" || route.Summary == ""):
		return "needs an ID and a summary"
	case route.inAPI() && route.OfBranch() && !strings.HasPrefix(route.Path, Branch):
		return "must start with " + Branch
	case route.writes() && route.OfBranch() && route.ID == "":
		return "needs an ID for the audit trail"
	}
	for _, other := range s.routes {
		if other.Method == route.Method && other.Path == route.Path || route.ID != "" && other.ID == route.ID {
			return "has the path or the ID of another route"
		}
	}
	return ""
}

func (s *Site) serve(w http.ResponseWriter, r *Request, route Route, handle Handler) error {
	if err := s.admit(w, r, route); err != nil {
		return err
	}
	if route.Produces != "" {
		w.Header().Set("Content-Type", route.Produces)
	}
	switch {
	case route.Stream:
		return s.serveStream(w, r, route, handle)
	case route.writes():
		return s.serveWrite(w, r, route, handle)
	}
	return withTimeout(w, r, route, handle)
}

func withTimeout(w http.ResponseWriter, r *Request, route Route, handle Handler) error {
	ctx, cancel := context.WithTimeout(r.Context(), route.Timeout)
	defer cancel()
	r.Request = r.WithContext(ctx)
	return handle(w, r)
}

func (s *Site) serveStream(w http.ResponseWriter, r *Request, route Route, handle Handler) error {
	if s.open.Err() != nil {
		return Fail(http.StatusServiceUnavailable, "the server is shutting down")
	}
	if !route.Socket {
		leave, err := s.limits.openStream(r.Branch.ID)
		if err != nil {
			return err
		}
		defer leave()
	}
	ctx, cancel := s.Guard.While(r.Context(), r.Who, r.Branch.ID)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	r.Request = r.WithContext(ctx)
	if route.Produces == "text/event-stream" {
		w.Header().Set("X-Accel-Buffering", "no") // for nginx
	}
	return handle(w, r)
}
