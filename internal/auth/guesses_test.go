package auth

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func from(t *testing.T, peer, forwardedFor string) *http.Request {
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
	r.RemoteAddr = peer
	r.Header.Set("X-Forwarded-For", forwardedFor)
	return r
}

func TestGuessingAtTheOperatorsTokenIsLimited(t *testing.T) {
	const proxy, short = "192.0.2.1:4000", "open sesame"
	long := strings.Repeat("k", LongToken)
	for _, token := range []string{short, long} {
		g := New(Config{Token: token})
		want := func(r *http.Request, given string, want error) {
			t.Helper()
			r.Header.Set("Authorization", "Bearer "+given)
			if _, err := g.Identify(nil, r); !errors.Is(err, want) {
				t.Fatalf("%q from %s gives %v, want %v", given, client(r), err, want)
			}
		}
		operator, stranger := from(t, proxy, "198.51.100.7"), from(t, proxy, "198.51.100.7, 203.0.113.9")
		want(operator, token, nil)
		for range 2 * mostGuesses {
			want(stranger, "last year's", ErrWrongToken)
		}
		for i := range mostGuesses - 1 {
			want(from(t, proxy, fmt.Sprint("203.0.113.", i)), fmt.Sprint("guess ", i), ErrWrongToken)
		}
		want(stranger, "one more", errGuessing)
		if err := g.SignIn(nil, stranger, "by the form"); !errors.Is(err, errGuessing) {
			t.Errorf("the form gives %v", err)
		}
		want(operator, token, nil)
		want(from(t, "192.0.2.2:4000", ""), token, nil)
		want(stranger, token, map[string]error{short: errGuessing, long: nil}[token])
	}
}

func TestAGuesserCannotPassForAKnownClient(t *testing.T) {
	g, now, everyone := newGuesses(), time.Unix(0, 0), from(t, "192.0.2.1:4000", "")
	if err := g.judge(everyone, "right", true, now); err != nil {
		t.Fatal(err)
	}
	for i := range mostGuesses + 1 {
		_ = g.judge(everyone, fmt.Sprint(i), false, now)
	}
	if err := g.judge(everyone, "right", true, now); !errors.Is(err, errGuessing) {
		t.Errorf("a lucky guess past the limit gives %v", err)
	}
}

func TestGuessesAreCountedByNetworkAndLapse(t *testing.T) {
	g, now := newGuesses(), time.Unix(0, 0)
	for i := range mostGuesses {
		_ = g.judge(from(t, fmt.Sprintf("[2001:db8::%x]:4000", i), ""), fmt.Sprint(i), false, now)
	}
	r := from(t, "[2001:db8::ffff]:4000", "")
	if err := g.judge(r, "right", true, now.Add(guessWindow-time.Second)); !errors.Is(err, errGuessing) {
		t.Errorf("within the window: %v", err)
	}
	if err := g.judge(r, "right", true, now.Add(guessWindow)); err != nil {
		t.Errorf("after it: %v", err)
	}
}
