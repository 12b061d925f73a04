package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"voiced/internal/app"
	"voiced/internal/auth"
)

type serveCmd struct {
	Listen string        `env:"VOICED_LISTEN" default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to serve HTTP on."`
	Drain  time.Duration `env:"VOICED_DRAIN" default:"60s" placeholder:"TIME" help:"How long calls may go on after SIGTERM, before they are handed over."`
	app.Settings
	logFlags
}

func (c *serveCmd) Run(ctx context.Context) error {
	if err := c.Check(); err != nil {
		return err
	}
	if c.Drain < 0 {
		return errors.New("VOICED_DRAIN is negative")
	}
	var missing []string
	for _, setting := range [][2]string{{"VOICED_DATABASE_URL", c.DatabaseURL}, {"VOICED_STT_URL", c.STTURL}, {"VOICED_TTS_URL", c.TTSURL}} {
		if setting[1] == "" {
			missing = append(missing, setting[0])
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("serve needs %s; `voiced dev` runs with no settings", strings.Join(missing, ", "))
	}
	listener, err := listen(ctx, c.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()

	collectSooner()
	log := slog.New(slog.NewJSONHandler(os.Stderr, c.logOptions()))
	server, err := app.Open(ctx, app.Config{Settings: c.Settings, Log: log, Drain: c.Drain, Hurry: secondSignal(ctx)})
	if err != nil {
		return err
	}
	defer server.Close()
	if c.TwilioAuthToken == "" {
		log.Warn("VOICED_TWILIO_AUTH_TOKEN is not set, so every Twilio call is refused")
	}
	if c.SecretKey == "" {
		log.Warn("VOICED_SECRET_KEY is not set, so no order can be sent to a receiver")
	}
	if c.APIToken == "" {
		log.Warn("VOICED_API_TOKEN is not set, so there is no operator, and nothing can read /metrics")
	} else if len(c.APIToken) < auth.LongToken {
		log.Warn("VOICED_API_TOKEN is short enough to guess: make one with `openssl rand -hex 32`")
	}
	log.Info("serving", "address", listener.Addr().String())
	return server.Serve(ctx, listener)
}

// collectSooner leaves less room for garbage than Go's 100%, as half of the heap is cached audio.
// With less still, collections would be frequent enough to delay one turn in twenty.
func collectSooner() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(65)
	}
}

// secondSignal is closed by the next signal after the one that ends ctx.
func secondSignal(ctx context.Context) <-chan struct{} {
	second := make(chan struct{})
	context.AfterFunc(ctx, func() {
		again, stop := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM)
		defer stop()
		<-again.Done()
		close(second)
	})
	return second
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; give another address with --listen, such as 127.0.0.1:8081", err)
	}
	return listener, nil
}
