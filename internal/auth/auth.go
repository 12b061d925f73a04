// Package auth decides who gets in: the operator by VOICED_API_TOKEN, people by
// password, tablets by a pairing code, and programs by an API token. Where a
// request comes from, or says that it comes from, lets nobody in.
package auth

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"voiced/internal/store"
)

// Config is what a Guard needs.
type Config struct {
	Store *store.Store
	// Token is the operator's. If it is empty, there is no operator.
	Token string
	// PublicURL is where browsers reach the server, if that is through a proxy.
	PublicURL string
	// Cost is that of hashing a password. Zero is the default.
	Cost Cost
}

// Guard checks requests, and makes and ends credentials. Those are all in
// the database, so they hold on every node and across restarts.
type Guard struct {
	store     *store.Store
	token     string
	public    url.URL
	origins   *http.CrossOriginProtection
	passwords *hasher
	guesses   *guesses
}

// RefusedError is an error that the one who asked may be told, with its HTTP status.
type RefusedError struct {
	Status int
	reason string
}

func (r *RefusedError) Error() string { return r.reason }

func refuse(status int, reason string) error { return &RefusedError{status, reason} }

// The reasons for a refusal.
var (
	ErrSignedOut   = refuse(http.StatusUnauthorized, "this needs an API token, sent as `Authorization: Bearer TOKEN`, or a sign-in at /login")
	ErrWrongToken  = refuse(http.StatusUnauthorized, "that is not this server's API token, or it was revoked or has expired")
	ErrCrossOrigin = refuse(http.StatusForbidden, "a page of another site may not act with this browser's sign-in")
)

const (
	// tokenPrefix lets a scanner for leaked secrets, and Identify, tell an API token.
	tokenPrefix = "voiced_"
	// touchEvery is how exact a credential's time of last use is.
	touchEvery = 5 * time.Minute
	// recheckEvery is how soon a stream notices that its credential has expired.
	recheckEvery = time.Minute
)

var operator = Principal{Kind: KindOperator, Actor: "operator", Name: "Operator"}

// New returns a Guard.
func New(c Config) *Guard {
	// A token read from a file often ends in a newline, which no header can carry.
	g := &Guard{store: c.Store, token: strings.TrimSpace(c.Token), origins: http.NewCrossOriginProtection(), passwords: newHasher(c.Cost), guesses: newGuesses()}
	if u, err := url.Parse(c.PublicURL); err == nil && g.origins.AddTrustedOrigin(u.Scheme+"://"+u.Host) == nil {
		g.public = *u
	}
	return g
}

// Identify says who is asking. It renews a session, so that a screen in use stays signed in.
func (g *Guard) Identify(w http.ResponseWriter, r *http.Request) (Principal, error) {
	// Other schemes are left alone: a proxy in front may ask for its own password.
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.byToken(r, strings.TrimSpace(token))
	}
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return Principal{}, ErrSignedOut
	}
	h, err := g.store.Holder(r.Context(), g.hashCookie(cookie.Value))
	if errors.Is(err, store.ErrNoCredential) {
		return Principal{}, ErrSignedOut
	}
	if err := cmp.Or(err, g.CheckOrigin(r)); err != nil {
		return Principal{}, err
	}
	if g.touch(r.Context(), h) {
		g.setCookie(w, r, cookie.Value)
	}
	return principalOf(h), nil
}

func (g *Guard) byToken(r *http.Request, token string) (Principal, error) {
	if strings.HasPrefix(token, tokenPrefix) && !g.isOperators(token) {
		switch h, err := g.store.Holder(r.Context(), hash(token)); {
		case err == nil:
			g.touch(r.Context(), h)
			return principalOf(h), nil
		case !errors.Is(err, store.ErrNoCredential):
			return Principal{}, err
		}
	}
	if err := g.checkOperator(r, token); err != nil {
		return Principal{}, err
	}
	return operator, nil
}

// isOperators compares hashes, so that the time taken does not tell the length either.
func (g *Guard) isOperators(token string) bool {
	return g.token != "" && hmac.Equal(hash(token), hash(g.token))
}

// touch notes a use now and then, and reports whether it did. A failure refuses nobody.
func (g *Guard) touch(ctx context.Context, h store.Holder) bool {
	if h.UsedAt != nil && time.Since(*h.UsedAt) < touchEvery {
		return false
	}
	if h.Branch == "" {
		h.ExpiresAt = new(time.Now().Add(sessionLife))
	}
	return g.store.TouchCredential(ctx, h.ID, h.ExpiresAt) == nil
}

func principalOf(h store.Holder) Principal {
	p := Principal{
		Kind: Kind(h.Kind), Actor: h.Actor, Name: cmp.Or(h.Person, h.Name), Roles: map[string]Role{},
		ReadOnly: h.ReadOnly, Areas: h.Areas, Credential: h.ID, hash: h.Hash,
	}
	if p.Kind == KindOperator {
		p.Name = operator.Name
	}
	if h.Branch != "" {
		p.Roles[h.Branch] = Role(h.Role)
	}
	for branchID, role := range h.Roles {
		p.Roles[branchID] = Role(role)
	}
	return p
}

// While returns a context that ends with ctx, or once the credential has gone
// or its role at the branch has changed, on whichever node that was done.
func (g *Guard) While(ctx context.Context, who Principal, branchID string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if who.hash == nil {
		return ctx, cancel
	}
	changed, stop := g.store.WatchAccess(who.Actor)
	go func() {
		defer cancel()
		defer stop()
		for {
			wait := recheckEvery
			switch h, err := g.store.Holder(ctx, who.hash); {
			case errors.Is(err, store.ErrNoCredential), err == nil && principalOf(h).RoleAt(branchID) != who.RoleAt(branchID):
				return
			case err != nil: // An outage signs nobody out.
				wait = 2 * time.Second
			}
			select {
			case <-ctx.Done():
				return
			case <-changed:
			case <-time.After(wait):
			}
		}
	}()
	return ctx, cancel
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

// hash is enough for a secret of 128 random bits, which cannot be guessed from it.
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func newID(kind string) string { return kind + ":" + strings.ToLower(rand.Text()[:16]) }
