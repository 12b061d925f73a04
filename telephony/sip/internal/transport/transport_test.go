package transport

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
)

const options = "OPTIONS sip:a@b SIP/2.0\r\nv: SIP/2.0/TCP a;branch=z9hG4bK1;rport\r\nf: \"A\" <sip:1@a>;tag=1\r\nt: <tel:+1>\r\n" +
	"i: x\r\nCSeq: 1 OPTIONS\r\nm: <sip:[::1]:5>;expires=3\r\nRecord-Route: <sip:a;lr>,<sip:b>\r\nl: 2\r\n\r\nhi"

// tape is a connection that reads from one place and writes to another.
type tape struct {
	net.Conn
	in  io.Reader
	out strings.Builder
}

func (c *tape) Read(b []byte) (int, error)     { return c.in.Read(b) }
func (c *tape) Write(b []byte) (int, error)    { return c.out.Write(b) }
func (*tape) SetWriteDeadline(time.Time) error { return nil }

// play returns what an endpoint replies to a stream, and what it logs.
func play(in io.Reader, handle func(*Request)) (replies, logged string) {
	var log strings.Builder
	e := &Endpoint{cfg: Config{Handle: handle, Log: slog.New(slog.NewTextHandler(&log, nil))}, incoming: map[string]*Request{}}
	conn := &tape{in: in}
	e.readStream(&Flow{endpoint: e, Transport: TCP, Remote: netip.MustParseAddrPort("127.0.0.1:5"), conn: conn})
	e.endTransactions()
	return conn.out.String(), log.String()
}

func accept(r *Request) {
	if r.Begin() {
		r.Reply(sipgo.StatusOK)
	}
}

func TestAMessageMayComeInPieces(t *testing.T) {
	for cut := 1; cut < len(options); cut++ {
		in := io.MultiReader(strings.NewReader(ping), strings.NewReader(options[:cut]), strings.NewReader(options[cut:]))
		if replies, _ := play(in, accept); !strings.HasPrefix(replies, pong+"SIP/2.0 200") {
			t.Errorf("cut at %d, it got %q", cut, replies)
		}
	}
	if replies, _ := play(iotest.OneByteReader(strings.NewReader(options)), accept); !strings.HasPrefix(replies, "SIP/2.0 200") {
		t.Errorf("byte by byte, it got %q", replies)
	}
}

func TestAPanicCostsOneMessage(t *testing.T) {
	seen := 0
	replies, logged := play(strings.NewReader(options+options), func(r *Request) {
		if seen++; seen == 1 {
			panic("a bug")
		}
		accept(r)
	})
	if !strings.HasPrefix(replies, "SIP/2.0 200") || !strings.Contains(logged, "a bug") {
		t.Errorf("it replied %q, and logged %q", replies, logged)
	}
}

func FuzzStream(f *testing.F) {
	for _, method := range []string{"OPTIONS", "INVITE", "CANCEL", "ACK"} {
		f.Add([]byte(strings.ReplaceAll(options, "OPTIONS", "INVITE") + strings.ReplaceAll(options, "OPTIONS", method)))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		if _, logged := play(bytes.NewReader(stream), accept); logged != "" {
			t.Error(logged)
		}
	})
}
