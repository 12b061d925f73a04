// Package devstack runs a private PostgreSQL and Redis for `voiced dev` and for tests.
//
// Each server keeps its files in its own folder under a data folder, listens on a loopback port behind a random
// password, and runs in its own process group, so that Ctrl-C reaches only the parent. What is running is
// told by file locks, never by a process id alone: locks end with their process, whereas ids go stale and are reused.
package devstack

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"voiced/internal/devstack/internal/filelock"
)

// ErrInUse means that another process is running on the data folder.
var ErrInUse = errors.New("in use by another voiced")

// DefaultDataDir returns the data folder for when none is named. It is not in the cache folder, which users may empty.
func DefaultDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "voiced"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no default data folder (%w): name one with --data", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "voiced"), nil
	}
	return filepath.Join(home, ".local", "share", "voiced"), nil
}

// Lock creates dataDir if need be, and claims it until unlock is called or this process ends.
// If it is claimed already, the error is ErrInUse.
func Lock(dataDir string) (unlock func(), err error) {
	if dataDir == "" {
		return nil, errNoDataDir
	}
	return claim(dataDir, "voiced.lock")
}

var errNoDataDir = errors.New("the data folder's name is empty")

func claim(dir, lockName string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	lock, err := filelock.Try(filepath.Join(dir, lockName))
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("%s is %w: stop that one, or choose another folder with --data", dir, ErrInUse)
	}
	if err != nil {
		return nil, fmt.Errorf("use the data folder: %w", err)
	}
	return sync.OnceFunc(func() { filelock.Release(lock) }), nil
}

// serverDir returns the absolute path of one server's folder.
func serverDir(dataDir, name string) (string, error) {
	if dataDir == "" {
		return "", errNoDataDir
	}
	dir, err := filepath.Abs(filepath.Join(dataDir, name))
	if strings.ContainsAny(dir, "\r\n") { // PostgreSQL writes the path into a file that is read by line.
		return "", fmt.Errorf("the data folder's path %q has a line break in it", filepath.Dir(dir))
	}
	return dir, err
}
