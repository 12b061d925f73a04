// Package hub keeps pinned model files on disk, and downloads those that are missing from Hugging Face.
package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// File is one file of a model at a pinned revision.
type File struct {
	Repo, Revision, Path string
	SHA256               string
	Size                 int64
}

// Store is where models are kept. Several processes may share one.
type Store struct {
	// CacheDir holds downloads, and the files that are built from them.
	CacheDir string
	// ModelDir, if set, holds the downloads instead, as OWNER/MODEL/PATH. It may be read-only once it is full.
	ModelDir string
	// Progress, if set, is told of slow work.
	Progress io.Writer
}

// Fetch returns the path of a checked copy of f. It uses the network only when there is none.
func (s Store) Fetch(ctx context.Context, f File) (string, error) {
	path := filepath.Join(s.CacheDir, "models", f.Repo, f.Revision, f.Path)
	if s.ModelDir != "" {
		path = filepath.Join(s.ModelDir, f.Repo, f.Path)
	}
	err := verify(path, f)
	if err == nil {
		return path, nil
	}
	// A damaged file in the cache is replaced. One in the user's folder is theirs.
	if s.ModelDir != "" && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w; remove it to download %s at revision %s", err, f.Repo, f.Revision)
	}
	return path, s.locked(ctx, path, func() error {
		if verify(path, f) == nil {
			return nil
		}
		return s.download(ctx, f, path)
	})
}

// Read returns the contents of f.
func (s Store) Read(ctx context.Context, f File) ([]byte, error) {
	path, err := s.Fetch(ctx, f)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Derive calls load on the cached file of that name. If it is missing, or load refuses it, build makes it first.
// The name must change whenever the contents would.
func (s Store) Derive(ctx context.Context, name string, build func() ([]byte, error), load func(path string) error) error {
	path := filepath.Join(s.CacheDir, "models", "built", name)
	loads := func() bool {
		_, err := os.Stat(path)
		return err == nil && load(path) == nil
	}
	if loads() {
		return nil
	}
	return s.locked(ctx, path, func() error {
		if loads() {
			return nil
		}
		data, err := build()
		if err != nil {
			return err
		}
		if err := writeWhole(path, data); err != nil {
			return err
		}
		return load(path)
	})
}

// locked runs work while no other process works on path.
func (s Store) locked(ctx context.Context, path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("make the models folder: %w", err)
	}
	lock := flock.New(path + ".lock")
	defer func() { _ = lock.Close() }()
	got, err := lock.TryLock()
	if err == nil && !got {
		s.say("Waiting for another process to finish %s\n", filepath.Base(path))
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("lock %s: %w", path, err)
	}
	return work()
}

func (s Store) say(format string, args ...any) {
	if s.Progress != nil {
		_, _ = fmt.Fprintf(s.Progress, format, args...)
	}
}

func verify(path string, want File) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, f); err != nil {
		return err
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != want.SHA256 {
		return fmt.Errorf("%s has SHA-256 %s, not the expected %s", path, got, want.SHA256)
	}
	return nil
}

// writeWhole leaves either all of data at path or what was there before, even through a power cut.
func writeWhole(path string, data []byte) error {
	f, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
