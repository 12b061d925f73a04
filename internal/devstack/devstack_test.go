package devstack

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestPostgresIsDurableAndPrivate(t *testing.T) {
	t.Parallel()
	p := startPostgres(t, t.TempDir())
	for sql, want := range map[string]string{
		"SHOW fsync":              "on",
		"SHOW synchronous_commit": "on",
		"SHOW wal_level":          "logical",
		"SHOW listen_addresses":   "127.0.0.1",
		"SHOW server_encoding":    "UTF8",
		"SELECT count(*) FROM pg_hba_file_rules WHERE auth_method <> 'scram-sha-256'": "0",
		"CREATE EXTENSION vector; SELECT '[3,4]'::halfvec <-> '[0,0]'":                "5",
	} {
		if got := query(t, p.URL(), sql); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	_, err := pgx.Connect(t.Context(), postgresURL("wrong", p.port))
	wantError(t, err, "password authentication failed")
}

func TestPostgresComesBackAtTheSameAddress(t *testing.T) {
	t.Parallel()
	p := startPostgres(t, t.TempDir())
	url := p.URL()
	for i, end := range []func() error{p.Stop, p.Kill} {
		addOrder(t, url)
		pid := p.PID()
		must(t, end())
		must(t, end())
		wantEnded(t, pid)
		must(t, p.Start(t.Context()))
		must(t, p.Start(t.Context()))
		wantOrders(t, url, i+1)
	}

	must(t, syscall.Kill(p.PID(), syscall.SIGKILL))
	<-p.process.done
	must(t, p.Start(t.Context()))
	wantOrders(t, url, 2)
}

func TestRedisIsPrivateAndComesBackAtTheSameAddress(t *testing.T) {
	t.Parallel()
	r := startRedis(t, t.TempDir())
	url := r.URL()
	wantError(t, ping(t, "redis://"+address(r.port)), "NOAUTH")
	for _, end := range []func() error{r.Stop, r.Kill} {
		pid := r.PID()
		must(t, end())
		wantEnded(t, pid)
		must(t, r.Start(t.Context()))
		must(t, ping(t, url))
	}

	must(t, r.Stop())
	squatter, err := net.Listen("tcp", address(r.port))
	must(t, err)
	wantError(t, r.Start(t.Context()), "already in use")
	must(t, squatter.Close())
}

func TestAwkwardPathsAndEnvironment(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("LC_ALL", "xx_XX.UTF-8")
	t.Setenv("PGDATA", "/nowhere")
	dir := filepath.Join(`-José's "diner" $HOME`, strings.Repeat("long ", 40))
	p, r := startPostgres(t, dir), startRedis(t, dir)
	addOrder(t, p.URL())
	must(t, ping(t, r.URL()))

	must(t, p.Stop())
	t.Chdir("/")
	must(t, p.Start(t.Context()))
	wantOrders(t, p.URL(), 1)
}

func TestBadDataFolders(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for dir, want := range map[string]string{"": "empty", file: "not a directory", file + "\nx": "line break"} {
		_, err := StartPostgres(t.Context(), dir, nil)
		wantError(t, err, want)
	}
	for version, want := range map[string]string{"14\n": "made by PostgreSQL 14", "9.6\n": `"9.6\n"`, "": "PG_VERSION"} {
		dir := t.TempDir()
		c := clusterIn(filepath.Join(dir, "postgres"))
		must(t, os.MkdirAll(string(c), 0o700))
		must(t, os.WriteFile(c.file("PG_VERSION"), []byte(version), 0o600))
		_, err := StartPostgres(t.Context(), dir, nil)
		wantError(t, err, want)
		if kept, _ := os.ReadFile(c.file("PG_VERSION")); string(kept) != version {
			t.Errorf("PG_VERSION changed from %q to %q", version, kept)
		}
	}
}

func TestOneCopyAFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := startParent(t, dir)
	addOrder(t, first.url)

	_, lockErr := Lock(dir)
	_, postgresErr := StartPostgres(t.Context(), dir, nil)
	_, redisErr := StartRedis(t.Context(), dir, nil)
	for _, err := range []error{lockErr, postgresErr, redisErr} {
		if !errors.Is(err, ErrInUse) {
			t.Errorf("got %v, want ErrInUse", err)
		}
	}

	beside := startPostgres(t, t.TempDir())
	addOrder(t, beside.URL())
	wantOrders(t, beside.URL(), 1)
	wantOrders(t, first.url, 1)

	first.kill()
	must(t, startPostgres(t, dir).Stop()) // Leaves no orphan behind.
	must(t, startRedis(t, dir).Stop())
}

func TestOpenPostgresSharesOrStarts(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	_, _, err := OpenPostgres(t.Context(), dir, nil)
	wantError(t, err, "holds no database")
	if _, err := os.Stat(dir); err == nil {
		t.Error("looking for a database made its folder")
	}

	p := startPostgres(t, dir)
	addOrder(t, p.URL())
	for _, running := range []bool{true, false} {
		url, release, err := OpenPostgres(t.Context(), dir, nil)
		must(t, err)
		wantOrders(t, url, 1)
		must(t, release())
		if got := clusterIn(p.dir).status().ready; got != running {
			t.Errorf("after release, running = %v, want %v", got, running)
		}
		must(t, p.Stop())
	}
}

func TestContextBoundsOnlyTheStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	p, err := StartPostgres(ctx, dir, os.Stderr)
	cancel()
	must(t, err)
	addOrder(t, p.URL())
	must(t, p.Stop())

	if _, err := StartPostgres(ctx, t.TempDir(), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func BenchmarkStartPostgres(b *testing.B) {
	again := b.TempDir()
	must(b, startPostgres(b, again).Stop())
	for name, dir := range map[string]func() string{"first": b.TempDir, "again": func() string { return again }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p := startPostgres(b, dir())
				b.StopTimer()
				must(b, p.Stop())
				b.StartTimer()
			}
		})
	}
}
