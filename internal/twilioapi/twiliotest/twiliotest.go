// Package twiliotest stands in for Twilio's REST API, on loopback. It is written
// from Twilio's documentation, and refuses what that says Twilio would.
package twiliotest

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/courier"
)

// The account, and its one number.
const (
	SID    = "AC00000000000000000000000000000001"
	Token  = "stand-in-token"
	Number = "+12025550100"
)

// Server is one account. It is safe for concurrent use.
type Server struct {
	URL string
	t   testing.TB

	mu       sync.Mutex
	changed  chan struct{}
	texts    []*Text
	calls    []*Call
	optedOut map[string]bool
	faults   []Fault
	voice    Voice
}

// Fault is how a POST goes wrong.
type Fault struct {
	// Status and Code are the answer. With no Status the connection is cut instead.
	Status, Code int
	// Taken lets the request have its effect first.
	Taken bool
}

// New starts a stand-in, until the test ends.
func New(t testing.TB) *Server {
	s := &Server{t: t, changed: make(chan struct{}), optedOut: map[string]bool{}}
	const account = "/2010-04-01/Accounts/" + SID
	mux := http.NewServeMux()
	mux.Handle("/", s.route(func(*http.Request) (any, int) { return nil, 20404 }))
	mux.Handle("GET "+account+".json", s.route(func(*http.Request) (any, int) {
		return map[string]string{"sid": SID, "status": "active", "type": "Full"}, 0
	}))
	mux.Handle("GET "+account+"/IncomingPhoneNumbers.json", s.route(s.listNumbers))
	mux.Handle("POST "+account+"/Messages.json", s.route(s.createText))
	mux.Handle("GET "+account+"/Messages/{file}", s.route(s.fetchText))
	mux.Handle("POST "+account+"/Calls.json", s.route(s.createCall))
	mux.Handle("GET "+account+"/Calls/{file}", s.route(s.fetchCall))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Settings are those of a receiver of kind sms that uses the stand-in. The server must allow 127.0.0.1.
func (s *Server) Settings() courier.Settings {
	return courier.Settings{Address: Number, Secret: SID + ":" + Token, Options: map[string]string{"api": s.URL}}
}

// Fail spoils the next POSTs, one for each fault.
func (s *Server) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, faults...)
}

// route runs a handler under the lock. A handler returns a resource, or an error's code.
func (s *Server) route(handle func(*http.Request) (any, int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if sid, token, _ := r.BasicAuth(); sid != SID || token != Token {
			refuse(w, http.StatusUnauthorized, 20003)
			return
		}
		post := r.Method == http.MethodPost
		if post && (r.Header.Get("Content-Type") != "application/x-www-form-urlencoded" || r.ParseForm() != nil) {
			refuse(w, http.StatusBadRequest, 20001)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if post && len(s.faults) > 0 {
			fault := s.faults[0]
			if s.faults = s.faults[1:]; fault.Taken {
				handle(r)
			}
			if fault.Status == 0 {
				panic(http.ErrAbortHandler)
			}
			refuse(w, fault.Status, fault.Code)
			return
		}
		switch resource, code := handle(r); {
		case code == 20404:
			refuse(w, http.StatusNotFound, code)
		case code != 0:
			refuse(w, http.StatusBadRequest, code)
		case post:
			reply(w, http.StatusCreated, resource)
		default:
			reply(w, http.StatusOK, resource)
		}
	}
}

func refuse(w http.ResponseWriter, status, code int) {
	reply(w, status, map[string]any{"code": code, "message": "Refused", "more_info": fmt.Sprint("https://www.twilio.com/docs/errors/", code), "status": status})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // which fails only if the client has gone
}

var e164 = regexp.MustCompile(`^\+[1-9]\d{7,14}$`)

// only reports whether a form has no field but these, and none twice. Twilio would ignore a misspelt one.
func only(form url.Values, names ...string) bool {
	for name, values := range form {
		if len(values) != 1 || !slices.Contains(names, name) {
			return false
		}
	}
	return true
}

// within reports whether an optional field is a number in a range.
func within(form url.Values, name string, least, most int) bool {
	n, err := strconv.Atoi(form.Get(name))
	return !form.Has(name) || err == nil && n >= least && n <= most
}

func newSID(prefix string) string {
	id := make([]byte, 16)
	_, _ = rand.Read(id) // which never fails
	return prefix + hex.EncodeToString(id)
}

// announce needs the lock.
func (s *Server) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// await returns once found, which runs under the lock, is true.
func (s *Server) await(what string, found func() bool) {
	s.t.Helper()
	limit := time.After(time.Minute)
	for {
		s.mu.Lock()
		done, changed := found(), s.changed
		s.mu.Unlock()
		if done {
			return
		}
		select {
		case <-changed:
		case <-limit:
			s.t.Fatalf("Twilio never got %s", what)
		}
	}
}

// Post makes a signed request as Twilio would, and returns the answer's status and body.
func (s *Server) Post(to string, form url.Values) (status int, body string) {
	s.t.Helper()
	to, _, _ = strings.Cut(to, "#")
	form.Set("AccountSid", SID)
	mac := hmac.New(sha1.New, []byte(Token))
	mac.Write([]byte(to))
	for _, name := range slices.Sorted(maps.Keys(form)) {
		mac.Write([]byte(name + form.Get(name)))
	}
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, to, strings.NewReader(form.Encode()))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-Twilio-Signature", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response.StatusCode, string(answer)
}
