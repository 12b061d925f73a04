package web

import (
	"net/http"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"voiced/internal/auth"
)

// What one server allows. The operator's requests are not counted.
const (
	maxStreams       = 2000
	maxBranchStreams = 500
	requestsASecond  = 50
	requestBurst     = 500
)

type limits struct {
	rates *lru.Cache[string, *rate.Limiter]

	mu       sync.Mutex
	streams  int
	byBranch map[string]int
}

func newLimits() *limits {
	rates, _ := lru.New[string, *rate.Limiter](10_000) // fails only for a size below one
	return &limits{rates: rates, byBranch: map[string]int{}}
}

func (l *limits) request(who auth.Principal) error {
	if who.Kind == auth.KindOperator {
		return nil
	}
	limiter, known := l.rates.Get(who.Actor)
	if !known {
		limiter = rate.NewLimiter(requestsASecond, requestBurst)
		l.rates.Add(who.Actor, limiter)
	}
	if !limiter.Allow() {
		return Fail(http.StatusTooManyRequests, "this is over the limit of %d requests a second", requestsASecond)
	}
	return nil
}

func (l *limits) openStream(branchID string) (leave func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byBranch[branchID] >= maxBranchStreams {
		return nil, Fail(http.StatusTooManyRequests, "this branch has reached its limit of %d open screens and streams", maxBranchStreams)
	}
	if l.streams >= maxStreams {
		return nil, Fail(http.StatusServiceUnavailable, "this server has reached its limit of %d open screens and streams", maxStreams)
	}
	l.streams++
	l.byBranch[branchID]++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.streams--
		if l.byBranch[branchID]--; l.byBranch[branchID] == 0 {
			delete(l.byBranch, branchID)
		}
	}, nil
}
