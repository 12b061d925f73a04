package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// A migration that has been released is never edited: add another.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate uses connections of its own, which have no statement timeout.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer hangUp(conn) // which releases the lock
	if err := lockSchema(ctx, conn); err != nil {
		return fmt.Errorf("wait for another node's migration: %w", err)
	}

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	db := stdlib.OpenDB(*config)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName("voiced_migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema version %d, and this voiced knows only up to %d: run a newer release", current, known)
	}
	if err := createVector(ctx, conn); err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return migrateRiver(ctx, config)
}

// lockSchema polls, because a statement that waited for the lock would
// deadlock with a CREATE INDEX CONCURRENTLY by the node that holds it.
func lockSchema(ctx context.Context, conn *pgx.Conn) error {
	for {
		var locked bool
		if err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1, 0)`, schemaLock).Scan(&locked); err != nil || locked {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func createVector(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `CREATE EXTENSION IF NOT EXISTS vector`)
	switch sqlState(err) {
	case featureNotSupported, undefinedFile:
		return fmt.Errorf("pgvector is not installed on the PostgreSQL server: install it, or use the pgvector/pgvector image: %w", err)
	case insufficientPrivilege:
		return fmt.Errorf("this user may not turn pgvector on: run CREATE EXTENSION vector in the database as a superuser: %w", err)
	}
	if err != nil {
		return fmt.Errorf("turn pgvector on: %w", err)
	}
	return nil
}

func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = conn.Close(ctx) // the socket is closed either way
}
