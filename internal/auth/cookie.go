package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"voiced/internal/store"
)

const (
	// sessionLife runs from a session's last use.
	sessionLife = 30 * 24 * time.Hour
	// cookieLife is the longest that browsers allow. The database decides when a session ends.
	cookieLife = 400 * 24 * time.Hour
	// operatorPrefix marks a cookie that is good only while the operator's token stays the same.
	operatorPrefix = "op."
)

// SignIn gives the browser a session, if token is the operator's.
func (g *Guard) SignIn(w http.ResponseWriter, r *http.Request, token string) error {
	if err := g.checkOperator(r, strings.TrimSpace(token)); err != nil {
		return err
	}
	return g.begin(w, r, func(*store.Tx) (store.Credential, error) { return session(r, KindOperator, operator.Actor), nil })
}

func session(r *http.Request, kind Kind, actor string) store.Credential {
	return store.Credential{ID: newID("session"), Kind: string(kind), Actor: actor, Name: device(r.UserAgent()), ExpiresAt: new(time.Now().Add(sessionLife))}
}

// begin stores the credential that earn gives, in earn's transaction, and hands it to the browser in place of any that it had.
func (g *Guard) begin(w http.ResponseWriter, r *http.Request, earn func(*store.Tx) (store.Credential, error)) error {
	secret := rand.Text()
	err := g.store.Transact(r.Context(), func(tx *store.Tx) error {
		c, err := earn(tx)
		if err != nil {
			return err
		}
		if Kind(c.Kind) == KindOperator {
			secret = operatorPrefix + secret
		}
		c.Hash = g.hashCookie(secret)
		return tx.AddCredential(r.Context(), c)
	})
	if err == nil {
		_ = g.end(r.Context(), r) // If it stays, no browser holds it any more.
		g.setCookie(w, r, secret)
	}
	return err
}

// SignOut ends the browser's session, or unpairs its tablet.
func (g *Guard) SignOut(w http.ResponseWriter, r *http.Request) error {
	if err := g.end(r.Context(), r); err != nil {
		return err
	}
	g.setCookie(w, r, "")
	return nil
}

func (g *Guard) end(ctx context.Context, r *http.Request) error {
	for _, cookie := range r.CookiesNamed(cookieName(r)) {
		h, err := g.store.Holder(ctx, g.hashCookie(cookie.Value))
		if err == nil {
			err = g.store.EndSession(ctx, h.Actor, h.ID)
		}
		if !errors.Is(err, store.ErrNoCredential) {
			return err
		}
	}
	return nil
}

// hashCookie differs from a token's hash, so that neither can be used as the other.
func (g *Guard) hashCookie(secret string) []byte {
	if strings.HasPrefix(secret, operatorPrefix) {
		return hash("operator " + strconv.Quote(secret) + g.token)
	}
	return hash("cookie " + secret)
}

func (g *Guard) setCookie(w http.ResponseWriter, r *http.Request, secret string) {
	seconds := int(cookieLife.Seconds())
	if secret == "" {
		seconds = -1
	}
	w.Header().Del("Set-Cookie")
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: secret, Path: "/", MaxAge: seconds,
		HttpOnly: true, Secure: g.overHTTPS(r),
		// Strict would drop the cookie when the sign-in link is clicked on another site.
		SameSite: http.SameSiteLaxMode,
	})
}

// cookieName holds the port, because a browser shares cookies between all the ports of a host.
func cookieName(r *http.Request) string {
	if _, port, err := net.SplitHostPort(r.Host); err == nil {
		if n, err := strconv.ParseUint(port, 10, 16); err == nil {
			return "voiced_" + strconv.FormatUint(n, 10)
		}
	}
	return "voiced"
}

// overHTTPS may believe the headers: a lie can only make the liar's own cookie stricter.
func (g *Guard) overHTTPS(r *http.Request) bool {
	return r.TLS != nil ||
		strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") ||
		g.public.Scheme == "https" && strings.EqualFold(r.Host, g.public.Host)
}

// Origin starts a link to this server: the public URL, or else the address that the request used.
func (g *Guard) Origin(r *http.Request) string {
	switch {
	case g.public.Host != "":
		return g.public.Scheme + "://" + g.public.Host
	case g.overHTTPS(r):
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// device helps a person to tell their sessions apart.
func device(userAgent string) string {
	first := func(otherwise string, signs ...string) string {
		for _, sign := range signs {
			if mark, name, renamed := strings.Cut(sign, "="); strings.Contains(userAgent, mark) && renamed {
				return name
			} else if strings.Contains(userAgent, mark) {
				return mark
			}
		}
		return otherwise
	}
	return first("A browser", "Edg=Edge", "Firefox", "Chrome", "Safari") + " on " +
		first("an unknown device", "iPhone", "iPad", "Android", "Windows", "Macintosh=Mac", "CrOS=ChromeOS", "Linux")
}
