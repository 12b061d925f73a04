package sip_test

import (
	"context"
	"errors"
	"os/exec"
	"sync/atomic"
	"testing"

	"voiced/internal/testenv"
	"voiced/telephony"
	"voiced/telephony/internal/linetest"
	"voiced/telephony/sip"
)

// sipp plays a scenario three times over, on UDP and on TCP.
func sipp(t *testing.T, s *server, scenario string) {
	t.Helper()
	path := testenv.Program(t, "sipp", "sip-tester")
	for _, transport := range []string{"u1", "t1"} {
		out, err := exec.CommandContext(t.Context(), path, s.Addr().String(), "-sf", "testdata/"+scenario, "-t", transport, "-s", dialled,
			"-i", "127.0.0.1", "-ci", "127.0.0.1", "-bind_local", "-p", testenv.FreePort(t), "-mp", testenv.FreePort(t),
			"-au", "trunk", "-ap", "secret", "-m", "3", "-nostdin", "-timeout", "60s", "-timeout_error").CombinedOutput()
		if err != nil {
			t.Fatalf("SIPp on %s: %v\n%s", transport, err, out)
		}
	}
}

func TestSIPpCallsHoldsAndTransfers(t *testing.T) {
	t.Parallel()
	var whole atomic.Int32
	sipp(t, serve(t, nobody, func(c *sip.Config) {
		c.Username, c.Password = "trunk", "secret"
		c.Handler = func(ctx context.Context, l telephony.Line) {
			transfer := func() error { return l.(telephony.Transferer).Transfer(ctx, staff) }
			if skipAudio(l).Text == "0" && errors.Is(transfer(), telephony.ErrNoAnswer) && transfer() == nil && l.Info().From == linetest.From {
				whole.Add(1)
			}
		}
	}), "call.xml")
	if whole.Load() != 6 {
		t.Errorf("%d of 6 calls went as they should", whole.Load())
	}
}

func skipAudio(l telephony.Line) telephony.Event {
	for e := range l.Events() {
		if e.Kind != telephony.Audio && !ofHold(e) {
			return e
		}
	}
	return telephony.Event{}
}

func TestSIPpCancels(t *testing.T) {
	t.Parallel()
	sipp(t, serve(t, func(c *sip.Config) {
		c.Admit = func(ctx context.Context, _ telephony.Info) error { <-ctx.Done(); return ctx.Err() }
	}), "cancel.xml")
}
