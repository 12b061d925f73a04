package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/dashboard/problem"
	"voiced/internal/store"
	"voiced/kitchen"
)

type refusal struct {
	status int
	detail string
}

func (r refusal) Error() string { return r.detail }

// Fail returns an error that is answered with a status, and words for a person.
func Fail(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

// meanings are the errors of other packages that a client can act on. With no detail, the error's own text is shown.
var meanings = []struct {
	err error
	refusal
}{
	{branch.ErrUnknown, refusal{http.StatusNotFound, "there is no such branch"}},
	{store.ErrNoOrder, refusal{http.StatusNotFound, "this branch has no such order"}},
	{store.ErrNoCall, refusal{http.StatusNotFound, "this branch has no such call"}},
	{store.ErrNoTask, refusal{http.StatusNotFound, "this branch has no such task"}},
	{store.ErrNoMenu, refusal{http.StatusNotFound, "this branch has no such menu"}},
	{store.ErrNoReceiver, refusal{http.StatusNotFound, "this branch has no such receiver"}},
	{store.ErrNoPerson, refusal{http.StatusNotFound, "this branch has no such person"}},
	{store.ErrNoCredential, refusal{status: http.StatusNotFound}},
	{store.ErrNoPass, refusal{status: http.StatusNotFound}},
	{store.ErrTooMany, refusal{status: http.StatusConflict}},
	{store.ErrEmailTaken, refusal{status: http.StatusConflict}},
	{store.ErrNoEntry, refusal{status: http.StatusNotFound}},
	{store.ErrBadCursor, refusal{http.StatusBadRequest, "the cursor is not one that a page of this list gave"}},
	{store.ErrTaskClosed, refusal{status: http.StatusConflict}},
	{store.ErrTaskTaken, refusal{status: http.StatusConflict}},
	{store.ErrForwardsBack, refusal{status: http.StatusBadRequest}},
	{store.ErrTooManyTries, refusal{status: http.StatusConflict}},
	{store.ErrNoTrial, refusal{status: http.StatusNotFound}},
	{store.ErrCannotBlock, refusal{status: http.StatusBadRequest}},
	{store.ErrNotBlocked, refusal{status: http.StatusNotFound}},
	{courier.ErrWrongAction, refusal{status: http.StatusConflict}},
	{kitchen.ErrConflict, refusal{status: http.StatusConflict}},
	{kitchen.ErrForbidden, refusal{status: http.StatusForbidden}},
}

// Meaning returns the status and the words that an error is answered with.
func Meaning(err error) (status int, detail string) {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status, r.detail
	}
	if r, ok := errors.AsType[*auth.RefusedError](err); ok {
		return r.Status, r.Error()
	}
	for _, m := range meanings {
		if errors.Is(err, m.err) {
			if m.detail == "" {
				return m.status, err.Error()
			}
			return m.status, m.detail
		}
	}
	if store.Transient(err) || errors.Is(err, context.Canceled) {
		return http.StatusServiceUnavailable, "the database is not answering: try again in a moment"
	}
	return http.StatusInternalServerError, "something went wrong, and the server's log says what"
}

func (s *Site) fail(w http.ResponseWriter, r *Request, route Route, err error) {
	status, detail := Meaning(err)
	switch {
	case errors.Is(err, errNoBranches):
		s.areas["web"].Sheet(w, r, http.StatusOK, "Welcome", "no-branch", nil)
		return
	case status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="voiced"`)
		if route.Page {
			s.areas["web"].Sheet(w, r, status, "Sign in", "login", SignIn{Next: r.URL.RequestURI()})
			return
		}
	case status == http.StatusForbidden && route.Path == "/" && r.Role == auth.Kitchen:
		http.Redirect(w, r.Request, "/kitchen?branch="+r.Branch.ID, http.StatusSeeOther)
		return
	case status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "2")
	case status == http.StatusInternalServerError:
		s.Log.ErrorContext(r.Context(), "request failed", "route", route.Path, "error", err)
	}
	s.refuse(w, r.Request, status, detail)
}

// refuse answers a program with problem details, and a person with a page.
func (s *Site) refuse(w http.ResponseWriter, r *http.Request, status int, detail string) {
	w.Header().Del("Content-Disposition")
	if first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first == "api" || first == "live" || first == "metrics" || r.Header.Get("Upgrade") != "" {
		problem.Write(w, status, detail)
		return
	}
	s.areas["web"].Sheet(w, &Request{Request: r}, status, http.StatusText(status), "error", Sentence(detail))
}
