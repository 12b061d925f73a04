package devstack

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

const (
	pollInterval = 10 * time.Millisecond
	stopPatience = 10 * time.Second // How long each of stopSignals is given.
)

// SIGINT is a clean shutdown for both servers. On SIGQUIT PostgreSQL ends its children without a checkpoint.
var stopSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL}

// A process is a child that is reaped as soon as it ends.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}
}

// processInfo describes a live process. With its id, the start time tells it from any other.
type processInfo struct {
	name    string
	started int64
}

func startProcess(cmd *exec.Cmd, as account) (*process, error) {
	// The user's PG* and locale variables are meant for other servers, and some stop ours from starting.
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.SysProcAttr = childAttributes()

	p := &process{cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux signals the child when the thread that forked it ends, so that thread must last as long as
		// the child. It is never unlocked, which discards it along with whatever the account changed in it.
		runtime.LockOSThread()
		var err error
		if as.assume != nil {
			err = as.assume(cmd.SysProcAttr)
		}
		if err == nil {
			err = cmd.Start()
		}
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome is in cmd.ProcessState.
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// stop sends each signal in turn until the process has ended.
func (p *process) stop(signals ...syscall.Signal) {
	for _, sig := range signals {
		_ = p.cmd.Process.Signal(sig) // It fails only if the process has ended.
		_ = p.cmd.Process.Signal(syscall.SIGCONT)
		select {
		case <-p.done:
			return
		case <-time.After(stopPatience):
		}
	}
}
