// Package app wires voiced's parts into one server. `dev`, `serve` and the
// end-to-end tests all run this same wiring.
package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"voiced/cache"
	"voiced/internal/call"
	"voiced/internal/dispatch"
	"voiced/internal/idempotency"
	"voiced/internal/observe"
	"voiced/internal/recording"
	"voiced/internal/semantic"
	"voiced/internal/store"
	"voiced/internal/understand/llm"
	"voiced/internal/voice"
	"voiced/kitchen"
	"voiced/stt/deepgram"
	"voiced/telephony/sip"
	"voiced/tts/cartesia"
)

// Config is what a server needs.
type Config struct {
	Settings
	// AnyNumber names a branch that answers the numbers that no branch has.
	AnyNumber string
	// AllowUnsigned takes Twilio calls with no signature.
	AllowUnsigned bool
	// SIPLoopback admits SIP calls from this machine.
	SIPLoopback bool
	// DeliveryTiming, if set, replaces the waits of delivery.
	DeliveryTiming dispatch.Timing
	// PhraseDir, if set, keeps the fixed phrases' audio between runs.
	PhraseDir string
	// ModelDir, if set, holds the local embedding model in place of the cache folder.
	ModelDir string
	// Drain is how long calls may go on once Serve's context ends. Closing Hurry cuts it short.
	Drain time.Duration
	Hurry <-chan struct{}
	Log   *slog.Logger
}

// App is a server that is ready to Serve.
type App struct {
	cfg      Config
	store    *store.Store
	cache    *cache.Cache
	kitchen  *kitchen.Kitchen
	speech   call.Config
	branches *directory
	metrics  *observe.Metrics
	traces   *observe.Traces
	recorder recording.Recorder
	leases   *cache.Leases
	keys     *idempotency.Keys
	seats    seats
	// diversions counts the calls lately sent to the staff.
	diversions diversions

	deliveries *deliveries
	// model is nil if there is no language model.
	model *llm.Client
	// meaning is nil if there is no embedding model.
	meaning *semantic.Index
	// sip is nil if SIP is off.
	sip *sip.Server

	// held has each call's heldLease, by holder.
	held sync.Map
	// timings wait to be stored.
	timings chan store.TurnTiming
	// sockets counts the calls in progress, which http.Server does not wait for.
	sockets sync.WaitGroup
	closers []func()
}

// Open connects to the database and migrates it. Redis and speech may be down.
func Open(ctx context.Context, cfg Config) (_ *App, err error) {
	limit := cmp.Or(cfg.MaxCalls, defaultMaxCalls)
	a := &App{cfg: cfg, metrics: observe.NewMetrics(limit), seats: seats{limit: limit}}
	defer func() {
		if err != nil {
			a.Close()
		}
	}()
	if err := a.openSIP(ctx); err != nil {
		return nil, err
	}
	recognizer, err := deepgram.New(deepgram.Config{URL: cfg.STTURL, Key: cfg.STTKey})
	if err != nil {
		return nil, fmt.Errorf("VOICED_STT_URL: %w", err)
	}
	synthesizer, err := cartesia.New(cfg.Voice())
	if err != nil {
		return nil, fmt.Errorf("VOICED_TTS_URL: %w", err)
	}
	a.closers = append(a.closers, func() { _ = synthesizer.Close() })

	if a.model, err = cfg.LanguageModel(cfg.Log, func(failed bool) { a.metrics.Request(observe.LLM, failed) }); err != nil {
		return nil, err
	} else if a.model != nil {
		a.closers = append(a.closers, a.model.Close)
	}

	if a.store, err = store.Open(ctx, cfg.DatabaseURL); err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.store.Close)
	if err := a.openObservers(ctx); err != nil {
		return nil, err
	}
	if err := a.openMeaning(); err != nil {
		return nil, err
	}
	if a.cache, err = cache.New(cfg.RedisURL, a.store, cfg.Log); err != nil {
		return nil, fmt.Errorf("VOICED_REDIS_URL: %w", err)
	}
	a.closers = append(a.closers, func() { _ = a.cache.Close() })
	speaker := voice.New(a.metrics.Synthesizer(observe.TTS, synthesizer), voice.Config{Dir: cfg.PhraseDir, Shared: a.cache, Log: cfg.Log})
	a.closers = append(a.closers, speaker.Close)
	a.speech = call.Config{Recognizer: a.metrics.Recognizer(observe.STT, recognizer), Voice: speaker, Log: cfg.Log}
	if err := a.openFallbacks(speaker); err != nil {
		return nil, err
	}
	if a.leases, err = cache.NewLeases(cfg.leaseURLs(), a.store.Installation()); err != nil {
		return nil, fmt.Errorf("VOICED_REDLOCK_URLS: %w", err)
	}
	a.closers = append(a.closers, func() { _ = a.leases.Close() }, a.renewLeases())
	a.keys = idempotency.New(a.store, a.cache, cfg.Log)
	a.timings = make(chan store.TurnTiming, timingsWaiting)
	a.kitchen = kitchen.New(a.store)
	if err := a.openDeliveries(); err != nil {
		return nil, err
	}
	a.branches = newDirectory(a.store, speaker, cfg)
	return a, nil
}

// Voice is the first voice's configuration.
func (s Settings) Voice() cartesia.Config {
	return cartesia.Config{URL: s.TTSURL, Key: s.TTSKey, Voice: s.TTSVoice, Model: s.TTSModel, Version: s.TTSVersion, MaxContexts: s.TTSContexts}
}

// Store is the server's database.
func (a *App) Store() *store.Store { return a.store }

// Close lets go of every connection. Call it after Serve has returned.
func (a *App) Close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
	a.closers = nil
}
