package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	cookieLife = 30 * 24 * time.Hour
	renewAfter = 24 * time.Hour
)

// SignIn gives the browser a cookie, if token is the API token.
func (g *Guard) SignIn(w http.ResponseWriter, r *http.Request, token string) error {
	if err := g.CheckOrigin(r); err != nil {
		return err
	}
	if err := g.checkToken(token); err != nil {
		return err
	}
	g.issue(w, r)
	return nil
}

// SignOut takes the browser's cookie away.
func (g *Guard) SignOut(w http.ResponseWriter, r *http.Request) error {
	if err := g.CheckOrigin(r); err != nil {
		return err
	}
	g.setCookie(w, r, "", -1)
	return nil
}

func (g *Guard) issue(w http.ResponseWriter, r *http.Request) {
	expiry := strconv.FormatInt(time.Now().Add(cookieLife).Unix(), 10)
	g.setCookie(w, r, expiry+"."+g.sign(expiry), int(cookieLife.Seconds()))
}

func (g *Guard) sign(expiry string) string {
	mac := hmac.New(sha256.New, []byte(g.token))
	mac.Write([]byte("voiced browser until " + expiry))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// cookieLife is how long the request's cookie has left. It is not positive if there is no good one.
func (g *Guard) cookieLife(r *http.Request) time.Duration {
	var left time.Duration
	for _, c := range r.CookiesNamed(cookieName(r)) {
		expiry, signature, _ := strings.Cut(c.Value, ".")
		seconds, err := strconv.ParseInt(expiry, 10, 64)
		if err == nil && hmac.Equal([]byte(signature), []byte(g.sign(expiry))) {
			left = max(left, time.Until(time.Unix(seconds, 0)))
		}
	}
	return left
}

func (g *Guard) setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/", MaxAge: seconds,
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
