// Package speech is the local speech server: Whisper behind Deepgram's protocol, and Piper behind Cartesia's.
package speech

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"voiced/internal/speech/hub"
	"voiced/internal/speech/listen"
	"voiced/internal/speech/onnx"
	"voiced/internal/speech/piper"
	"voiced/internal/speech/speak"
	"voiced/internal/speech/whisper"
)

// The paths of the two sockets.
const (
	STTPath = "/v1/listen"
	TTSPath = "/tts/websocket"
)

const maxSockets = 256

// Config says where the server finds its parts.
type Config struct {
	// CacheDir holds downloads and built graphs. ModelDir, if set, holds the downloads instead.
	CacheDir, ModelDir string
	// Whisper is "tiny", "base" or "small". Empty means "base".
	Whisper string
	// Runtime is the path of the ONNX Runtime library.
	Runtime string
	// ESpeak and Flite are the paths of phonemisers. One is needed, and ESpeak is preferred.
	ESpeak, Flite string
	// Key, if set, is required of every socket.
	Key string
	// Progress and Log may be nil.
	Progress io.Writer
	Log      *slog.Logger
}

// Store is where the configuration keeps models.
func (c Config) Store() hub.Store {
	return hub.Store{CacheDir: c.CacheDir, ModelDir: c.ModelDir, Progress: c.Progress}
}

// Server serves STTPath, TTSPath and /healthz.
type Server struct {
	http.Handler
	key   string
	ears  *whisper.Model
	voice *piper.Voice

	closing context.Context
	close   context.CancelFunc
	mu      sync.Mutex
	open    int
	sockets sync.WaitGroup
}

// Open loads the models, and downloads those that are missing.
func Open(ctx context.Context, cfg Config) (*Server, error) {
	if cfg.CacheDir == "" || cfg.ESpeak+cfg.Flite == "" {
		return nil, errors.New("local speech needs a cache folder, and espeak-ng or flite")
	}
	if err := onnx.Load(cfg.Runtime); err != nil {
		return nil, err
	}
	phonemiser := piper.Flite(cfg.Flite)
	if cfg.ESpeak != "" {
		phonemiser = piper.ESpeak(cfg.ESpeak)
	}
	s := &Server{key: cfg.Key}
	s.closing, s.close = context.WithCancel(context.Background())
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		s.ears, err = whisper.Open(ctx, cfg.Store(), cmp.Or(cfg.Whisper, whisper.DefaultSize))
		return err
	})
	group.Go(func() (err error) {
		s.voice, err = piper.Open(ctx, cfg.Store(), phonemiser)
		return err
	})
	if err := group.Wait(); err != nil {
		s.Close()
		return nil, err
	}
	log := cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	mux := http.NewServeMux()
	mux.Handle("GET "+STTPath, s.admit(listen.NewHandler(s.ears, log), listen.Refuse))
	mux.Handle("GET "+TTSPath, s.admit(speak.NewHandler(s.voice, log), speak.Refuse))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.Handler = mux
	return s, nil
}

// Close ends every socket and frees the models. It is safe to repeat.
func (s *Server) Close() {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.sockets.Wait()
	if s.ears != nil {
		s.ears.Close()
	}
	if s.voice != nil {
		s.voice.Close()
	}
}

// admit lets a socket through to next if it has the key and there is room.
func (s *Server) admit(next http.Handler, refuse func(http.ResponseWriter, int, string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.key != "" && subtle.ConstantTimeCompare([]byte(keyOf(r)), []byte(s.key)) != 1 {
			refuse(w, http.StatusUnauthorized, "the key is missing or wrong")
			return
		}
		if status, reason := s.enter(); status != http.StatusOK {
			refuse(w, status, reason)
			return
		}
		defer s.leave()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.closing, cancel)()
		next.ServeHTTP(w, r.WithContext(ctx))
	}
}

func (s *Server) enter() (status int, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closing.Err() != nil:
		return http.StatusServiceUnavailable, "the server is stopping"
	case s.open == maxSockets:
		return http.StatusTooManyRequests, fmt.Sprintf("more than the limit of %d open sockets", maxSockets)
	}
	s.open++
	s.sockets.Add(1)
	return http.StatusOK, ""
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
	s.sockets.Done()
}

// keyOf finds the key in any of the places that either vendor takes it.
func keyOf(r *http.Request) string {
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Token") || strings.EqualFold(scheme, "Bearer") {
		return key
	}
	return cmp.Or(r.Header.Get("X-API-Key"), r.URL.Query().Get("api_key"), r.URL.Query().Get("access_token"))
}
