package square

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"voiced/internal/egress"
)

// Error is a request that failed. Its text holds no secret and nothing that
// the other side wrote, so it may be shown to staff and kept.
type Error struct {
	// Sent is false if no connection was made. Status is zero if no reply could be read.
	Sent       bool
	Status     int
	Code       string
	RetryAfter time.Duration
	cause      error
}

// The codes that callers act on.
const (
	CodeNotFound        = "NOT_FOUND"
	CodeKeyReused       = "IDEMPOTENCY_KEY_REUSED"
	CodeVersionMismatch = "VERSION_MISMATCH"
)

var meanings = map[string]string{
	CodeNotFound:            "it has no such location, item or order",
	CodeKeyReused:           "it has had another request under this key",
	CodeVersionMismatch:     "the order keeps changing there",
	"CURRENCY_MISMATCH":     "its location has another currency",
	"INSUFFICIENT_SCOPES":   "the access token lacks a permission",
	"REFUND_AMOUNT_INVALID": "the payment has less than that left to refund",
	"VALUE_TOO_LONG":        "a text is too long",
}

var tokenFaults = map[string]string{"ACCESS_TOKEN_EXPIRED": "it has expired", "ACCESS_TOKEN_REVOKED": "it was revoked"}

func (e *Error) Error() string {
	switch {
	case errors.Is(e.cause, egress.ErrPrivate):
		return egress.ErrPrivate.Error()
	case !e.Sent:
		return "no connection to Square could be made"
	case e.Status == 0:
		return "a request was sent to Square, and no reply came"
	case e.Status == http.StatusUnauthorized:
		return "Square does not accept the access token: " + cmp.Or(tokenFaults[e.Code], "it is wrong, has expired, or is for the other of sandbox and production")
	case meanings[e.Code] != "":
		return fmt.Sprintf("Square answered %d: %s", e.Status, meanings[e.Code])
	}
	return fmt.Sprintf("Square answered %d %s", e.Status, http.StatusText(e.Status))
}

func (e *Error) Unwrap() error { return e.cause }

// InDoubt reports whether the request may have had its effect.
func (e *Error) InDoubt() bool {
	return e.Sent && (e.Status == 0 || e.Status == http.StatusRequestTimeout || e.Status >= 500 || e.Code == CodeKeyReused)
}

// Lasting reports an error that the same request would meet again.
func Lasting(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (errors.Is(err, egress.ErrPrivate) ||
		e.Status >= 300 && e.Status < 500 && e.Status != http.StatusRequestTimeout && e.Status != http.StatusTooManyRequests && e.Code != CodeVersionMismatch)
}

// Invalid reports that Square read the request and would not have it. Since a
// repeat gets the first answer, no earlier try under its key succeeded either.
func Invalid(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && Lasting(err) && e.Code != "" && !e.InDoubt() && !Unauthorized(err)
}

// Unauthorized reports an access token that Square refuses, or that lacks a permission.
func Unauthorized(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden)
}

// Has reports whether Square answered with a code.
func Has(err error, code string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
