package sip_test

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	sipgo "github.com/emiago/sipgo/sip"

	"voiced/telephony"
	"voiced/telephony/internal/linetest"
	"voiced/telephony/sip"
)

const (
	dialled  = "+12025550110"
	staff    = "+12025550111"
	anyPort  = "127.0.0.1:0"
	allowAll = "Allow: INVITE, ACK, BYE, UPDATE"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// certificates are httptest's, which are for 127.0.0.1, and trust each other.
var certificates = sync.OnceValue(func() *tls.Config {
	s := httptest.NewTLSServer(nil)
	defer s.Close()
	roots := x509.NewCertPool()
	roots.AddCert(s.Certificate())
	return &tls.Config{Certificates: s.TLS.Certificates, RootCAs: roots}
})

// server lends each of its lines to the test, until the test ends or the line is dropped.
type server struct {
	*sip.Server
	t     testing.TB
	lines chan line
	stop  func()
}

type line struct {
	telephony.Line
	t    testing.TB
	drop func()
}

func serve(t testing.TB, options ...func(*sip.Config)) *server {
	return serveUntil(t.Context(), t, options...)
}

func serveUntil(ctx context.Context, t testing.TB, options ...func(*sip.Config)) *server {
	t.Helper()
	s := &server{t: t, lines: make(chan line, 64)}
	cfg := sip.Config{
		Listen: anyPort, ListenTLS: anyPort, TLS: certificates(), Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Handler: func(_ context.Context, l telephony.Line) {
			lent, drop := context.WithCancel(t.Context())
			s.lines <- line{l, t, drop}
			<-lent.Done()
		},
	}
	for _, option := range options {
		option(&cfg)
	}
	var err error
	s.Server, err = sip.Listen(ctx, cfg)
	must(t, err)
	ctx, s.stop = context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() { s.Serve(ctx) })
	t.Cleanup(serving.Wait)
	return s
}

// next skips audio. It returns the zero Event once the line has ended.
func (l line) next() telephony.Event {
	l.t.Helper()
	return l.until(func(e telephony.Event) bool { return e.Kind != telephony.Audio && !ofHold(e) })
}

func ofHold(e telephony.Event) bool { return e.Kind == telephony.Held || e.Kind == telephony.Retrieved }

// until has a deadline of its own, since silence never stops coming.
func (l line) until(wanted func(telephony.Event) bool) telephony.Event {
	l.t.Helper()
	for deadline := time.Now().Add(linetest.Patience); time.Now().Before(deadline); {
		if e := linetest.Receive(l.t, l.Events()); e.Kind == 0 || wanted(e) {
			return e
		}
	}
	l.t.Fatal("the event did not come")
	return telephony.Event{}
}

// peer is the signalling of a trunk, written out as text.
type peer struct {
	t         testing.TB
	conn      net.Conn
	transport string
	requests  chan *sipgo.Request
	responses chan *sipgo.Response
	// bye is closed at the server's BYE, which has this reason.
	bye    chan struct{}
	reason string
	closed chan struct{}

	uri, from, to, callID string
	seq                   int
	branch                string
}

func (s *server) peer(transport string) *peer {
	s.t.Helper()
	var conn net.Conn
	var err error
	if transport == "tls" {
		conn, err = tls.Dial("tcp", s.TLSAddr().String(), certificates())
	} else {
		conn, err = net.Dial(transport, s.Addr().String())
	}
	must(s.t, err)
	return newPeer(s.t, conn, transport)
}

func newPeer(t testing.TB, conn net.Conn, transport string) *peer {
	p := &peer{
		t: t, conn: conn, transport: strings.ToUpper(transport), bye: make(chan struct{}), closed: make(chan struct{}),
		requests: make(chan *sipgo.Request, 256), responses: make(chan *sipgo.Response, 256),
		uri: "sip:" + dialled + "@voiced.test", from: "<sip:" + linetest.From + "@trunk.test>",
		to: "<sip:" + dialled + "@voiced.test>", callID: rand.Text(),
	}
	t.Cleanup(func() {
		if strings.Contains(p.to, ";tag=") {
			p.send("BYE", "")
		}
		_ = conn.Close()
	})
	go p.read()
	return p
}

