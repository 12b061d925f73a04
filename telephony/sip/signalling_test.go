package sip_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/icholy/digest"
	"go.uber.org/goleak"

	"voiced/telephony"
	"voiced/telephony/internal/linetest"
	"voiced/telephony/sip"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// offer is for calls whose audio does not matter. On hold, none is sent.
const offer = "v=0\r\nc=IN IP4 0.0.0.0\r\nm=audio 4000 RTP/AVP 0\r\n"

func nobody(c *sip.Config) { c.Allow = nil }

func TestNobodyIsAdmittedByDefault(t *testing.T) {
	t.Parallel()
	s := serve(t, nobody)
	for _, transport := range []string{"udp", "tcp", "tls"} {
		p := s.peer(transport)
		p.do(403, "INVITE", offer)
		p.do(403, "OPTIONS", "")
		p.to += ";tag=guessed"
		p.do(481, "INVITE", offer)
	}
}

func TestATrunkIsAdmittedByDigest(t *testing.T) {
	t.Parallel()
	s := serve(t, nobody, func(c *sip.Config) { c.Username, c.Password = "trunk", "right" })
	p := s.peer("udp")
	challenge, err := digest.ParseChallenge(header(p.do(401, "INVITE", offer), "WWW-Authenticate"))
	must(t, err)
	answer := func(user, password string) string {
		credentials, err := digest.Digest(challenge, digest.Options{Method: "INVITE", URI: p.uri, Username: user, Password: password})
		must(t, err)
		return "Authorization: " + credentials.String()
	}
	p.do(403, "INVITE", offer, answer("trunk", "wrong"))
	p.do(403, "INVITE", offer, answer("other", "right"))
	s.peer("udp").do(401, "INVITE", offer, answer("trunk", "right")) // It was for another call.
	p.do(200, "INVITE", offer, answer("trunk", "right"))
	l := linetest.Receive(t, s.lines)
	if p.do(200, "BYE", ""); l.next().Kind != 0 {
		t.Error("the call went on after its BYE")
	}
}

func TestCallsAreTurnedAway(t *testing.T) {
	t.Parallel()
	for refusal, status := range map[error]int{
		telephony.ErrFull: 503, telephony.ErrDraining: 503, telephony.ErrNoBranch: 404, telephony.ErrLoop: 486,
	} {
		s := serve(t, func(c *sip.Config) {
			c.Admit = func(context.Context, telephony.Info) error { return refusal }
			c.Ready = func() error { return refusal }
		})
		s.peer("udp").do(status, "INVITE", offer)
		s.peer("udp").do(503, "OPTIONS", "")
	}
	s := serve(t)
	p := s.peer("udp")
	p.do(200, "OPTIONS", "")
	p.do(405, "MESSAGE", "hello")
	p.do(420, "INVITE", offer, "Require: 100rel")
	p.do(488, "INVITE", strings.Replace(offer, "AVP 0", "AVP 18", 1))
	p.callID = "caf\xe9"
	p.do(400, "INVITE", offer)

	s.call()
	s.stop()
	s.peer("udp").do(503, "INVITE", offer)
	s.peer("udp").do(503, "OPTIONS", "")

	serve(t, func(c *sip.Config) {
		c.Admit = func(context.Context, telephony.Info) error { panic("a bug") }
	}).peer("udp").do(500, "INVITE", offer)
}

func TestACancelledCallIsNeverAnswered(t *testing.T) {
	t.Parallel()
	cancelled := make(chan struct{})
	s := serve(t, func(c *sip.Config) {
		c.Admit = func(context.Context, telephony.Info) error { <-cancelled; return nil }
	})
	p := s.peer("udp")
	p.send("INVITE", offer)
	p.await("INVITE", 100)
	p.do(200, "CANCEL", "")
	first := p.await("INVITE", 200)
	close(cancelled)
	if again := p.await("INVITE", 200); first.StatusCode != 487 || again.StatusCode != 487 || len(s.lines) > 0 {
		t.Errorf("got %d, then %d, and %d calls", first.StatusCode, again.StatusCode, len(s.lines))
	}
	p.branch = "other"
	p.do(481, "CANCEL", "")
}

