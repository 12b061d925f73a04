package storetest

import (
	"fmt"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
)

// AtMidday moves the branch "main" to a zone where it is now about noon, and whose clocks never change.
// A test on the real clock then meets no new day, at which ticket numbers start again.
func AtMidday(t testing.TB, s *store.Store) branch.Branch {
	t.Helper()
	moved := branch.Branch{TimeZone: fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)} // whose signs are backward
	Must(t, s.EditBranch(t.Context(), "main", "owner", func(b *branch.Branch) error { b.TimeZone = moved.TimeZone; return nil }))
	return moved
}
