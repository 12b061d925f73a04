package auth_test

import (
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/auth"
)

const (
	token = "correct-horse"
	home  = "http://127.0.0.1:8080/"
)

func request(method, url string, headers ...string) *http.Request {
	r := httptest.NewRequest(method, url, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func signIn(t *testing.T, g *auth.Guard, token string, r *http.Request) *http.Cookie {
	t.Helper()
	w := httptest.NewRecorder()
	if err := g.SignIn(w, r, token); err != nil {
		t.Fatal(err)
	}
	return cookieOf(t, w)
}

func cookieOf(t *testing.T, w *httptest.ResponseRecorder) *http.Cookie {
	t.Helper()
	c, err := http.ParseSetCookie(w.Header().Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRequire(t *testing.T) {
	g := auth.New(auth.Config{Token: token + "\n", PublicURL: "https://orders.example/"})
	c := signIn(t, g, token, request("GET", home))
	cookie := c.Name + "=" + c.Value
	other := signIn(t, auth.New(auth.Config{Token: "old"}), "old", request("GET", home))
	for _, tc := range []struct {
		name, method string
		headers      []string
		want         int
	}{
		{"nothing", "GET", nil, 401},
		{"a claim to be local", "GET", []string{"X-Forwarded-For", "127.0.0.1"}, 401},
		{"the token", "POST", []string{"Authorization", "Bearer " + token}, 204},
		{"lower case", "GET", []string{"Authorization", "bearer  " + token}, 204},
		{"part of the token", "GET", []string{"Authorization", "Bearer correct"}, 401},
		{"an empty token", "GET", []string{"Authorization", "Bearer "}, 401},
		{"the cookie as a token", "GET", []string{"Authorization", "Bearer " + c.Value}, 401},
		{"the cookie", "GET", []string{"Cookie", cookie}, 204},
		{"the cookie and a proxy's password", "GET", []string{"Cookie", cookie, "Authorization", "Basic YTpi"}, 204},
		{"a cookie with a later expiry", "GET", []string{"Cookie", c.Name + "=9" + c.Value}, 401},
		{"a cookie from before the token changed", "GET", []string{"Cookie", c.Name + "=" + other.Value}, 401},
		{"a link from another site", "GET", []string{"Cookie", cookie, "Sec-Fetch-Site", "cross-site"}, 204},
		{"a write from our page", "POST", []string{"Cookie", cookie, "Sec-Fetch-Site", "same-origin"}, 204},
		{"a write from another port", "POST", []string{"Cookie", cookie, "Sec-Fetch-Site", "same-site"}, 403},
		{"a socket from our page", "GET", []string{"Cookie", cookie, "Upgrade", "websocket", "Origin", "http://127.0.0.1:8080"}, 204},
		{"a socket through the proxy", "GET", []string{"Cookie", cookie, "Upgrade", "websocket", "Origin", "https://orders.example"}, 204},
		{"a socket from another port", "GET", []string{"Cookie", cookie, "Upgrade", "websocket", "Origin", "http://127.0.0.1:3000"}, 403},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w := httptest.NewRecorder()
			g.Require(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusNoContent)
			})).ServeHTTP(w, request(tc.method, home, tc.headers...))
			if w.Code != tc.want {
				t.Fatalf("status %d, want %d: %s", w.Code, tc.want, w.Body)
			}
			if w.Code >= 400 && w.Header().Get("Content-Type") != "application/problem+json" {
				t.Errorf("content type %q", w.Header().Get("Content-Type"))
			}
			if challenged := w.Header().Get("WWW-Authenticate") != ""; challenged != (w.Code == 401) {
				t.Errorf("challenged: %t", challenged)
			}
		})
	}
}

func TestWithNoTokenNobodyGetsIn(t *testing.T) {
	g := auth.New(auth.Config{Token: " "})
	w := httptest.NewRecorder()
	for _, err := range []error{
		g.Admit(w, request("GET", home)),
		g.Admit(w, request("GET", home, "Authorization", "Bearer ")),
		g.SignIn(w, request("GET", home), ""),
	} {
		if !errors.Is(err, auth.ErrNoToken) {
			t.Errorf("got %v", err)
		}
	}
}

func TestCookie(t *testing.T) {
	g := auth.New(auth.Config{Token: token, PublicURL: "https://orders.example"})
	for _, tc := range []struct {
		r      *http.Request
		secure bool
	}{
		{request("GET", home), false},
		{request("GET", "https://127.0.0.1/"), true},
		{request("GET", "http://orders.example/"), true},
		{request("GET", home, "X-Forwarded-Proto", "https"), true},
	} {
		c := signIn(t, g, token, tc.r)
		if c.Secure != tc.secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || strings.Contains(c.String(), token) {
			t.Errorf("%s %v: %s", tc.r.URL, tc.r.Header, c)
		}
	}
}

func TestCookieLastsWhileItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := auth.New(auth.Config{Token: token})
		visit := func(c *http.Cookie) (*httptest.ResponseRecorder, error) {
			w := httptest.NewRecorder()
			return w, g.Admit(w, request("GET", home, "Cookie", c.Name+"="+c.Value))
		}
		first := signIn(t, g, token, request("GET", home))
		time.Sleep(29 * 24 * time.Hour)
		w, err := visit(first)
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * 24 * time.Hour)
		if _, err := visit(first); !errors.Is(err, auth.ErrSignedOut) {
			t.Errorf("after 31 days: %v", err)
		}
		if _, err := visit(cookieOf(t, w)); err != nil {
			t.Errorf("the renewed cookie: %v", err)
		}
	})
}

func TestTwoServersOnOneHost(t *testing.T) {
	jar, _ := cookiejar.New(nil)
	guards := map[string]*auth.Guard{}
	for _, url := range []string{home, "http://127.0.0.1:8081/"} {
		guards[url] = auth.New(auth.Config{Token: token + url})
		r := request("GET", url)
		jar.SetCookies(r.URL, []*http.Cookie{signIn(t, guards[url], token+url, r)})
	}
	for url, g := range guards {
		r := request("GET", url)
		for _, c := range jar.Cookies(r.URL) {
			r.AddCookie(c)
		}
		if err := g.Admit(httptest.NewRecorder(), r); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
}
