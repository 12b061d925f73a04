package idempotency

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"voiced/internal/dashboard/problem"
	"voiced/internal/store"
)

const (
	maxKey  = 255
	maxBody = 8 << 20
	// claimLife is how long a key stays taken if its node dies in mid-request.
	claimLife = 30 * time.Second
	// patience is how long a repeat waits for the first request to finish.
	patience    = 4 * time.Second
	pollEvery   = 25 * time.Millisecond
	bodyTimeout = 10 * time.Second
)

var (
	errOtherRequest = errors.New("this Idempotency-Key was used for a request with another body or query")
	errUnderWay     = errors.New("the first request with this Idempotency-Key is still being carried out")
)

// Writes is middleware for requests that have been let in. It carries out a
// write that has an Idempotency-Key once. The key is scoped to the method, the
// path, and what credential says of who is asking.
func (k *Keys) Writes(credential func(*http.Request) string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			given := r.Header.Values("Idempotency-Key")
			if len(given) == 0 || r.Method == http.MethodGet || r.Method == http.MethodHead {
				next.ServeHTTP(w, r)
				return
			}
			if len(given) > 1 || given[0] == "" || len(given[0]) > maxKey {
				problem.Write(w, http.StatusBadRequest, fmt.Sprintf("send one Idempotency-Key, of 1 to %d bytes", maxKey))
				return
			}
			if body, ok := readBody(w, r); ok {
				key := sha256.Sum256(fmt.Appendf(nil, "api %q %q %q %q", credential(r), r.Method, r.URL.Path, given[0]))
				request := sha256.Sum256(append(fmt.Appendf(nil, "%q", r.URL.RawQuery), body...))
				k.write(w, r, next, key, request[:])
			}
		})
	}
}

// readBody leaves the body to be read again.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	// Not every ResponseWriter has deadlines; the server's own then apply.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		problem.Write(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over %d bytes", maxBody))
	} else if err != nil {
		problem.Write(w, http.StatusBadRequest, "the body cannot be read")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body, err == nil
}

func (k *Keys) write(w http.ResponseWriter, r *http.Request, next http.Handler, key store.Key, request []byte) {
	first, err := k.claim(r.Context(), key, request)
	switch {
	case errors.Is(err, errUnderWay):
		w.Header().Set("Retry-After", "2")
		fallthrough
	case errors.Is(err, errOtherRequest):
		problem.Write(w, http.StatusConflict, err.Error())
	case err != nil:
		w.Header().Set("Retry-After", "2")
		problem.Write(w, http.StatusServiceUnavailable, "the database is not answering: try again in a moment")
	case first != nil:
		w.Header().Set("Idempotent-Replayed", "true")
		first.send(w)
	default:
		k.carryOut(r, next, key, request).send(w)
	}
}

// claim returns the first response, or nil if this request is the first.
func (k *Keys) claim(ctx context.Context, key store.Key, request []byte) (*response, error) {
	giveUp := time.Now().Add(patience)
	for look := k.filter.Seen(ctx, key); ; look = true {
		var first store.FirstAnswer
		var found bool
		var err error
		if look {
			if first, found, err = k.store.FirstAnswer(ctx, key); err != nil {
				return nil, err
			}
		}
		switch {
		case !found:
			if claimed, err := k.store.ClaimKey(ctx, key, store.FirstAnswer{Request: request}, claimLife); claimed || err != nil {
				return nil, err
			}
		case !bytes.Equal(first.Request, request):
			return nil, errOtherRequest
		case first.Answer != nil:
			var kept response
			return &kept, json.Unmarshal(first.Answer, &kept)
		case time.Now().After(giveUp):
			return nil, errUnderWay
		default:
			time.Sleep(pollEvery)
		}
	}
}

// carryOut runs the first request to its end, even if the client leaves: that
// client is the one that will ask again.
func (k *Keys) carryOut(r *http.Request, next http.Handler, key store.Key, request []byte) *response {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), claimLife/2)
	defer cancel()
	resp := &response{Fields: http.Header{}}
	next.ServeHTTP(resp, r.WithContext(ctx))
	resp.WriteHeader(http.StatusOK)

	first, keep := store.FirstAnswer{Request: request}, time.Duration(0)
	if resp.Status < http.StatusInternalServerError { // our own failure is worth another try
		first.Answer, _ = json.Marshal(resp) // none of its types can fail
		keep = life
	}
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if err := k.store.SettleKey(ctx, key, first, keep); err != nil {
		k.log.WarnContext(ctx, "a response was not kept under its Idempotency-Key", "error", err)
	}
	return resp
}

// response is an http.ResponseWriter that can be stored.
type response struct {
	Status int         `json:"status"`
	Fields http.Header `json:"header"`
	Body   []byte      `json:"body"`
}

func (r *response) Header() http.Header { return r.Fields }

func (r *response) WriteHeader(status int) {
	if r.Status == 0 {
		r.Status = status
	}
}

func (r *response) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	r.Body = append(r.Body, p...)
	return len(p), nil
}

func (r *response) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Fields)
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // it fails only if the client has gone
}