func TestARepeatedINVITEIsOneCall(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p := s.peer("udp")
	invite := p.text("INVITE", offer)
	p.write(invite)
	p.write(invite)
	res := p.await("INVITE", 200)
	p.write(invite)
	twin := s.peer("udp")
	twin.callID = p.callID
	twin.do(482, "INVITE", offer)

	p.to = res.To().Value()
	p.send("ACK", "")
	linetest.Receive(t, s.lines)
	if p.do(200, "OPTIONS", ""); len(s.lines) > 0 {
		t.Error("there is a second call")
	}
}

func TestWhoCalledWhom(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		country, from, uri, to, header string
		want                           telephony.Info
	}{
		{from: "sip:2025550142@a", uri: "sip:12025550110@b", want: telephony.Info{From: "+12025550142", To: dialled}},
		{from: "tel:+1-202-555-0142;ext=1", uri: "sip:%2B12025550110;npdi@b;user=phone", want: telephony.Info{From: "+12025550142", To: dialled}},
		{from: "sip:442079460123@a", uri: "sip:voiced@b", want: telephony.Info{From: "+442079460123", To: dialled}},
		{country: "GB", from: "sip:02079460123@a", uri: "sip:0012025550110@b", want: telephony.Info{From: "+442079460123", To: dialled}},
		{from: "sip:101@a", uri: "sip:200@b", to: "sip:300@b", want: telephony.Info{From: "101", To: "200"}},
		{from: "sip:Anonymous@a", want: telephony.Info{To: dialled}},
		{from: "sip:+266696687@a", want: telephony.Info{To: dialled}},
		{from: "sip:2025550142@anonymous.invalid", want: telephony.Info{To: dialled}},
		{from: "sip:2025550142@a", header: "Privacy: header;id", want: telephony.Info{To: dialled}},
		{from: "sip:a", header: `Diversion: "Staff" <sip:2025550111@a>;reason=no-answer`, want: telephony.Info{To: dialled, ForwardedFrom: staff}},
	} {
		infos := make(chan telephony.Info, 1)
		p := serve(t, func(cfg *sip.Config) {
			cfg.Country = c.country
			cfg.Admit = func(_ context.Context, info telephony.Info) error { infos <- info; return errors.New("seen") }
		}).peer("udp")
		p.from, p.uri, p.to = "<"+c.from+">", cmp.Or(c.uri, p.uri), "<"+cmp.Or(c.to, p.uri)+">"
		p.do(503, "INVITE", offer, cmp.Or(c.header, "Privacy: none"))
		if c.want.Kind, c.want.ID = "sip", p.callID; len(infos) == 0 {
			t.Errorf("%+v was not put to Admit", c)
		} else if got := <-infos; got != c.want {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}

func TestSessionTimers(t *testing.T) {
	t.Parallel()
	t.Run("the peer refreshes, and then does not", func(t *testing.T) {
		t.Parallel()
		c := serve(t).call("Supported: timer", "Session-Expires: 1800")
		first := c.do(200, "INVITE", c.sdp(), "Supported: timer", "Session-Expires: 1800;refresher=uac")
		wantText(t, first.String(), "Require: timer", "Session-Expires: 1800;refresher=uac")
		if again := c.do(200, "INVITE", c.sdp()); string(again.Body()) != string(first.Body()) {
			t.Errorf("a refresh changed the description from %q to %q", first.Body(), again.Body())
		}
		c.line.wantAudio(c.handset)
		c.do(200, "UPDATE", "", "k: timer", "x: 1")
		c.wantBye("not refreshed")
	})
	t.Run("we refresh", func(t *testing.T) {
		t.Parallel()
		c := serve(t).call("Supported: timer", "Session-Expires: 1;refresher=uas", allowAll)
		c.reply(c.request("UPDATE"), 200)
		c.reply(c.request("UPDATE"), 481)
		c.wantBye("not refreshed")
	})
}

func TestOurRequestsFollowTheRoute(t *testing.T) {
	t.Parallel()
	c := serve(t).call("Record-Route: <sip:edge.test;lr>, <sip:core.test;lr;ftag=x>", "Session-Expires: 1", allowAll)
	req := c.request("UPDATE")
	c.reply(req, 200)
	wantText(t, req.String(), "UPDATE sip:trunk@", "Route: <sip:edge.test;lr>\r\nRoute: <sip:core.test;lr;ftag=x>\r\n",
		"From: "+c.to, "To: "+c.from+";tag=caller", "Call-ID: "+c.callID)
}

func TestTheBYEFindsAPeerWhoseConnectionClosed(t *testing.T) {
	t.Parallel()
	s := serve(t)
	listener, err := net.Listen("tcp", anyPort)
	must(t, err)
	defer listener.Close()
	p := s.peer("tcp")
	p.write(strings.ReplaceAll(p.text("INVITE", offer), p.conn.LocalAddr().String(), listener.Addr().String()))
	p.to, p.branch = p.await("INVITE", 200).To().Value(), rand.Text()
	p.send("ACK", "")
	l := linetest.Receive(t, s.lines)
	p.write("this is not SIP\r\n\r\n") // So the server closes it.
	linetest.Receive(t, p.closed)
	l.drop()
	conn, err := listener.Accept()
	must(t, err)
	newPeer(t, conn, "tcp").wantBye("cause=16")
}

func TestCallsThatEndAtAnyMomentLeaveNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, func(c *sip.Config) {
		c.Handler = func(_ context.Context, l telephony.Line) { skipAudio(l) }
	})
	for i := range 200 {
		p := s.peer([]string{"udp", "tcp"}[i%2])
		p.send("INVITE", offer)
		if i%3 == 0 { // It races with the answer.
			p.send("CANCEL", "")
		}
		if res := p.await("INVITE", 200); res.IsSuccess() {
			if p.to = res.To().Value(); i%5 > 0 {
				p.send("ACK", "")
			}
			p.do(200, "BYE", "")
		}
		must(t, p.conn.Close())
	}
	for deadline := time.Now().Add(linetest.Patience); s.Calls() > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d calls are left", s.Calls())
		}
	}
}

