// Package changes publishes the event log by PostgreSQL's logical replication,
// and follows it. The published tables refer to personal texts, and hold none.
package changes

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Publication is the name for Debezium's publication.name.
const Publication = "voiced_events"

// Database is a connection or a pool.
type Database interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Publish creates the publication, unless it is there. It costs nothing until
// a slot reads it.
func Publish(ctx context.Context, db Database) error {
	var level string
	if err := db.QueryRow(ctx, `SHOW wal_level`).Scan(&level); err != nil {
		return err
	}
	if level != "logical" {
		return fmt.Errorf("PostgreSQL has wal_level = %s: set it to logical, and restart PostgreSQL", level)
	}
	_, err := db.Exec(ctx, `CREATE PUBLICATION `+Publication+` FOR TABLE call_records, order_revisions, order_events WITH (publish = 'insert')`)
	return unlessDuplicate(err)
}

func unlessDuplicate(err error) error {
	if pg := new(pgconn.PgError); errors.As(err, &pg) && (pg.Code == "42710" || pg.Code == "23505") {
		return nil
	}
	return err
}

var validSlot = regexp.MustCompile(`^[a-z0-9_]{1,63}$`)

// Subscribe publishes, and creates a slot that keeps the events from now on,
// unless it is there.
func Subscribe(ctx context.Context, db Database, slot string) error {
	if !validSlot.MatchString(slot) {
		return fmt.Errorf("the slot name %q must be 1 to 63 lower-case letters, digits or _", slot)
	}
	if err := Publish(ctx, db); err != nil {
		return err
	}
	_, err := db.Exec(ctx, `SELECT pg_create_logical_replication_slot($1, 'pgoutput')`, slot)
	return unlessDuplicate(err)
}

// Drop removes a slot, and frees the log that it held.
func Drop(ctx context.Context, db Database, slot string) error {
	tag, err := db.Exec(ctx, `SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = $1 AND database = current_database()`, slot)
	if err == nil && tag.RowsAffected() == 0 {
		return fmt.Errorf("this database has no slot %q", slot)
	}
	return err
}

// Slot is one reader's place in the stream.
type Slot struct {
	Name   string
	Active bool
	// Held is the bytes of write-ahead log that the disk keeps for it.
	Held int64
	// Lost is true once PostgreSQL has dropped events that it had not read.
	Lost bool
}

// Slots lists this database's slots, whoever made them.
func Slots(ctx context.Context, db Database) ([]Slot, error) {
	rows, _ := db.Query(ctx, `
		SELECT slot_name::text, active, coalesce(pg_wal_lsn_diff(pg_current_wal_lsn(), restart_lsn), 0)::bigint, coalesce(wal_status = 'lost', false)
		FROM pg_replication_slots WHERE database = current_database() ORDER BY slot_name`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Slot])
}
