package devstack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"voiced/internal/devstack/internal/filelock"
	"voiced/internal/devstack/internal/logtail"
)

// The files in every server's folder.
const (
	ownerLock   = "owner.lock"   // Held by the process that runs the server.
	runningLock = "running.lock" // Inherited by the server and all that it forks. Names the server's process.
	logFile     = "log"
)

// A folder is a server's folder, claimed by this process, with nothing of an earlier run alive in it.
type folder struct {
	path    string
	disown  func()
	running *os.File
	log     *os.File
	last    record // The process that an earlier run started last, now ended.
}

// A record names the process last started in a folder.
type record struct {
	pid     int
	started int64
}

func readRecord(path string) (r record) {
	text, _ := os.ReadFile(path) // A first run has none.
	_, _ = fmt.Sscan(string(text), &r.pid, &r.started)
	return r
}

func (r record) alive() bool {
	p, ok := inspect(r.pid)
	return ok && p.started == r.started
}

func claimFolder(ctx context.Context, path string) (_ *folder, err error) {
	if err := checkOwner(path); err != nil {
		return nil, err
	}
	f := &folder{path: path}
	if f.disown, err = claim(path, ownerLock); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.release()
		}
	}()
	if err := f.drain(ctx); err != nil {
		return nil, err
	}
	_ = os.Rename(f.file(logFile), f.file(logFile+".previous")) // A first run has none.
	f.log, err = os.OpenFile(f.file(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return f, err
}

// checkOwner keeps root out of another user's folder: one run under sudo would leave files that they cannot open.
func checkOwner(path string) error {
	if info, err := os.Stat(path); err == nil && os.Geteuid() == 0 && ownerOf(info) != 0 {
		return fmt.Errorf("%s belongs to user %d: run voiced as that user, or choose another folder with --data", path, ownerOf(info))
	}
	return nil
}

func ownerOf(info os.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

// drain takes the running lock, which means that every process started here has ended. One whose parent
// was killed may still be running: it is asked to stop, then made to.
func (f *folder) drain(ctx context.Context) error {
	_ = f.running.Close() // Our own copy, if we have one, would hold the lock too.
	path := f.file(runningLock)
	f.last = readRecord(path)

	var err error
	f.running, err = filelock.Try(path)
	for _, sig := range stopSignals {
		if !errors.Is(err, filelock.ErrHeld) {
			return err
		}
		if f.last.alive() {
			_ = syscall.Kill(f.last.pid, sig)
			_ = syscall.Kill(f.last.pid, syscall.SIGCONT)
		}
		wait, cancel := context.WithTimeout(ctx, stopPatience)
		f.running, err = filelock.Wait(wait, path)
		cancel()
		if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			err = filelock.ErrHeld
		}
	}
	if errors.Is(err, filelock.ErrHeld) {
		return fmt.Errorf("processes from an earlier run will not end; `lsof %q` lists them", path)
	}
	return err
}

func (f *folder) release() {
	_ = f.running.Close()
	_ = f.log.Close()
	f.disown()
}

// spawn starts a program that logs to the folder and holds its running lock.
func (f *folder) spawn(cmd *exec.Cmd, as account) (*process, error) {
	cmd.Dir = f.path
	cmd.Stdout, cmd.Stderr = f.log, f.log
	cmd.ExtraFiles = []*os.File{f.running}
	p, err := startProcess(cmd, as)
	if err != nil {
		return nil, err
	}
	info, _ := inspect(p.pid()) // If it has ended already, the caller finds out from p.
	// The fixed width replaces the old record in one write.
	if _, err := f.running.WriteAt(fmt.Appendf(nil, "%-10d %-20d\n", p.pid(), info.started), 0); err != nil {
		p.stop(syscall.SIGKILL)
		return nil, err
	}
	return p, nil
}

// await polls until the server is ready. It has no limit of its own, since recovery takes as long as it takes.
func (f *folder) await(ctx context.Context, p *process, ready func() bool) error {
	for !ready() {
		select {
		case <-p.done:
			return fmt.Errorf("it ended at once (%s)%s", p.cmd.ProcessState, logtail.Of(f.file(logFile)))
		case <-ctx.Done():
			p.stop(stopSignals...)
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return nil
}
