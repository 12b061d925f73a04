// Package store keeps branches, menus, stock, the event log and orders in
// PostgreSQL. It holds the schema and all SQL; the rules for placing an order
// are the kitchen's.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"voiced/menu"
)

// Store is a database at the current schema. It is safe for concurrent use.
type Store struct {
	pool         *pgxpool.Pool
	installation string
	menus        *lru.Cache[string, *menu.Menu]
	listener     *listener
}

const (
	connectTimeout = 5 * time.Second
	// callTimeout bounds a query that a caller waits for, even if the server is silent.
	callTimeout   = 4 * time.Second
	poolSize      = 16
	menusInMemory = 256
)

// sessionSettings bound every wait, and pin what the locks and "your order is
// placed" rely on, whatever the server's defaults are. Compiling a query would
// take longer than any of ours runs.
const sessionSettings = `
	SET lock_timeout = '3s';
	SET statement_timeout = '10s';
	SET idle_in_transaction_session_timeout = '5s';
	SET jit = off;
	SET default_transaction_isolation = 'read committed';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// Open connects to the database at url and brings its schema up to date. Any
// number of nodes may do so at once.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	return connect(ctx, config)
}

func connect(ctx context.Context, config *pgxpool.Config) (_ *Store, err error) {
	s := &Store{}
	if s.menus, err = lru.New[string, *menu.Menu](menusInMemory); err != nil {
		return nil, err
	}
	if s.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	// The oid tells a database from a copy of it on the same server.
	err = s.pool.QueryRow(ctx, `SELECT i.id || '-' || d.oid FROM installation i, pg_database d WHERE d.datname = current_database()`).Scan(&s.installation)
	if err == nil {
		s.listener, err = startListener(ctx, config.ConnConfig)
	}
	if err != nil {
		s.pool.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return s, nil
}

func parseURL(url string) (*pgxpool.Config, error) {
	const form = "write it as postgres://user:password@host:5432/database, with signs in the password percent-encoded"
	if strings.TrimSpace(url) == "" {
		return nil, errors.New("the database URL is empty: " + form)
	}
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message can quote part of a password, so only the name of the setting is passed on.
		if cause := errors.Unwrap(err); cause != nil {
			for _, setting := range []string{"sslmode", "TLS", "CA file", "connect_timeout", "port"} {
				if strings.Contains(cause.Error(), setting) {
					return nil, fmt.Errorf("the database URL has a bad %s setting: %s", setting, form)
				}
			}
		}
		return nil, errors.New("the database URL is not valid: " + form)
	}
	conn := config.ConnConfig
	// A bare @ or / moves the rest of a password into these, which connection errors show.
	if strings.Contains(conn.Host+conn.Database, "@") {
		return nil, errors.New("the database URL has a stray @: " + form)
	}
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "voiced"
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = poolSize
	}
	config.PingTimeout = time.Second
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	return config, nil
}

// Installation names this database among others that share a Redis.
func (s *Store) Installation() string { return s.installation }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }

// Close waits for queries in progress, and closes every connection.
func (s *Store) Close() {
	s.listener.close()
	s.pool.Close()
}

// storable reports whether PostgreSQL accepts text. What it does not accept names no row.
func storable(text string) bool { return text == cleanText(text) }

func cleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