func (p *peer) read() {
	defer close(p.closed)
	parser, buf, seen := sipgo.NewParser().NewSIPStream(), make([]byte, 65536), map[string]bool{}
	for {
		n, err := p.conn.Read(buf)
		if err != nil {
			return
		}
		_ = parser.ParseSIPStream(buf[:n], func(msg sipgo.Message) {
			req, isRequest := msg.(*sipgo.Request)
			switch {
			case !isRequest:
				p.responses <- msg.(*sipgo.Response)
			case seen[req.Via().Value()]:
			case req.Method == sipgo.BYE:
				p.reason = header(req, "Reason")
				p.reply(req, 200)
				close(p.bye)
			default:
				p.requests <- req
			}
			seen[msg.Via().Value()] = true
		})
	}
}

func header(msg sipgo.Message, name string) string {
	if all := msg.GetHeaders(name); len(all) > 0 {
		return all[0].Value()
	}
	return ""
}

func (p *peer) write(text string) { _, _ = p.conn.Write([]byte(text)) }

func (p *peer) reply(req *sipgo.Request, status int, headers ...string) {
	res := sipgo.NewResponseFromRequest(req, status, "Reply", nil)
	for _, h := range headers {
		name, value, _ := strings.Cut(h, ": ")
		res.AppendHeader(sipgo.NewHeader(name, value))
	}
	p.write(res.String())
}

// text is the next request. An ACK or a CANCEL goes with the one before.
func (p *peer) text(method, body string, headers ...string) string {
	if method != "ACK" && method != "CANCEL" {
		p.seq, p.branch = p.seq+1, rand.Text()
	}
	if strings.HasPrefix(body, "v=0") {
		headers = append(headers, "Content-Type: application/sdp")
	}
	return fmt.Sprintf("%s %s SIP/2.0\r\nVia: SIP/2.0/%s %s;branch=z9hG4bK%s;rport\r\nFrom: %s;tag=caller\r\nTo: %s\r\n"+
		"Call-ID: %s\r\nCSeq: %d %[1]s\r\nContact: <sip:trunk@%[4]s>\r\n%[10]sContent-Length: %d\r\n\r\n%s",
		method, p.uri, p.transport, p.conn.LocalAddr(), p.branch, p.from, p.to, p.callID, p.seq,
		strings.Join(append(headers, ""), "\r\n"), len(body), body)
}

func (p *peer) send(method, body string, headers ...string) {
	p.write(p.text(method, body, headers...))
}

// await returns the next response to the latest request that has at least this status.
func (p *peer) await(method string, least int) *sipgo.Response {
	p.t.Helper()
	for {
		res := linetest.Receive(p.t, p.responses)
		if seq := res.CSeq(); int(seq.SeqNo) == p.seq && string(seq.MethodName) == method && res.StatusCode >= least {
			return res
		}
	}
}

// do sends a request, and wants this status. It acknowledges an INVITE that had an offer.
func (p *peer) do(status int, method, body string, headers ...string) *sipgo.Response {
	p.t.Helper()
	p.send(method, body, headers...)
	res := p.await(method, 200)
	if res.StatusCode != status {
		p.t.Fatalf("%s got %d, want %d", method, res.StatusCode, status)
	}
	if method == "INVITE" && res.IsSuccess() {
		p.to, p.branch = res.To().Value(), rand.Text()
	}
	if method == "INVITE" && body != "" {
		p.send("ACK", "")
	}
	return res
}

func (p *peer) request(method sipgo.RequestMethod) *sipgo.Request {
	p.t.Helper()
	req := linetest.Receive(p.t, p.requests)
	if req.Method != method {
		p.t.Fatalf("the server sent %s, want %s", req.Method, method)
	}
	return req
}

func (p *peer) wantBye(reason string) {
	p.t.Helper()
	if linetest.Receive(p.t, p.bye); !strings.Contains(p.reason, reason) {
		p.t.Errorf("the BYE's reason is %q, want %q", p.reason, reason)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}
