package store_test

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

var must = storetest.Must

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func wantMessage(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func await[T any](t *testing.T, signal <-chan T) T {
	t.Helper()
	select {
	case v := <-signal:
		return v
	case <-time.After(30 * time.Second):
		t.Fatal("no signal came")
		panic("unreachable")
	}
}

func TestNodesStartTogether(t *testing.T) {
	db := testenv.Postgres(t)
	names := make([]string, 4)
	var nodes sync.WaitGroup
	for i := range names {
		nodes.Go(func() {
			s, err := store.Open(t.Context(), db)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			names[i] = s.Installation()
		})
	}
	nodes.Wait()
	for _, name := range names {
		if name == "" || name != names[0] {
			t.Fatalf("the nodes name the installation %q", names)
		}
	}
	_, err := storetest.SQL(t, db).Exec(t.Context(), `SELECT '[1,2]'::halfvec`)
	must(t, err)
}

func TestNewerSchemaIsRefused(t *testing.T) {
	db := testenv.Postgres(t)
	storetest.Open(t, db)
	_, err := storetest.SQL(t, db).Exec(t.Context(), `INSERT INTO voiced_migrations (version_id, is_applied) VALUES (9999, true)`)
	must(t, err)
	_, err = store.Open(t.Context(), db)
	wantMessage(t, err, "schema version 9999")
}

func TestPgvectorProblemsAreNamed(t *testing.T) {
	db := testenv.Postgres(t)
	sql := storetest.SQL(t, db)
	name := sql.Config().Database

	t.Run("not permitted", func(t *testing.T) {
		_, err := sql.Exec(t.Context(), `CREATE ROLE `+name+` LOGIN PASSWORD 'plain'; GRANT ALL ON SCHEMA public TO `+name)
		must(t, err)
		u, err := url.Parse(db)
		must(t, err)
		u.User = url.UserPassword(name, "plain")
		_, err = store.Open(t.Context(), u.String())
		wantMessage(t, err, "run CREATE EXTENSION vector")

		_, err = sql.Exec(t.Context(), `CREATE EXTENSION vector`)
		must(t, err)
		storetest.Seeded(t, u.String())
	})
	t.Run("not installed", func(t *testing.T) {
		var canHide bool
		must(t, sql.QueryRow(t.Context(), `SELECT current_setting('extension_control_path', true) IS NOT NULL`).Scan(&canHide))
		if !canHide {
			t.Skip("only PostgreSQL 18 and later can hide an extension")
		}
		_, err := sql.Exec(t.Context(), `DROP EXTENSION IF EXISTS vector CASCADE; ALTER DATABASE `+name+` SET extension_control_path = '/nowhere'`)
		must(t, err)
		_, err = store.Open(t.Context(), db)
		wantMessage(t, err, "pgvector is not installed")
	})
}

func TestErrorsHideThePassword(t *testing.T) {
	u, err := url.Parse(testenv.Postgres(t))
	must(t, err)
	for address, want := range map[string]string{
		"": "is empty",
		"postgres://nobody:sesame@" + u.Host + "/x":                "password authentication failed",
		"postgres://nobody:sesame@" + u.Host + "/x?sslmode=always": "sslmode",
		"postgres://nobody:sesame%zz@" + u.Host + "/x":             "percent-encoded",
		"postgres://nobody:sesame/sesame@" + u.Host + "/x":         "percent-encoded",
		"mysql://nobody:sesame@" + u.Host + "/x":                   "write it as postgres://",
	} {
		_, err := store.Open(t.Context(), address)
		wantMessage(t, err, want)
		if err != nil && strings.Contains(err.Error(), "sesame") {
			t.Errorf("the password shows in: %v", err)
		}
	}
}

func TestAStalledTransactionLosesItsLock(t *testing.T) {
	t.Parallel()
	s := storetest.Seeded(t, testenv.Postgres(t))
	ctx := t.Context()
	orders, stop := s.WatchOrders("main")
	defer stop()
	lock := func() error { return s.Transact(ctx, func(tx *store.Tx) error { return tx.LockOrder(ctx, "o") }) }
	stalled := s.Transact(ctx, func(tx *store.Tx) error {
		must(t, tx.LockOrder(ctx, "o"))
		for range 5 {
			err := lock()
			if err == nil {
				return nil
			}
			if wantMessage(t, err, "lock timeout"); !store.Transient(err) {
				t.Errorf("a lock timeout is not transient: %v", err)
			}
		}
		t.Error("the lock was never released")
		return nil
	})
	if stalled == nil {
		t.Error("the stalled transaction committed")
	}
	if len(orders) != 0 {
		t.Error("the listener took a quiet connection for a lost one")
	}
}

func TestTheStoreOutlivesACrashOfPostgreSQL(t *testing.T) {
	t.Parallel()
	server := testenv.OwnPostgres(t)
	s := storetest.Seeded(t, server.URL())
	log := storetest.Call(t, s, "main")
	must(t, log.Append(t.Context(), turn(log, 1, "before")))
	orders, stop := s.WatchOrders("main")
	defer stop()

	must(t, server.Kill())
	must(t, server.Start(context.Background()))
	await(t, orders) // for whatever was missed
	must(t, log.Append(t.Context(), turn(log, 2, "after")))

	branches := make(chan string, 8)
	defer s.WatchBranches(func(id string) { branches <- id })()
	must(t, s.SetStock(t.Context(), "main", store.Stock{Entry: "PIE"}))
	for await(t, branches) != "main" {
		continue
	}
}
