package devstack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"voiced/internal/devstack/programs"
)

// postgresSettings go on the command line, so that an old data folder gets today's.
var postgresSettings = []string{
	"listen_addresses=127.0.0.1",
	"unix_socket_directories=", // A socket's path is limited to about 100 bytes; a data folder's is not.
	"fsync=on",
	"wal_level=logical",
	"max_slot_wal_keep_size=4GB",
	"max_connections=300",
	"client_connection_check_interval=1s", // A long query must not outlive a killed client and block recovery.
	"log_error_verbosity=terse",           // Details and statements quote callers' data.
	"log_min_error_statement=panic",
}

// Postgres is a running PostgreSQL with pgvector available.
type Postgres struct {
	server
	password string
}

// StartPostgres starts PostgreSQL on the database in dataDir, installing the programs, creating the database and
// recovering from a crash as need be. ctx bounds the start, not the server's life.
func StartPostgres(ctx context.Context, dataDir string, progress io.Writer) (*Postgres, error) {
	dir, err := serverDir(dataDir, "postgres")
	if err != nil {
		return nil, err
	}
	p := &Postgres{}
	p.server = server{name: "PostgreSQL", dir: dir, prepare: func(ctx context.Context, f *folder) (launcher, error) {
		return p.launcher(ctx, f, progress)
	}}
	if err := p.Start(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

// OpenPostgres returns the URL of the existing database in dataDir. If another process is running it, that server
// is shared and release does nothing. Otherwise it is started, and release stops it.
func OpenPostgres(ctx context.Context, dataDir string, progress io.Writer) (url string, release func() error, err error) {
	dir, err := serverDir(dataDir, "postgres")
	if err != nil {
		return "", nil, err
	}
	c := clusterIn(dir)
	major, err := c.major()
	if err != nil {
		return "", nil, err
	}
	if major == 0 {
		return "", nil, fmt.Errorf("%s holds no database: `voiced dev --data` makes one", dataDir)
	}
	for {
		p, err := StartPostgres(ctx, dataDir, progress)
		if err == nil {
			return p.URL(), p.Stop, nil
		}
		if !errors.Is(err, ErrInUse) {
			return "", nil, err
		}
		if status := c.status(); status.ready && isServing(dir, status.pid) {
			password, err := c.password()
			return postgresURL(password, status.port), func() error { return nil }, err
		}
		select { // Its owner is starting or stopping it.
		case <-ctx.Done():
			return "", nil, ctx.Err()
		case <-time.After(5 * pollInterval):
		}
	}
}

// isServing reports whether pid is the live server of dir, rather than one that a crash left a record of.
func isServing(dir string, pid int) bool {
	last := readRecord(filepath.Join(dir, runningLock))
	return last.pid == pid && last.alive()
}

// URL returns the postgres:// URL of the superuser and its database. It holds the password.
func (p *Postgres) URL() string { return postgresURL(p.password, p.port) }

func postgresURL(password string, port int) string {
	return fmt.Sprintf("postgres://%s:%s@%s/postgres?sslmode=disable", superuser, password, address(port))
}

func (p *Postgres) launcher(ctx context.Context, f *folder, progress io.Writer) (launcher, error) {
	c := clusterIn(f.path)
	major, err := c.major()
	if err != nil {
		return nil, err
	}
	found, err := programs.Postgres(ctx, major, progress)
	if err != nil {
		if major != 0 {
			err = fmt.Errorf("%s was made by PostgreSQL %d, which must be on the PATH unless you choose another --data: %w", c, major, err)
		}
		return nil, err
	}
	program := filepath.Join(found.Bin, "postgres")
	as, err := chooseAccount(program, f.path)
	if err != nil {
		return nil, err
	}
	if major == 0 {
		err = c.create(ctx, f, found, as)
	} else {
		err = c.reopen(f.last.pid, as)
	}
	if err != nil {
		return nil, err
	}
	if p.password == "" { // Only the first start writes it, so URL needs no lock.
		if p.password, err = c.password(); err != nil {
			return nil, err
		}
	}

	return func(port int) (*process, error) {
		args := []string{"-D", string(c), "-p", strconv.Itoa(port)}
		for _, setting := range postgresSettings {
			args = append(args, "-c", setting)
		}
		child, err := f.spawn(exec.Command(program, args...), as)
		if err != nil {
			return nil, err
		}
		return child, f.await(ctx, child, func() bool {
			status := c.status()
			return status.ready && status.pid == child.pid()
		})
	}, nil
}
