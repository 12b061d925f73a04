package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"voiced/internal/dashboard/problem"
	"voiced/internal/store"
)

const bodyTimeout = 10 * time.Second

// serveWrite reads the body, and carries the change out once under its Idempotency-Key.
func (s *Site) serveWrite(w http.ResponseWriter, r *Request, route Route, handle Handler) (err error) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout)) // A writer with no deadlines still works.
	r.body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, route.MaxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return Fail(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", route.MaxBody)
	} else if err != nil {
		return Fail(http.StatusBadRequest, "the body cannot be read")
	}
	_ = control.SetReadDeadline(time.Time{})
	r.Body = io.NopCloser(bytes.NewReader(r.body))

	var unkept *held
	var change http.Handler = http.HandlerFunc(func(w http.ResponseWriter, plain *http.Request) {
		r.Request = plain
		answer := &held{header: http.Header{}}
		s.change(answer, r, route, handle)
		if route.Secret && answer.status < http.StatusBadRequest {
			unkept = answer
			problem.Write(w, http.StatusConflict, "this was done already, and its answer is not kept")
			return
		}
		answer.send(w)
	})
	if route.inAPI() {
		if keys := r.Header.Values("Idempotency-Key"); len(keys) > 0 && !validKey.MatchString(keys[0]) {
			return Fail(http.StatusBadRequest, "an Idempotency-Key must be 1 to 255 characters of ASCII, with no spaces")
		}
		change = s.Keys.Writes(func(*http.Request) string { return r.Who.Actor })(change)
	}
	kept := &held{header: http.Header{}}
	change.ServeHTTP(kept, r.Request)
	if unkept != nil {
		kept = unkept
	}
	kept.send(w)
	return nil
}

// change runs the handler, and writes the audit trail before the answer is sent.
func (s *Site) change(w http.ResponseWriter, r *Request, route Route, handle Handler) {
	var params []string
	for _, name := range pathParams(route.Path) {
		if name != "branch" {
			params = append(params, r.Param(name))
		}
	}
	r.Subject = strings.Join(params, " ")
	if err := withTimeout(w, r, route, handle); err != nil {
		s.fail(w, r, route, err)
		return
	}
	if route.Logged || r.Branch.ID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), queryTimeout)
	defer cancel()
	action := store.Action{Branch: r.Branch.ID, Actor: r.Who.Actor, Action: snakeCase(route.ID), Subject: r.Subject, Detail: r.Detail}
	if err := s.Store.Transact(ctx, func(tx *store.Tx) error { return tx.Log(ctx, action) }); err != nil {
		s.Log.ErrorContext(ctx, "a change is missing from the audit trail", "branch", action.Branch, "actor", action.Actor,
			"action", action.Action, "subject", action.Subject, "route", chi.RouteContext(ctx).RoutePattern(), "error", err)
	}
}

var (
	validKey  = regexp.MustCompile(`^[!-~]{1,255}$`)
	parameter = regexp.MustCompile(`\{(\w+)\}`)
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
)

func pathParams(path string) (names []string) {
	for _, match := range parameter.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

func snakeCase(id string) string { return strings.ToLower(wordStart.ReplaceAllString(id, "${1}_$2")) }

// held is an answer that has not been sent yet.
type held struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (h *held) Header() http.Header { return h.header }

func (h *held) WriteHeader(status int) { h.status = status }

func (h *held) Write(p []byte) (int, error) { return h.body.Write(p) }

func (h *held) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), h.header)
	w.WriteHeader(max(h.status, http.StatusOK))
	_, _ = h.body.WriteTo(w) // It fails only if the client has gone.
}
