// Package local starts speech on this machine in one call, installing whatever it lacks.
package local

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"voiced/internal/devstack/programs"
	"voiced/internal/speech"
	"voiced/internal/speech/onnx"
	"voiced/internal/speech/whisper"
)

// Speech is a running speech server.
type Speech struct {
	// STTURL and TTSURL are its ws:// endpoints.
	STTURL, TTSURL string

	engines *speech.Server
	server  *http.Server
	stopped chan struct{}
	err     error
}

// Start serves speech at addr, or on a free loopback port if addr is empty. The folders and programs that cfg
// leaves empty are found or installed. ctx covers only the start: the server runs until Stop.
func Start(ctx context.Context, addr string, cfg speech.Config) (*Speech, error) {
	// A bad address should not cost a download.
	listener, err := net.Listen("tcp", cmp.Or(addr, "127.0.0.1:0"))
	if err != nil {
		return nil, fmt.Errorf("local speech: %w", err)
	}
	engines, err := open(ctx, cfg)
	if err != nil {
		_ = listener.Close()
		return nil, fmt.Errorf("local speech: %w", err)
	}
	base := "ws://" + reachable(listener.Addr().(*net.TCPAddr))
	s := &Speech{
		STTURL: base + speech.STTPath, TTSURL: base + speech.TTSPath, engines: engines, stopped: make(chan struct{}),
		server: &http.Server{Handler: engines, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10},
	}
	go func() {
		defer close(s.stopped)
		s.err = s.server.Serve(listener)
	}()
	return s, nil
}

// Wait returns nil when ctx ends, or the reason if the server stops first.
func (s *Speech) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case <-s.stopped:
		return s.err
	}
}

// Stop ends every socket and frees the models. It is safe to repeat.
func (s *Speech) Stop() {
	_ = s.server.Close()
	<-s.stopped
	s.engines.Close()
}

// Download fetches and builds all that Start needs, so that it can then run offline.
func Download(ctx context.Context, cfg speech.Config) error {
	if err := complete(ctx, &cfg); err != nil {
		return err
	}
	// Open does without the weights once it has built its graphs, but a folder of models must be whole.
	if err := whisper.Download(ctx, cfg.Store(), cfg.Whisper); err != nil {
		return err
	}
	engines, err := speech.Open(ctx, cfg)
	if err != nil {
		return err
	}
	engines.Close()
	return nil
}

func open(ctx context.Context, cfg speech.Config) (*speech.Server, error) {
	if err := complete(ctx, &cfg); err != nil {
		return nil, err
	}
	return speech.Open(ctx, cfg)
}

// complete fills in what cfg leaves empty.
func complete(ctx context.Context, cfg *speech.Config) (err error) {
	cfg.Whisper = cmp.Or(cfg.Whisper, whisper.DefaultSize)
	if err := cmp.Or(onnx.Available(), whisper.CheckSize(cfg.Whisper)); err != nil {
		return err
	}
	if cfg.CacheDir == "" {
		if cfg.CacheDir, err = programs.CacheDir(); err != nil {
			return err
		}
	}
	if cfg.Runtime != "" && cfg.ESpeak+cfg.Flite != "" {
		return nil
	}
	found, err := programs.Speech(ctx, cfg.Progress)
	cfg.Runtime = cmp.Or(cfg.Runtime, found.Runtime)
	if cfg.ESpeak+cfg.Flite == "" {
		cfg.ESpeak, cfg.Flite = found.ESpeak, found.Flite
	}
	return err
}

// reachable turns "every address" into one that a client can dial.
func reachable(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return fmt.Sprintf("127.0.0.1:%d", addr.Port)
	}
	return addr.String()
}
