// Package wstest serves WebSockets in memory, so that their tests can run on a fake clock.
package wstest

import (
	"context"
	"net"
	"net/http"
	"sync"
	"testing"
)

// Serve runs handler until the test ends, and returns the way to dial it.
func Serve(t *testing.T, handler http.HandlerFunc) func(ctx context.Context, network, addr string) (net.Conn, error) {
	l := &listener{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(l) }()
	t.Cleanup(func() { _ = server.Close(); _ = l.Close() })
	return func(context.Context, string, string) (net.Conn, error) {
		// Two pipes and a copy between them, so that a write need not wait for its reader, as on a network.
		client, near := net.Pipe()
		far, served := net.Pipe()
		go relay(near, far)
		go relay(far, near)
		select {
		case l.conns <- served:
			return client, nil
		case <-l.closed:
			_ = client.Close()
			return nil, net.ErrClosed
		}
	}
}

func relay(from, to net.Conn) {
	chunks := make(chan []byte, 1024)
	go func() {
		defer to.Close()
		for chunk := range chunks {
			_, _ = to.Write(chunk)
		}
	}()
	defer close(chunks)
	for {
		chunk := make([]byte, 4096)
		n, err := from.Read(chunk)
		if err != nil {
			return
		}
		chunks <- chunk[:n]
	}
}

type listener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *listener) Addr() net.Addr { return &net.TCPAddr{} }
