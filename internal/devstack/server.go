package devstack

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"syscall"
)

// A server is the life cycle that PostgreSQL and Redis share.
type server struct {
	name string
	dir  string
	port int // Chosen by the first start, then fixed.
	// prepare readies a claimed folder, and returns how to start the server in it and wait until it serves.
	prepare func(context.Context, *folder) (launcher, error)

	mu      sync.Mutex
	folder  *folder
	process *process
}

type launcher func(port int) (*process, error)

// Start starts the server again at the same address, after Stop, Kill or a crash. If it is running, Start does nothing.
// ctx bounds the start, not the server's life.
func (s *server) Start(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process != nil {
		select {
		case <-s.process.done:
			s.folder.release()
			s.folder, s.process = nil, nil
		default:
			return nil
		}
	}
	f, err := claimFolder(ctx, s.dir)
	if err == nil {
		if s.process, err = s.launch(ctx, f); err != nil {
			s.process = nil
			f.release()
		}
	}
	if err != nil {
		return fmt.Errorf("start %s: %w", s.name, err)
	}
	s.folder = f
	return nil
}

func (s *server) launch(ctx context.Context, f *folder) (*process, error) {
	launch, err := s.prepare(ctx, f)
	if err != nil {
		return nil, err
	}
	if s.port != 0 {
		return launch(s.port)
	}
	for tries := 1; ; tries++ {
		port, err := freePort()
		if err != nil {
			return nil, err
		}
		p, err := launch(port)
		if err == nil {
			s.port = port
			return p, nil
		}
		if ctx.Err() != nil || tries == 3 || canListen(port) == nil {
			return nil, err
		}
		// Someone took the port between our look and the server's bind.
	}
}

// Stop shuts the server down cleanly, and returns once all its processes have ended. It is safe to repeat.
func (s *server) Stop() error { return s.end(stopSignals...) }

// Kill is Stop by SIGKILL: a crash, for tests.
func (s *server) Kill() error { return s.end(syscall.SIGKILL) }

func (s *server) end(signals ...syscall.Signal) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process == nil {
		return nil
	}
	s.process.stop(signals...)
	err := s.folder.drain(context.Background())
	s.folder.release()
	s.folder, s.process = nil, nil
	if err != nil {
		return fmt.Errorf("stop %s: %w", s.name, err)
	}
	return nil
}

// PID returns the id of the server's main process, or 0 after Stop or Kill.
func (s *server) PID() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process == nil {
		return 0
	}
	return s.process.pid()
}

// freePort picks from below the ports that systems hand to outgoing connections, so that none of those
// takes ours while the server restarts.
func freePort() (port int, err error) {
	const first, count = 20000, 12000
	for range 100 {
		port = first + rand.IntN(count)
		if err = canListen(port); !errors.Is(err, syscall.EADDRINUSE) {
			break
		}
	}
	return port, err
}

func canListen(port int) error {
	// A child forked meanwhile would keep the port until its exec.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return fmt.Errorf("open a socket: %w", err)
	}
	defer func() { _ = syscall.Close(fd) }()
	if err := syscall.Bind(fd, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return fmt.Errorf("listen on %s: %w", address(port), err)
	}
	return nil
}

func address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
