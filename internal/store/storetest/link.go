package storetest

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Fault is what a Link does to a request.
type Fault int

// The faults.
const (
	Pass Fault = iota
	// CutRequest closes the connection before the server sees the request.
	CutRequest
	// CutReply lets the server carry the request out, and closes the connection in place of its reply.
	CutReply
	// Hang swallows the request.
	Hang
)

// Link is a TCP proxy to a test's server.
type Link struct {
	// URL is the server's, by way of the link.
	URL  string
	rule atomic.Pointer[func(request []byte) Fault]
}

// NewLink starts a link that passes everything.
func NewLink(t testing.TB, serverURL string) *Link {
	t.Helper()
	u, err := url.Parse(serverURL)
	Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	server := u.Host
	u.Host = listener.Addr().String()
	l := &Link{URL: u.String()}
	l.Always(Pass)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.relay(client, server)
		}
	}()
	return l
}

// Rule has rule decide on each request. It is never called concurrently.
func (l *Link) Rule(rule func(request []byte) Fault) {
	var mu sync.Mutex
	serial := func(request []byte) Fault {
		mu.Lock()
		defer mu.Unlock()
		return rule(request)
	}
	l.rule.Store(&serial)
}

// Always treats every request alike.
func (l *Link) Always(f Fault) { l.Rule(func([]byte) Fault { return f }) }

// Once applies f to the next request that holds text, and then to all that
// follow. It returns a report of whether that request has come.
func (l *Link) Once(text string, f, then Fault) (happened func() bool) {
	var done atomic.Bool
	l.Rule(func(request []byte) Fault {
		if done.Load() {
			return then
		}
		if bytes.Contains(request, []byte(text)) {
			done.Store(true)
			return f
		}
		return Pass
	})
	return done.Load
}

func (l *Link) relay(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	var cutReply atomic.Bool
	go func() {
		defer client.Close()
		pump(client, server, func([]byte) Fault {
			if cutReply.Load() {
				return CutRequest
			}
			return Pass
		})
	}()
	pump(server, client, func(request []byte) Fault {
		f := (*l.rule.Load())(request)
		if f == CutReply {
			cutReply.Store(true)
		}
		return f
	})
}

func pump(to, from net.Conn, decide func([]byte) Fault) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		switch decide(buffer[:n]) {
		case CutRequest:
			return
		case Pass, CutReply:
			if _, err := to.Write(buffer[:n]); err != nil {
				return
			}
		}
	}
}
