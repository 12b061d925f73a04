package store

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
)

// The errors that callers act on. A branch that does not exist is branch.ErrUnknown.
var (
	ErrNumberTaken = errors.New("the number belongs to another branch")
	ErrNoMenu      = errors.New("no such menu")
	ErrNoEntry     = errors.New("the menu has no such item or option")
	ErrCallExists  = errors.New("the call has already started")
	ErrNoCall      = errors.New("no such call")
	// ErrFenced is for a writer whose call has been taken over. It must let go.
	ErrFenced = errors.New("the call has been taken over")
	// ErrSeq is for a record that leaves a gap, or differs from the one stored at its Seq.
	ErrSeq       = errors.New("the record is out of sequence")
	ErrNoOrder   = errors.New("no such order")
	ErrBadCursor = errors.New("the cursor is not one that a page of orders gave")
	// ErrCommitUnknown is for a commit that got no reply, and may have gone through.
	ErrCommitUnknown = errors.New("the commit got no reply")
)

// SQLSTATE codes. Those of class VD are raised by the schema's functions.
const (
	featureNotSupported   = "0A000"
	foreignKeyViolation   = "23503"
	uniqueViolation       = "23505"
	insufficientPrivilege = "42501"
	lockNotAvailable      = "55P03"
	undefinedFile         = "58P01"
	wrongEpoch            = "VD001"
	wrongSeq              = "VD002"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// Transient reports whether the same request may succeed if it is tried again.
func Transient(err error) bool {
	if state := sqlState(err); state != "" {
		// The classes: connection, rolled back, out of resources, cancelled or shut down.
		return state == lockNotAvailable || state == "25P03" || slices.Contains([]string{"08", "40", "53", "57"}, state[:2])
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || errors.Is(err, ErrCommitUnknown) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.DeadlineExceeded)
}
