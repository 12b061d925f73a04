package twilio

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
)

const (
	maxForm     = 64 << 10
	formTimeout = 10 * time.Second
	// maxField keeps the stream token within Twilio's 500 characters.
	maxField = 200
)

const (
	sayNoBranch    = "Sorry, this number is not set up to take orders. Goodbye."
	sayUnavailable = "Sorry, we can't take your call right now. Please try again in a few minutes."
)

// webhook lets answer see only a signed form that names a call.
func (s *server) webhook(answer func(*http.Request) response) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// Not every ResponseWriter has deadlines; the server's own then apply.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(formTimeout))
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		if err := r.ParseForm(); err != nil {
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
				http.Error(w, "the form is over 64 KiB", http.StatusRequestEntityTooLarge)
			} else {
				http.Error(w, "the form cannot be read", http.StatusBadRequest)
			}
			return
		}
		if !s.authentic(w, r, s.base(r), r.PostForm) {
			return
		}
		if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/x-www-form-urlencoded" {
			http.Error(w, "the body must be application/x-www-form-urlencoded", http.StatusUnsupportedMediaType)
			return
		}
		if !isSid(r.PostForm.Get("CallSid")) || len(r.PostForm.Get("To")) > maxField {
			http.Error(w, fmt.Sprintf("CallSid must be an id, and it and To at most %d bytes", maxField), http.StatusBadRequest)
			return
		}
		twiML := answer(r)
		if twiML.elsewhere {
			http.Error(w, "this node takes no calls now: try another", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "text/xml; charset=utf-8")
		// These fail only if Twilio has gone.
		_, _ = io.WriteString(w, xml.Header)
		_ = xml.NewEncoder(w).Encode(twiML)
	}
}

// isSid reports whether s is safe to log and to store as a call's id.
func isSid(s string) bool {
	return s != "" && len(s) <= maxField && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

// voice answers a new call.
func (s *server) voice(r *http.Request) response {
	info := callInfo(r)
	return s.respond(r, info, s.once(r, func(ctx context.Context) *decision {
		err := s.Admit(ctx, info)
		if err == nil {
			return s.divert(ctx, info)
		}
		s.Logger.WarnContext(ctx, "call not admitted", "line", kind, "call", info.ID, "error", err)
		switch {
		case errors.Is(err, telephony.ErrNoBranch):
			return &decision{Say: sayNoBranch}
		case errors.Is(err, telephony.ErrBlocked):
			return &decision{Blocked: true}
		case errors.Is(err, telephony.ErrDraining):
			return nil
		case errors.Is(err, telephony.ErrLoop):
			return &decision{Busy: true}
		}
		if staff := s.Staff(ctx, info); staff != "" {
			return &decision{Dial: staff, Stream: streamID(maxStreams)} // There is no agent to come back to.
		}
		if errors.Is(err, telephony.ErrFull) {
			return &decision{Busy: true}
		}
		return &decision{Say: sayUnavailable}
	}))
}

// withheld are what carriers send in place of a number: ANONYMOUS, RESTRICTED,
// BLOCKED, UNKNOWN and UNAVAILABLE, spelled on a keypad.
var withheld = []string{"266696687", "7378742833", "2562533", "8656696", "86282452253"}

func callInfo(r *http.Request) telephony.Info {
	from := digits.Number(r.PostForm.Get("From"))
	if slices.Contains(withheld, strings.TrimPrefix(from, "+")) || strings.Trim(from, "+0") == "" {
		from = ""
	}
	return telephony.Info{
		Kind: kind, ID: r.PostForm.Get("CallSid"), From: from, To: r.PostForm.Get("To"),
		ForwardedFrom: digits.Number(r.PostForm.Get("ForwardedFrom")),
	}
}
