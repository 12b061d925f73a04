package programs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"voiced/internal/devstack/internal/filelock"
	"voiced/internal/devstack/internal/logtail"
)

// ErrNoInstaller means that a program is missing and there is nothing to install it with.
var ErrNoInstaller = errors.New("none of micromamba, mamba and conda is on the PATH")

// completeMark is written last. A conda prefix has its own path built in, so it cannot be made aside and renamed.
const completeMark = ".complete"

// A build is a set of pinned conda-forge packages with a prefix of its own.
type build struct {
	title  string
	folder string // Names the pins, so that new pins get a new prefix.
	specs  []string
	file   string // What is wanted from it, relative to the prefix.
}

func (b build) prefix() (string, error) {
	cache, err := CacheDir()
	return filepath.Join(cache, "programs", b.folder), err
}

// installed returns the path of the wanted file, or "" if the build is not all there.
func (b build) installed() string {
	prefix, err := b.prefix()
	path := filepath.Join(prefix, b.file)
	if err != nil || !isFile(filepath.Join(prefix, completeMark)) || !isFile(path) {
		return ""
	}
	return path
}

// ensure returns the path of the wanted file, installing the build if need be.
func (b build) ensure(ctx context.Context, progress io.Writer) (string, error) {
	if path := b.installed(); path != "" {
		return path, nil
	}
	if progress == nil {
		progress = io.Discard
	}
	if err := b.install(ctx, progress); err != nil {
		return "", fmt.Errorf("install %s: %w", b.title, err)
	}
	return b.installed(), nil
}

func (b build) install(ctx context.Context, progress io.Writer) error {
	installer, err := findInstaller()
	if err != nil {
		return err
	}
	prefix, err := b.prefix()
	if err != nil {
		return err
	}
	root := filepath.Dir(prefix)
	if err := os.MkdirAll(root, 0o755); err != nil {
		return fmt.Errorf("%w (VOICED_CACHE_DIR chooses another folder)", err)
	}

	// One lock for all builds, because they share the downloads.
	lockPath := filepath.Join(root, "lock")
	lock, err := filelock.Try(lockPath)
	if errors.Is(err, filelock.ErrHeld) {
		_, _ = fmt.Fprintf(progress, "Waiting for another install in %s\n", root)
		lock, err = filelock.Wait(ctx, lockPath)
	}
	if err != nil {
		return err
	}
	defer filelock.Release(lock)
	if b.installed() != "" {
		return nil
	}

	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(progress, "Installing %s from conda-forge into %s\n", b.title, prefix)
	downloads := filepath.Join(root, "downloads")
	stop := showProgress(progress, downloads)
	err = b.runInstaller(ctx, installer, prefix, downloads, lock)
	stop()
	if err != nil {
		return err
	}
	syscall.Sync() //nolint:errcheck,nolintlint // It has a result on macOS only. The mark must not reach the disk before the files.
	return os.WriteFile(filepath.Join(prefix, completeMark), nil, 0o644)
}

func (b build) runInstaller(ctx context.Context, installer, prefix, downloads string, lock *os.File) error {
	log, err := os.Create(prefix + ".log")
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()

	args := []string{"create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
	cmd := exec.CommandContext(ctx, installer, append(args, b.specs...)...)
	// Finished downloads stay in our cache, so a second try fetches only the rest.
	cmd.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+downloads, "CONDA_REGISTER_ENVS=false", "MAMBA_REGISTER_ENVS=false")
	cmd.Stdout, cmd.Stderr = log, log
	cmd.ExtraFiles = []*os.File{lock} // An installer that outlives us still keeps the next one out.
	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%s failed: %w%s", filepath.Base(installer), err, logtail.Of(log.Name()))
	case !isFile(filepath.Join(prefix, b.file)):
		return fmt.Errorf("%s made no %s%s", filepath.Base(installer), b.file, logtail.Of(log.Name()))
	}
	return nil
}

func findInstaller() (string, error) {
	// Shell set-up often makes these commands functions, and leaves the program's path in a variable.
	for _, name := range []string{"micromamba", "mamba", os.Getenv("MAMBA_EXE"), "conda", os.Getenv("CONDA_EXE")} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w.\nGet micromamba, a single file that needs no root: "+
		"https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html\n"+
		"Or run everything in containers with `docker compose up` (see docs/running.md)", ErrNoInstaller)
}
