package devstack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"voiced/internal/devstack/internal/logtail"
	"voiced/internal/devstack/programs"
)

const (
	superuser    = "voiced"
	passwordFile = "voiced-password" // Inside the cluster, so that no copy or crash can part the two.
	pidFile      = "postmaster.pid"
)

// A cluster is the path of PostgreSQL's own data directory. It is either whole or absent.
type cluster string

func clusterIn(dir string) cluster { return cluster(filepath.Join(dir, "data")) }

func (c cluster) file(name string) string { return filepath.Join(string(c), name) }

// major returns the version of PostgreSQL that made the cluster, or 0 if there is no cluster.
func (c cluster) major() (int, error) {
	if _, err := os.Lstat(string(c)); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	text, err := os.ReadFile(c.file("PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("cannot read the database: %w", err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || major <= 0 {
		return 0, fmt.Errorf("%s holds %.20q, which is no version of PostgreSQL that voiced runs", c.file("PG_VERSION"), text)
	}
	return major, nil
}

func (c cluster) password() (string, error) {
	text, err := os.ReadFile(c.file(passwordFile))
	if err != nil {
		return "", fmt.Errorf("cannot read the database's password: %w", err)
	}
	return strings.TrimSpace(string(text)), nil
}

// create runs initdb aside and renames the result, so that an interrupted one is never taken for a database.
func (c cluster) create(ctx context.Context, f *folder, pg programs.PostgresPrograms, as account) error {
	draft, secret := string(c)+".new", f.file("password.new")
	if err := errors.Join(os.RemoveAll(draft), os.RemoveAll(secret)); err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(draft, 0o700), os.WriteFile(secret, []byte(rand.Text()+"\n"), 0o600)); err != nil {
		return err
	}
	if err := errors.Join(as.own(draft), as.own(secret)); err != nil {
		return err
	}

	args := []string{"--pgdata", draft, "--username", superuser, "--pwfile", secret, "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"}
	if pg.Major >= 17 {
		args = append(args,
			"--locale-provider=builtin", "--builtin-locale=C.UTF-8", // Unicode case rules, whatever locales the system has.
			"--set=scram_iterations=64") // Stretching adds nothing to a 128-bit password, and slows every connection.
	}
	initdb, err := f.spawn(exec.Command(filepath.Join(pg.Bin, "initdb"), args...), as)
	if err != nil {
		return err
	}
	select {
	case <-initdb.done:
	case <-ctx.Done():
		initdb.stop(stopSignals...)
		return ctx.Err()
	}
	if state := initdb.cmd.ProcessState; !state.Success() {
		return fmt.Errorf("initdb failed (%s)%s", state, logtail.Of(f.file(logFile)))
	}
	if err := moveDurably(secret, filepath.Join(draft, passwordFile)); err != nil {
		return err
	}
	return moveDurably(draft, string(c))
}

func moveDurably(from, to string) error {
	if err := flush(from); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return flush(filepath.Dir(to))
}

func flush(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// reopen readies an existing cluster, once every process that voiced started on it has ended; lastPID was the last.
func (c cluster) reopen(lastPID int, as account) error {
	pid := c.status().pid
	if p, ok := inspect(pid); ok && p.name == "postgres" && pid != lastPID {
		return fmt.Errorf("a PostgreSQL that voiced did not start (process %d) is running on %s: stop it first", pid, c)
	}
	// PostgreSQL would take a zombie, or whatever has the id now, for a live server, and refuse to start.
	if err := os.Remove(c.file(pidFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := as.own(string(c)); err != nil {
		return err
	}
	return os.Chmod(string(c), 0o700) // A copied folder is often more open than PostgreSQL accepts.
}

type clusterStatus struct {
	pid, port int
	ready     bool
}

// status reads the server's pid file, as pg_ctl does. A missing or half-written one is not ready.
func (c cluster) status() (s clusterStatus) {
	text, _ := os.ReadFile(c.file(pidFile))
	lines := strings.Split(string(text), "\n")
	s.pid, _ = strconv.Atoi(lines[0])
	const portLine, stateLine = 3, 7
	if len(lines) > stateLine {
		s.port, _ = strconv.Atoi(lines[portLine])
		s.ready = strings.TrimSpace(lines[stateLine]) == "ready"
	}
	return s
}
