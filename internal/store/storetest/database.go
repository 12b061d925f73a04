package storetest

import (
	"sync"
	"testing"

	"voiced/internal/store"
	"voiced/internal/testenv"
)

var migrateOnce sync.Once

// Database is testenv.Postgres with the schema in place, which is copied and so costs less than migrating.
func Database(t testing.TB) string {
	t.Helper()
	migrateOnce.Do(func() {
		s, err := store.Open(t.Context(), testenv.PostgresTemplate(t, "migrated"))
		Must(t, err)
		s.Close()
	})
	return testenv.PostgresCopy(t, "migrated")
}
