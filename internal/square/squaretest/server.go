// Package squaretest stands in for Square in tests. It follows the published
// API and is strict where that is unsure: it refuses a field that it does not
// know, and prices orders by itself. It shares no code with the client, and has
// never been compared with the real service.
package squaretest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"
)

// The one account that a Server has.
const (
	Token        = "EAAA-test-token"
	Location     = "L1"
	Currency     = "USD"
	SignatureKey = "test-signature-key"
)

// Server is a Square account on loopback.
type Server struct {
	URL string

	mu       sync.Mutex
	routes   *http.ServeMux
	answers  map[string]answer
	faults   map[string][]Fault
	hooks    map[string]func()
	requests map[string]int
	partner  bool
	token    string

	catalog  []json.RawMessage
	priced   map[string]priced
	orders   []*Order
	payments map[string]*Payment
	refunds  []*Refund
	links    []*Link
	events   []Event
}

// New starts a Server with an empty catalog, until the test ends.
func New(t testing.TB) *Server {
	s := &Server{
		routes: http.NewServeMux(), answers: map[string]answer{}, faults: map[string][]Fault{}, hooks: map[string]func(){},
		requests: map[string]int{}, payments: map[string]*Payment{}, token: Token,
	}
	s.handle(GetLocation, 0, s.location)
	s.handle(ListCatalog, 0, s.listCatalog)
	s.handle(CalculateOrder, 0, s.calculateOrder)
	s.handle(CreateOrder, 192, s.createOrder)
	s.handle(GetOrder, 0, s.getOrder)
	s.handle(UpdateOrder, 0, s.updateOrder)
	s.handle(CreatePayment, 45, s.createPayment)
	s.handle(GetPayment, 0, s.getPayment)
	s.handle(CreateLink, 192, s.createLink)
	s.handle(DeleteLink, 0, s.deleteLink)
	s.handle(CreateRefund, 45, s.createRefund)
	s.handle(GetRefund, 0, s.getRefund)
	server := httptest.NewServer(s.routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// The endpoints, by which Fail, After and Requests know them.
const (
	GetLocation    = "GET /v2/locations/{id}"
	ListCatalog    = "GET /v2/catalog/list"
	CalculateOrder = "POST /v2/orders/calculate"
	CreateOrder    = "POST /v2/orders"
	GetOrder       = "GET /v2/orders/{id}"
	UpdateOrder    = "PUT /v2/orders/{id}"
	CreatePayment  = "POST /v2/payments"
	GetPayment     = "GET /v2/payments/{id}"
	CreateLink     = "POST /v2/online-checkout/payment-links"
	DeleteLink     = "DELETE /v2/online-checkout/payment-links/{id}"
	CreateRefund   = "POST /v2/refunds"
	GetRefund      = "GET /v2/refunds/{id}"
)

// Fault is a way for one request to go wrong.
type Fault int

// The faults.
const (
	// LoseAnswer does the work and hangs up. FailAfter does it and answers 500.
	LoseAnswer Fault = iota + 1
	FailAfter
	// Unavailable, RateLimit and Revoked answer 503, 429 and 401, and do nothing.
	Unavailable
	RateLimit
	Revoked
	// RaiseVersion changes the order just before an update, as Square does by itself.
	RaiseVersion
	// Refuse answers 400, as for a request that is not allowed after all.
	Refuse
)

// Fail gives an endpoint's next requests a fault each, in place of any that it had.
func (s *Server) Fail(endpoint string, faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[endpoint] = faults
}

// After runs do once, when an endpoint has done its next work and not yet answered.
func (s *Server) After(endpoint string, do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks[endpoint] = do
}

// Requests counts those that an endpoint has had.
func (s *Server) Requests(endpoint string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[endpoint]
}

type object = map[string]any

// refusal is an error as the API gives it.
type refusal struct {
	status   int
	Category string `json:"category"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
}

func invalid(code, field string) *refusal {
	return &refusal{http.StatusBadRequest, "INVALID_REQUEST_ERROR", code, field}
}

func notFound(field string) *refusal {
	return &refusal{http.StatusNotFound, "INVALID_REQUEST_ERROR", "NOT_FOUND", field}
}

func require(given bool, field string) *refusal {
	if given {
		return nil
	}
	return invalid("MISSING_REQUIRED_PARAMETER", field)
}

func limit(text string, most int, field string) *refusal {
	if utf8.RuneCountInString(text) <= most {
		return nil
	}
	return invalid("VALUE_TOO_LONG", field)
}

type request struct {
	*http.Request
	body  []byte
	fault Fault
}

func (r request) read(into any) *refusal {
	decoder := json.NewDecoder(bytes.NewReader(r.body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return invalid("BAD_REQUEST", err.Error())
	}
	return nil
}

// keyed is the part of a body that makes it idempotent.
type keyed struct {
	Key string `json:"idempotency_key"`
}

type answer struct{ request, reply []byte }

type work func(request) (object, *refusal)

// handle serves an endpoint, which needs a key of up to maxKey characters unless that is zero.
func (s *Server) handle(endpoint string, maxKey int, do work) {
	s.routes.HandleFunc(endpoint, func(w http.ResponseWriter, hr *http.Request) {
		r := request{Request: hr}
		r.body, _ = io.ReadAll(hr.Body) // what is cut short is refused as JSON
		s.mu.Lock()
		s.requests[endpoint]++
		if faults := s.faults[endpoint]; len(faults) > 0 {
			r.fault, s.faults[endpoint] = faults[0], faults[1:]
		}
		reply, refused := s.once(endpoint, maxKey, r, do)
		hook := s.hooks[endpoint]
		delete(s.hooks, endpoint)
		s.mu.Unlock()
		if hook != nil {
			hook()
		}
		switch r.fault {
		case LoseAnswer:
			panic(http.ErrAbortHandler)
		case FailAfter:
			refused = &refusal{http.StatusInternalServerError, "API_ERROR", "INTERNAL_SERVER_ERROR", ""}
		}
		w.Header().Set("Content-Type", "application/json")
		if refused != nil {
			w.WriteHeader(refused.status)
			reply = encode(object{"errors": []*refusal{refused}})
		}
		_, _ = w.Write(reply)
	})
}

// Renew expires the access token, and takes another in its place.
func (s *Server) Renew(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.token = token
}

func (s *Server) admit(r request) *refusal {
	_, undated := time.Parse(time.DateOnly, r.Header.Get("Square-Version"))
	switch {
	case r.fault == Unavailable:
		return &refusal{http.StatusServiceUnavailable, "API_ERROR", "SERVICE_UNAVAILABLE", ""}
	case r.fault == RateLimit:
		return &refusal{http.StatusTooManyRequests, "RATE_LIMIT_ERROR", "RATE_LIMITED", ""}
	case r.fault == Revoked:
		return &refusal{http.StatusUnauthorized, "AUTHENTICATION_ERROR", "ACCESS_TOKEN_REVOKED", ""}
	case s.token != Token && r.Header.Get("Authorization") == "Bearer "+Token:
		return &refusal{http.StatusUnauthorized, "AUTHENTICATION_ERROR", "ACCESS_TOKEN_EXPIRED", ""}
	case r.Header.Get("Authorization") != "Bearer "+s.token:
		return &refusal{http.StatusUnauthorized, "AUTHENTICATION_ERROR", "UNAUTHORIZED", ""}
	case r.fault == Refuse:
		return invalid("BAD_REQUEST", "")
	case undated != nil:
		return invalid("INVALID_SQUARE_VERSION_FORMAT", "Square-Version")
	case len(r.body) > 0 && !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		return invalid("INVALID_CONTENT_TYPE", "Content-Type")
	}
	return nil
}

func (s *Server) once(endpoint string, maxKey int, r request, do work) ([]byte, *refusal) {
	if refused := s.admit(r); refused != nil {
		return nil, refused
	}
	var given keyed
	if maxKey > 0 {
		_ = json.Unmarshal(r.body, &given) // which leaves no key if it fails
		if refused := cmp.Or(require(given.Key != "", "idempotency_key"), limit(given.Key, maxKey, "idempotency_key")); refused != nil {
			return nil, refused
		}
		if first, seen := s.answers[endpoint+given.Key]; seen && !bytes.Equal(first.request, r.body) {
			return nil, invalid("IDEMPOTENCY_KEY_REUSED", "idempotency_key")
		} else if seen {
			return first.reply, nil
		}
	}
	made, refused := do(r)
	if refused != nil {
		return nil, refused
	}
	reply := encode(made)
	if maxKey > 0 {
		s.answers[endpoint+given.Key] = answer{r.body, reply}
	}
	return reply, nil
}

func newID(prefix string) string {
	return prefix + rand.Text()
}

func (s *Server) location(r request) (object, *refusal) {
	if r.PathValue("id") != Location {
		return nil, notFound("location_id")
	}
	return object{"location": object{"id": Location, "name": "Harbor Pizza", "status": "ACTIVE", "currency": Currency}}, nil
}

func encode(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

// copies returns what a test may read while the server goes on.
func copies[T any](s *Server, all *[]*T) (copied []T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := json.Unmarshal(encode(*all), &copied); err != nil {
		panic(err)
	}
	return copied
}