// FuzzMessages sends each input, within a call, and wants the server to live and to log no panic.
func FuzzMessages(f *testing.F) {
	const head = " sip:+12025550110@b SIP/2.0\r\nVia: SIP/2.0/UDP a;branch=z9hG4bK$N;rport\r\nFrom: <sip:1@a>;tag=caller\r\nContact: <sip:a>\r\n"
	for _, method := range []string{"INVITE", "ACK", "CANCEL", "UPDATE", "INFO", "NOTIFY", "OPTIONS", "BYE"} {
		for _, dialog := range []string{"To: $T\r\nCall-ID: $C\r\n", "To: <tel:1>\r\nCall-ID: x\r\n", ""} {
			f.Add(fmt.Sprintf("%s%s%sCSeq: 9 %[1]s\r\nEvent: refer;id=1\r\nx: 90\r\nDiversion: <sip:1@a>\r\n\r\n%[4]s", method, head, dialog, offer))
		}
	}
	f.Add("SIP/2.0 200 OK\r\n\r\n")
	f.Add("INVITE sip:[ SIP/2.0\r\nVia:\r\nContent-Length: 99999\r\n\r\n")
	f.Fuzz(func(t *testing.T, message string) {
		var logged panics
		s := serve(t, func(c *sip.Config) {
			c.ListenTLS, c.Logger = "", slog.New(slog.NewTextHandler(&logged, nil))
			c.Admit = func(_ context.Context, info telephony.Info) error {
				if info.From != linetest.From {
					return telephony.ErrFull
				}
				return nil
			}
		})
		p := s.peer("udp")
		p.do(200, "INVITE", offer)
		// Nothing in the message may name a place to send to.
		message = strings.NewReplacer("$T", p.to, "$C", p.callID, "$N", rand.Text()).Replace(message)
		p.write(strings.ReplaceAll(strings.ReplaceAll(message, "127.", "x."), "c=", "c=IN IP4 0.0.0.0\r\nx="))
		if s.peer("udp").do(200, "OPTIONS", ""); logged.seen.Load() {
			t.Error("it caused a panic")
		}
	})
}

type panics struct{ seen atomic.Bool }

func (p *panics) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "panic") {
		p.seen.Store(true)
	}
	return len(line), nil
}
