package store

import (
	"context"
	"fmt"
	"io/fs"
	"path"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
)

// Health is what a database says of itself.
type Health struct {
	// Version is the server's, such as 17.2.
	Version string
	// Vector is pgvector's version, or empty if the server lacks it. VectorOn says that this database has it turned on.
	Vector   string
	VectorOn bool
	// Schema is the last migration that was applied, or zero. KnownSchema is the last that this build has.
	Schema, KnownSchema        int64
	Fsync, ReadOnly, Superuser bool
}

// Examine reads the Health of the database at url, and changes nothing.
func Examine(ctx context.Context, url string) (h Health, err error) {
	config, err := parseURL(url)
	if err != nil {
		return h, err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return h, err
	}
	defer hangUp(conn)
	var migrated bool
	err = conn.QueryRow(ctx, `
		SELECT split_part(current_setting('server_version'), ' ', 1), coalesce(v.installed_version, v.default_version, ''), v.installed_version IS NOT NULL,
			current_setting('fsync')::bool, current_setting('transaction_read_only')::bool, current_setting('is_superuser')::bool,
			to_regclass('voiced_migrations') IS NOT NULL
		FROM (SELECT) one LEFT JOIN pg_available_extensions v ON v.name = 'vector'`,
	).Scan(&h.Version, &h.Vector, &h.VectorOn, &h.Fsync, &h.ReadOnly, &h.Superuser, &migrated)
	if err == nil && migrated {
		err = conn.QueryRow(ctx, `SELECT coalesce(max(version_id), 0) FROM voiced_migrations`).Scan(&h.Schema)
	}
	if err != nil {
		return h, fmt.Errorf("read the database's settings: %w", err)
	}
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return h, err
	}
	h.KnownSchema, err = goose.NumericComponent(path.Base(names[len(names)-1]))
	return h, err
}

// OpenReadOnly is Open for a database whose schema is current. It migrates nothing, and PostgreSQL refuses its writes.
func OpenReadOnly(ctx context.Context, url string) (*Store, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	prepare := config.AfterConnect
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if err := prepare(ctx, conn); err != nil {
			return err
		}
		_, err := conn.Exec(ctx, `SET default_transaction_read_only = on`)
		return err
	}
	return connect(ctx, config)
}
