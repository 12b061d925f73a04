package sip_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	sipgo "github.com/emiago/sipgo/sip"

	"voiced/telephony"
	"voiced/telephony/internal/linetest"
)

// transfer returns the REFER, and where the outcome will come.
func (c *call) transfer() (*sipgo.Request, <-chan error) {
	outcome := make(chan error, 1)
	go func() { outcome <- c.line.Line.(telephony.Transferer).Transfer(c.line.t.Context(), staff) }()
	return c.request(sipgo.REFER), outcome
}

func (c *call) notify(refer *sipgo.Request, status int) {
	c.do(200, "NOTIFY", fmt.Sprintf("SIP/2.0 %d Status\r\n", status), fmt.Sprint("Event: refer;id=", refer.CSeq().SeqNo))
}

func TestATransferThatIsTaken(t *testing.T) {
	for name, play := range map[string]func(*call, *sipgo.Request){
		"and reported":            func(c *call, r *sipgo.Request) { c.reply(r, 202); c.notify(r, 180); c.notify(r, 200) },
		"and reported before 202": func(c *call, r *sipgo.Request) { c.notify(r, 200); c.reply(r, 202) },
		"with only a BYE":         func(c *call, r *sipgo.Request) { c.reply(r, 202); c.HangUp() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := serve(t).call()
			refer, outcome := c.transfer()
			wantText(t, refer.String(), "Refer-To: <sip:"+staff+"@trunk.test>")
			play(c, refer)
			must(t, linetest.Receive(t, outcome))
		})
	}
}

func TestATransferThatIsNotTakenLeavesTheCallAsItWas(t *testing.T) {
	for name, play := range map[string]func(*call, *sipgo.Request){
		"busy":     func(c *call, r *sipgo.Request) { c.reply(r, 202); c.notify(r, 100); c.notify(r, 486) },
		"declined": func(c *call, r *sipgo.Request) { c.reply(r, 202); c.notify(r, 603) },
		"refused":  func(c *call, r *sipgo.Request) { c.reply(r, 403) },
		"on hold": func(c *call, r *sipgo.Request) {
			c.reply(r, 202)
			c.do(200, "INVITE", c.sdp("inactive"))
			c.notify(r, 480)
			c.do(200, "INVITE", c.sdp())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t)
			s.SetRingTime(time.Hour)
			c := s.call()
			refer, outcome := c.transfer()
			c.do(200, "INFO", "1", "Content-Type: application/dtmf") // It must not answer a later question.
			play(c, refer)
			if err := linetest.Receive(t, outcome); !errors.Is(err, telephony.ErrNoAnswer) {
				t.Fatalf("got %v", err)
			}
			c.line.wantAudio(c.handset)
		})
	}
}

func TestATransferRingsOutAndIsAnsweredLate(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.SetRingTime(500 * time.Millisecond)
	c := s.call()
	refer, outcome := c.transfer()
	c.reply(refer, 202)
	c.notify(refer, 180)
	if err := linetest.Receive(t, outcome); !errors.Is(err, telephony.ErrNoAnswer) {
		t.Fatalf("got %v", err)
	}
	c.line.wantAudio(c.handset)
	c.notify(refer, 200)
	c.wantBye("cause=16")
}

func TestAnEarlierFailureIsNotThisTransfers(t *testing.T) {
	t.Parallel()
	c := serve(t).call()
	if c.line.Line.(telephony.Transferer).Transfer(t.Context(), "1>\r\nX: y") == nil {
		t.Error("what is no number was dialled")
	}
	first, outcome := c.transfer()
	c.reply(first, 500)
	if linetest.Receive(t, outcome) == nil {
		t.Fatal("a refused transfer succeeded")
	}
	second, outcome := c.transfer()
	c.reply(second, 202)
	c.notify(first, 408)
	c.notify(second, 200)
	must(t, linetest.Receive(t, outcome))
}
