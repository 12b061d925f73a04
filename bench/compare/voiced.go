package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sync"
	"time"

	"voiced/internal/load"
	"voiced/internal/load/standin"
	"voiced/tts/cartesia"
)

func (t *trial) voiced(ctx context.Context) error { return t.standInVoiced(ctx, load.MaxCalls) }

func (t *trial) overload(ctx context.Context) error {
	return t.standInVoiced(ctx, max(1, t.row.calls/2))
}

func (t *trial) manyBranches(ctx context.Context) error {
	t.cfg.Target.Branches = 10
	return t.voiced(ctx)
}

func (t *trial) bigMenu(ctx context.Context) (err error) {
	if t.cfg.Target.Menu, err = tenfoldMenu(); err != nil {
		return err
	}
	return t.voiced(ctx)
}

func (t *trial) storedOrders(ctx context.Context) error {
	if err := fillOrders(ctx, t.data); err != nil {
		return err
	}
	return t.voiced(ctx)
}

func (t *trial) standInVoiced(ctx context.Context, limit int) error {
	if err := t.startVoiced(ctx, t.Core, append(standin.Settings(t.vendors), fmt.Sprint("VOICED_MAX_CALLS=", limit))...); err != nil {
		return err
	}
	return t.awaitLog(ctx, "the voice is warm")
}

// allLocal has Whisper and Piper inside voiced, on both cores. A second speech server says the callers' lines before the run.
func (t *trial) allLocal(ctx context.Context) error {
	speech := &trial{bench: t.bench, row: row{name: "callers-voice", calls: t.row.calls}}
	t.stops = append(t.stops, speech.stop)
	cores := t.Core + "," + cmp.Or(os.Getenv("BENCH_CALLER_CORE"), "1")
	if err := speech.open(ctx); err != nil {
		return err
	}
	if err := speech.launch(ctx, cores, nil, filepath.Join(t.Bin, "voiced"), "speech", "--listen", speech.address); err != nil {
		return err
	}
	voice, err := cartesia.New(cartesia.Config{URL: "ws://" + speech.address + standin.TTSPath})
	if err != nil {
		return err
	}
	t.stops = append(t.stops, voice.Close)
	t.cfg.Voice, t.cfg.Vendors = voice, nil
	return t.startVoiced(ctx, cores)
}

// startVoiced runs `voiced dev` on a new folder, which starts its own PostgreSQL and Redis.
func (t *trial) startVoiced(ctx context.Context, cores string, env ...string) (err error) {
	target := &t.cfg.Target
	target.Bare, target.APIToken, target.TwilioAuthToken, target.PublicURL = false, rand.Text(), rand.Text(), target.URL
	env = append(env, "VOICED_API_TOKEN="+target.APIToken, "VOICED_TWILIO_AUTH_TOKEN="+target.TwilioAuthToken, "VOICED_PUBLIC_URL="+target.URL)
	if t.SIP {
		if target.SIP, err = freeAddress(ctx); err != nil {
			return err
		}
		env = append(env, "VOICED_SIP_LISTEN="+target.SIP)
	}
	if t.Profile {
		address, err := freeAddress(ctx)
		if err != nil {
			return err
		}
		env = append(env, "VOICED_PRIVATE_LISTEN="+address)
		t.profile(ctx, "http://"+address+"/debug/pprof/")
	}
	return t.launch(ctx, cores, append(env, t.Env...), filepath.Join(t.Bin, "voiced"), "dev", "--data", t.data, "--listen", t.address)
}

func (t *trial) awaitLog(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		if log, err := os.ReadFile(t.file(".log")); err != nil || bytes.Contains(log, []byte(text)) {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s does not say %q", t.file(".log"), text)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// profile has the profiles taken once the warm-up is over.
func (t *trial) profile(ctx context.Context, url string) {
	var taking sync.WaitGroup
	var failure error
	save := func(query, suffix string) {
		data, err := get(ctx, url+query)
		if err == nil {
			err = os.WriteFile(t.file(suffix), data, 0o644)
		}
		failure = errors.Join(failure, err)
	}
	t.cfg.Measuring = func() {
		taking.Go(func() {
			save(fmt.Sprintf("profile?seconds=%.0f", max(1, min(t.row.duration.Seconds()-1, 60))), ".cpu.pprof")
			save("heap", ".heap.pprof")
		})
	}
	t.stops = append(t.stops, func() error {
		taking.Wait()
		return failure
	})
}
