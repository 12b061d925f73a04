package store

import (
	"github.com/jackc/pgx/v5/pgconn"

	"voiced/internal/changes"
)

// Changes returns what the change stream needs: the database, and how to open
// a connection of its own.
func (s *Store) Changes() (changes.Database, *pgconn.Config) {
	return s.pool, &s.pool.Config().ConnConfig.Config
}
