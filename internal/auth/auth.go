// Package auth decides who gets in. The credential is the API token, sent as
// a bearer token or exchanged once for a browser's cookie. Where a request
// comes from, or says that it comes from, lets nobody in.
package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"voiced/internal/dashboard/problem"
)

// Config is what a Guard needs.
type Config struct {
	// Token is the API token. If it is empty, nobody gets in.
	Token string
	// PublicURL is where browsers reach the server, if that is through a proxy.
	PublicURL string
}

// Guard checks requests. It keeps no state, so a cookie is good on every node
// and after a restart, until the token changes.
type Guard struct {
	token   string
	public  url.URL
	origins *http.CrossOriginProtection
}

// Refusal is an error that the one who asked may be told, with its HTTP status.
type Refusal struct {
	Status int
	reason string
}

func (r *Refusal) Error() string { return r.reason }

func refuse(status int, reason string) error { return &Refusal{status, reason} }

// Identify says who is asking.
func (g *Guard) Identify(w http.ResponseWriter, r *http.Request) (Principal, error) {
	if err := g.Admit(w, r); err != nil {
		return Principal{}, err
	}
	return Principal{Kind: KindOperator, Actor: "operator", Name: "Operator"}, nil
}

// While returns a context that ends with the request.
func (g *Guard) While(r *http.Request, _ Principal, _ string) (context.Context, context.CancelFunc) {
	return context.WithCancel(r.Context())
}

// The reasons for a refusal.
var (
	ErrNoToken     = refuse(401, "this server has no API token, so nobody can sign in: set VOICED_API_TOKEN and restart it")
	ErrSignedOut   = refuse(401, "this needs the API token: send it as `Authorization: Bearer TOKEN`, or sign in at /login")
	ErrWrongToken  = refuse(401, "that is not this server's API token")
	ErrCrossOrigin = refuse(403, "a page of another site may not act with this browser's sign-in")
)

// New returns a Guard.
func New(c Config) *Guard {
	// A token read from a file often ends in a newline, which no header can carry.
	g := &Guard{token: strings.TrimSpace(c.Token), origins: http.NewCrossOriginProtection()}
	if u, err := url.Parse(c.PublicURL); err == nil && g.origins.AddTrustedOrigin(u.Scheme+"://"+u.Host) == nil {
		g.public = *u
	}
	return g
}

// Require passes on the requests that Admit accepts, and answers the others
// with 401 or 403 as problem details.
func (g *Guard) Require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := g.Admit(w, r); err != nil {
			problem.Write(w, Refuse(w, err), err.Error())
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Refuse sets the headers that go with one of this package's errors, and returns its HTTP status.
func Refuse(w http.ResponseWriter, err error) int {
	if errors.Is(err, ErrCrossOrigin) {
		return http.StatusForbidden
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="voiced"`)
	return http.StatusUnauthorized
}

// Admit returns why a request may not go on, or nil. It renews an ageing
// cookie, so that a screen in daily use stays signed in.
func (g *Guard) Admit(w http.ResponseWriter, r *http.Request) error {
	if g.token == "" {
		return ErrNoToken
	}
	// Other schemes are left alone: a proxy in front may ask for its own password.
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.checkToken(token)
	}
	left := g.cookieLife(r)
	if left <= 0 {
		return ErrSignedOut
	}
	if err := g.CheckOrigin(r); err != nil {
		return err
	}
	if left < cookieLife-renewAfter {
		g.issue(w, r)
	}
	return nil
}

func (g *Guard) checkToken(token string) error {
	if g.token == "" {
		return ErrNoToken
	}
	// Hashed first, so that the time taken does not tell the length either.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.token))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
		return ErrWrongToken
	}
	return nil
}

// CheckOrigin refuses a write that another site's page sends.
func (g *Guard) CheckOrigin(r *http.Request) error {
	if r.Header.Get("Upgrade") != "" {
		// A WebSocket opens with a GET, but can do all that a write can.
		r = r.Clone(r.Context())
		r.Method = http.MethodPost
	}
	if g.origins.Check(r) != nil {
		return ErrCrossOrigin
	}
	return nil
}
