// Package testenv gives tests real servers and a real browser. Programs that are missing are installed as
// `voiced dev` installs them. Nothing is left running or on disk afterwards, and no TestMain is needed.
package testenv

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/devstack"
)

// Postgres returns the URL of a new, empty database, which is dropped when the test ends. The user is a superuser,
// and pgvector is available. The tests of one package share the server; to stop one, use OwnPostgres.
func Postgres(t testing.TB) string {
	t.Helper()
	return PostgresCopy(t, "template1")
}

// PostgresCopy is Postgres, for a copy of a database that has no connections.
func PostgresCopy(t testing.TB, template string) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	server, made := create(t, name, template)
	t.Cleanup(func() { execute(t, server, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") })
	return made
}

// PostgresTemplate makes an empty database that lasts as long as the package's server, and returns its URL.
func PostgresTemplate(t testing.TB, name string) string {
	t.Helper()
	_, made := create(t, name, "template1")
	return made
}

func create(t testing.TB, name, template string) (server, made string) {
	t.Helper()
	server, err := sharedPostgres()
	if err != nil {
		t.Fatal(err)
	}
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	execute(t, server, "CREATE DATABASE "+name+" TEMPLATE "+template)
	u.Path = "/" + name
	return server, u.String()
}

func execute(t testing.TB, server, sql string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute) // t.Context has ended by clean-up time.
	defer cancel()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// Redis returns the URL of an empty Redis that only this test uses.
func Redis(t testing.TB) string {
	t.Helper()
	return OwnRedis(t).URL()
}

// OwnPostgres starts a server that the test may stop, kill and start again.
func OwnPostgres(t testing.TB) *devstack.Postgres {
	t.Helper()
	p, err := devstack.StartPostgres(t.Context(), t.TempDir(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	stopAtEnd(t, p.Stop)
	return p
}

// OwnRedis starts a server that the test may stop, kill and start again.
func OwnRedis(t testing.TB) *devstack.Redis {
	t.Helper()
	r, err := devstack.StartRedis(t.Context(), t.TempDir(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	stopAtEnd(t, r.Stop)
	return r
}

func stopAtEnd(t testing.TB, stop func() error) {
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
}
