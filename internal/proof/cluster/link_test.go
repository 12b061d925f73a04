package cluster

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

// link is a TCP proxy that can hold, or cut at, any packet on its way to the server.
type link struct {
	url string
	// down cuts each connection at its next packet, either way.
	down atomic.Bool
	// gate may block. It is given what the connection carried since its last commit, and says whether the packet goes on.
	gate atomic.Pointer[func(earlier, packet []byte) bool]
}

var commit = []byte("commit\x00")

func newLink(t *testing.T, serverURL string) *link {
	t.Helper()
	u, err := url.Parse(serverURL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	server := u.Host
	u.Host = listener.Addr().String()
	l := &link{url: u.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go l.relay(client, server)
		}
	}()
	return l
}

func (l *link) relay(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		defer client.Close()
		for buffer := make([]byte, 64<<10); ; {
			n, err := server.Read(buffer)
			if err != nil || l.down.Load() {
				return
			}
			_, _ = client.Write(buffer[:n]) // if it fails, so does the read of the client
		}
	}()
	var earlier []byte
	for buffer := make([]byte, 64<<10); ; {
		n, err := client.Read(buffer)
		if gate := l.gate.Load(); err != nil || l.down.Load() || gate != nil && !(*gate)(earlier, buffer[:n]) {
			return
		}
		if earlier = append(earlier[max(0, len(earlier)-len(buffer)):], buffer[:n]...); bytes.HasSuffix(earlier, commit) {
			earlier = nil
		}
		if _, err := server.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (l *link) set(gate func(earlier, packet []byte) bool) { l.gate.Store(&gate) }
func (l *link) cut()                                       { l.down.Store(true) }

func (l *link) mend() {
	l.gate.Store(nil)
	l.down.Store(false)
}

// atCommit holds the COMMIT of the next transaction that carries a text while
// do runs, and sends it on if do says so. The channel is closed after do.
func (l *link) atCommit(text string, do func() (send bool)) <-chan struct{} {
	var taken atomic.Bool
	done := make(chan struct{})
	l.set(func(earlier, packet []byte) bool {
		if !bytes.HasSuffix(packet, commit) || !bytes.Contains(earlier, []byte(text)) || taken.Swap(true) {
			return true
		}
		defer close(done)
		return do()
	})
	return done
}

// front is a load balancer that sends everything to one node at a time.
type front struct {
	url string
	to  atomic.Pointer[node]
	// alsoTo, if set, gets each webhook first, and repeats counts those that both answered alike.
	alsoTo  atomic.Pointer[node]
	repeats atomic.Int32
}

func newFront(t *testing.T, n *node) *front {
	t.Helper()
	f := &front{}
	f.to.Store(n)
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: f.to.Load().address}) },
		Transport:    f,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

var direct = &http.Transport{DisableKeepAlives: true}

func (f *front) RoundTrip(r *http.Request) (*http.Response, error) {
	other := f.alsoTo.Load()
	if other == nil || r.Method != http.MethodPost {
		return direct.RoundTrip(r)
	}
	form, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	var response *http.Response
	var answers [2][]byte
	for i, host := range []string{other.address, r.URL.Host} {
		request := r.Clone(r.Context())
		request.URL.Host, request.Body = host, io.NopCloser(bytes.NewReader(form))
		if response, err = direct.RoundTrip(request); err != nil {
			return nil, err
		}
		answers[i], err = io.ReadAll(response.Body)
		if _ = response.Body.Close(); err != nil {
			return nil, err
		}
	}
	if bytes.Equal(answers[0], answers[1]) {
		f.repeats.Add(1)
	}
	response.Body = io.NopCloser(bytes.NewReader(answers[1]))
	return response, nil
}
