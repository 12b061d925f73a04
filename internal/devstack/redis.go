package devstack

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"voiced/internal/devstack/programs"
)

// Redis is a running Redis or Valkey. It saves nothing, so every start is empty: the truth is in PostgreSQL.
type Redis struct {
	server
	program  string
	password string
}

// StartRedis starts Redis in dataDir, installing it first if need be. ctx bounds the start, not the server's life.
func StartRedis(ctx context.Context, dataDir string, progress io.Writer) (*Redis, error) {
	dir, err := serverDir(dataDir, "redis")
	if err != nil {
		return nil, err
	}
	program, err := programs.Redis(ctx, progress)
	if err != nil {
		return nil, err
	}
	r := &Redis{program: program, password: rand.Text()}
	r.server = server{name: "Redis", dir: dir, prepare: r.launcher}
	if err := r.Start(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// URL returns the redis:// URL, which holds the password.
func (r *Redis) URL() string { return fmt.Sprintf("redis://:%s@%s/0", r.password, address(r.port)) }

func (r *Redis) launcher(ctx context.Context, f *folder) (launcher, error) {
	return func(port int) (*process, error) {
		// The settings go in on standard input, because other users can read a command line.
		cmd := exec.Command(r.program, "-")
		cmd.Stdin = strings.NewReader(fmt.Sprintf("bind 127.0.0.1\nport %d\nrequirepass %s\nsave \"\"\nappendonly no\n", port, r.password))
		p, err := f.spawn(cmd, account{})
		if err != nil {
			return nil, err
		}
		return p, f.await(ctx, p, func() bool {
			log, _ := os.ReadFile(f.file(logFile))
			return bytes.Contains(log, []byte("Ready to accept connections"))
		})
	}, nil
}
