package app_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"voiced/internal/app"
	"voiced/internal/phone"
	"voiced/internal/speechws/fluxtest"
)

// footprint is what the process holds: the server, its vendors and its callers.
type footprint struct{ goroutines, ofCalls, files, heapKB int }

var callFrame = regexp.MustCompile(`voiced/(internal/(call|dialog|phone|speechws/fluxtest)|stt/deepgram|telephony/(twilio|browser))\.`)

func measure(t *testing.T) footprint {
	var stacks bytes.Buffer
	must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
	files, err := os.ReadDir("/dev/fd")
	must(t, err)
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only ages what pools hold
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), len(callFrame.FindAll(stacks.Bytes(), -1)), len(files), int(memory.HeapAlloc >> 10)}
}

// hangUpSomewhere makes one call, which goes a random way into an order.
func (s *server) hangUpSomewhere(ctx context.Context, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 19))
	dial, turns := phone.DialTwilio, 0
	if random.IntN(2) == 0 {
		dial, turns = phone.DialBrowser, random.IntN(3)
	}
	c, err := dial(ctx, phone.Options{
		URL: s.URL, From: fmt.Sprintf("+1202556%04d", seed), Instant: random.IntN(2) == 0,
		Branch: "demo", Token: s.Token, To: dinerNumber, AuthToken: twilioToken,
	})
	if err != nil {
		return err
	}
	defer c.HangUp()
	for _, words := range []string{"a BLT, that's all, my name is Ana", "yes"}[:turns] {
		if _, err := c.Reply(ctx); err != nil {
			return err
		}
		if err := c.Type(words); err != nil {
			return err
		}
	}
	// Most go within moments, and some last until their words are answered.
	left := random.Float64()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(left*left*left*float64(time.Second)))
	defer cancel()
	_ = c.Say(ctx, append(quiet(60*time.Millisecond), fluxtest.Say("a brownie")...))
	<-ctx.Done()
	return nil
}

func TestAThousandHangUpsLeaveNothingBehind(t *testing.T) {
	s := startServer(t, startVendors(t).first, func(c *app.Config) {
		c.Log, c.MaxCalls = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError})), 2000
	})
	call := func(from, to uint64) {
		group, ctx := errgroup.WithContext(t.Context())
		group.SetLimit(40)
		for seed := from; seed < to; seed++ {
			group.Go(func() error { return s.hangUpSomewhere(ctx, seed) })
		}
		must(t, group.Wait())
	}
	settle := func(settled func(footprint) bool) footprint {
		t.Helper()
		for giveUp := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
			now := measure(t)
			if settled(now) {
				return now
			}
			if time.Now().After(giveUp) {
				_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
				t.Fatalf("the process still holds %+v", now)
			}
		}
	}
	before := measure(t)
	call(1000, 1080) // pools of connections fill, and stay filled
	idle := settle(func(f footprint) bool { return f.ofCalls <= before.ofCalls })
	t.Logf("idle: %+v", idle)
	call(0, 1000)
	t.Logf("after: %+v", settle(func(f footprint) bool {
		// Pools may still grow a little, and a Twilio stream's token is remembered until it expires.
		// How far they grow depends on the machine's load. The slack is 8 KB a call, where a live call holds hundreds.
		const poolSlack, heapSlackKB = 20, 8000
		return f.ofCalls <= idle.ofCalls && f.goroutines <= idle.goroutines+poolSlack && f.files <= idle.files+poolSlack && f.heapKB <= idle.heapKB+heapSlackKB
	}))
}
