package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"voiced/internal/load"
)

// trial is one row's server, from its start to its stop.
type trial struct {
	*bench
	row row
	// vendors and address are where the stand-ins and the server listen.
	vendors, address string
	cfg              load.Config
	// data is voiced's data folder.
	data  string
	stops []func() error
}

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func (t *trial) open(ctx context.Context) (err error) {
	// Not in /tmp, which may be in memory and would make fsync free.
	if t.data, err = os.MkdirTemp("/var/tmp", "voiced-bench-"); err != nil {
		return err
	}
	t.stops = append(t.stops, func() error { return os.RemoveAll(t.data) })
	t.address, err = freeAddress(ctx)
	t.cfg.Target = load.Target{URL: "http://" + t.address, Branches: 1, Bare: true}
	return err
}

func (t *trial) stop() (err error) {
	for _, stop := range slices.Backward(t.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

// file names one of the row's files.
func (t *trial) file(suffix string) string {
	return filepath.Join(t.Out, fmt.Sprintf("%s-%d%s", t.row.name, t.row.calls, suffix))
}

// launch starts a server on some cores, and waits until it answers. Whatever it
// starts is on the same cores, and is counted with it.
func (t *trial) launch(ctx context.Context, cores string, env []string, command ...string) error {
	log, err := os.Create(t.file(".log"))
	if err != nil {
		return err
	}
	t.stops = append(t.stops, log.Close)
	cmd := exec.Command("taskset", append([]string{"-c", cores}, command...)...)
	// The user's own settings could name a real database or a real vendor.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "VOICED_") && !strings.HasPrefix(v, "VOICED_CACHE_DIR=")
	}), env...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its log says why
		close(exited)
	}()
	t.stops = append(t.stops, func() error {
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have gone already
		select {
		case <-exited:
			return nil
		case <-time.After(15 * time.Second):
			return cmd.Process.Kill()
		}
	})
	t.cfg.Probe = func(context.Context) (load.Usage, error) { return treeUsage(cmd.Process.Pid) }

	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute) // a first start downloads PostgreSQL and models
	defer cancel()
	for {
		if _, err := get(ctx, t.cfg.Target.URL+"/healthz"); err == nil {
			return nil
		}
		select {
		case <-exited:
			return fmt.Errorf("the server stopped: see %s", log.Name())
		case <-ctx.Done():
			return fmt.Errorf("the server did not start: see %s", log.Name())
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func get(ctx context.Context, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, resp.Status)
	}
	return io.ReadAll(resp.Body)
}
