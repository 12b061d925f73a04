package auth

import (
	"crypto/sha256"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// LongToken is the length from which the operator's token is taken to be past
// guessing. No number of wrong tokens keeps such a one out.
const LongToken = 24

const (
	// mostGuesses is how many different wrong tokens a network may send in guessWindow.
	// The same one again is no guess: it is a script that has an old token.
	mostGuesses = 20
	guessWindow = 10 * time.Minute
	// remembered bounds the networks that are counted, and the clients that are known.
	remembered = 10_000
)

var errGuessing = refuse(http.StatusTooManyRequests, "there have been too many wrong tokens from this address: wait 10 minutes")

// guesses limits attempts at the operator's token. It counts in memory, so that
// the token still reads /metrics while the database is down.
type guesses struct {
	mu    sync.Mutex
	wrong *simplelru.LRU[string, *guessed]
	// known holds the clients that have sent the right token.
	known *simplelru.LRU[string, struct{}]
}

// guessed is a network's wrong tokens in one window.
type guessed struct {
	until  time.Time
	tokens [][sha256.Size]byte
}

func newGuesses() *guesses {
	// These fail only for a size below one.
	wrong, _ := simplelru.NewLRU[string, *guessed](remembered, nil)
	known, _ := simplelru.NewLRU[string, struct{}](remembered, nil)
	return &guesses{wrong: wrong, known: known}
}

// checkOperator returns nil for the operator's token, unless it may be a lucky guess.
func (g *Guard) checkOperator(r *http.Request, token string) error {
	right := g.isOperators(token)
	switch {
	case g.token == "":
		return ErrWrongToken
	case right && len(g.token) >= LongToken:
		return nil
	}
	return g.guesses.judge(r, token, right, time.Now())
}

// judge answers a network that is past its limit alike for a right token and a wrong one, or it could go on guessing.
func (g *guesses) judge(r *http.Request, token string, right bool, now time.Time) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	from, sum := network(r), sha256.Sum256([]byte(token))
	so, counted := g.wrong.Get(from)
	if !counted || !now.Before(so.until) {
		so = &guessed{until: now.Add(guessWindow)}
	}
	spent := len(so.tokens) >= mostGuesses
	switch {
	case right && (!spent || g.known.Contains(client(r))):
		g.known.Add(client(r), struct{}{})
		return nil
	case slices.Contains(so.tokens, sum):
		return ErrWrongToken
	case spent:
		g.known.Remove(client(r)) // Behind a proxy that does not tell clients apart, a guesser passes for a known one.
		return errGuessing
	}
	so.tokens = append(so.tokens, sum)
	g.wrong.Add(from, so)
	return ErrWrongToken
}

// network is the peer's address, or for IPv6 its /64, all of which one guesser may hold.
func network(r *http.Request) string {
	if a, err := netip.ParseAddr(address(r)); err == nil && a.Unmap().Is6() {
		return netip.PrefixFrom(a, 64).Masked().String()
	}
	return address(r)
}

// client tells apart those behind one proxy, by the address that the proxy added last.
// Forging that gains nothing without the peer's address too.
func client(r *http.Request) string {
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	return address(r) + " " + strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:])
}
