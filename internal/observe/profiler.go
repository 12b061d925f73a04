package observe

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"net/netip"
	"time"
)

// CheckPrivate refuses an address that the internet may reach. A profile can hold callers' words.
func CheckPrivate(address string) error {
	host, _, _ := net.SplitHostPort(address) // a bad address has no host
	if ip, err := netip.ParseAddr(host); host != "localhost" && (err != nil || !ip.IsLoopback() && !ip.IsPrivate()) {
		return fmt.Errorf("%q is not a loopback or private address with a port, such as 127.0.0.1:6060", address)
	}
	return nil
}

// ServePrivate serves the profiler and the metrics, with no sign-in, until stop is called.
func (m *Metrics) ServePrivate(ctx context.Context, address string) (at net.Addr, stop func(), err error) {
	if err := CheckPrivate(address); err != nil {
		return nil, nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", m.Handler())
	mux.HandleFunc("/debug/pprof/", pprof.Index) // but not its cmdline, where a flag may be a key
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = server.Serve(listener) // it ends only when it is closed
	}()
	return listener.Addr(), func() {
		_ = server.Close()
		<-done
	}, nil
}
