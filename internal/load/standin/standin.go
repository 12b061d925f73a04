// Package standin is a recogniser, a voice and a language model for load
// tests. They speak the protocols of Deepgram, Cartesia and OpenAI, cost almost
// nothing to run, and answer after set delays. Their audio is package signal's.
package standin

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// The paths that the stand-ins answer on.
const (
	STTPath = "/v1/listen"
	TTSPath = "/tts/websocket"
	LLMPath = "/v1"
)

// VoiceID is the only voice, so that no server caches its audio under a real voice's name.
const VoiceID = "stand-in"

// Settings returns the variables that make voiced use stand-ins at an address.
func Settings(address string) []string {
	return []string{
		"VOICED_STT_URL=ws://" + address + STTPath, "VOICED_TTS_URL=ws://" + address + TTSPath, "VOICED_TTS_VOICE=" + VoiceID,
		"VOICED_LLM_URL=http://" + address + LLMPath, "VOICED_LLM_MODEL=stand-in",
	}
}

// Config is how slow and how limited the vendors are.
type Config struct {
	// STT runs from the last speech that arrived to its final, LLM to the first token, and TTS to the first audio.
	STT, LLM, TTS time.Duration
	// Jitter is the most by which each is randomly shorter or longer.
	Jitter time.Duration
	Seed   uint64
	// Contexts is how many phrases the voice makes at once. It refuses more with a 429.
	Contexts int
	// Terse has the voice say any phrase in a moment, so that a test of a whole call is short.
	Terse bool
}

func (c Config) String() string {
	return fmt.Sprintf("The vendors are stand-ins: STT %s, LLM %s and TTS %s, each ±%s, with %d phrases at once.", c.STT, c.LLM, c.TTS, c.Jitter, c.Contexts)
}

// Typical is quick hosted services with no network, and the limit of Cartesia's largest listed plan.
var Typical = Config{STT: 180 * time.Millisecond, LLM: 120 * time.Millisecond, TTS: 110 * time.Millisecond, Jitter: 10 * time.Millisecond, Seed: 1, Contexts: 15}

// Vendors serves all three.
type Vendors struct {
	cfg    Config
	server *http.Server
	// hurried has the voice answer at once.
	hurried           atomic.Bool
	phrases, contexts atomic.Int64

	mu        sync.Mutex
	random    *rand.Rand
	nicknames map[string]string
	sockets   map[*websocket.Conn]bool // nil once closed
}

// Serve answers on a listener until Close.
func Serve(listener net.Listener, cfg Config) *Vendors {
	v := &Vendors{cfg: cfg, random: rand.New(rand.NewPCG(cfg.Seed, 0)), sockets: map[*websocket.Conn]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+STTPath, v.listen)
	mux.HandleFunc("GET "+TTSPath, v.speak)
	mux.HandleFunc("POST "+LLMPath+"/chat/completions", v.complete)
	v.server = &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = v.server.Serve(listener) }()
	return v
}

// Close ends every connection.
func (v *Vendors) Close() {
	_ = v.server.Close()
	v.mu.Lock()
	defer v.mu.Unlock()
	for ws := range v.sockets {
		_ = ws.Close()
	}
	v.sockets = nil
}

// Hurry has the voice answer with no delay, so that a new server soon has the
// phrases that one which has been up a while would have.
func (v *Vendors) Hurry(on bool) { v.hurried.Store(on) }

// Phrases counts those that the voice has been asked for.
func (v *Vendors) Phrases() int64 { return v.phrases.Load() }

// Teach tells the language model the SKU that each of some words stands for.
func (v *Vendors) Teach(nicknames map[string]string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.nicknames = nicknames
}

func (v *Vendors) jittered(delay time.Duration) time.Duration {
	v.mu.Lock()
	defer v.mu.Unlock()
	return max(0, delay+time.Duration((2*v.random.Float64()-1)*float64(v.cfg.Jitter)))
}

// socket upgrades a request, and runs serve on it.
func (v *Vendors) socket(w http.ResponseWriter, r *http.Request, serve func(*websocket.Conn)) {
	ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	defer ws.Close()
	ws.SetReadLimit(1 << 20)
	v.mu.Lock()
	open := v.sockets != nil
	if open {
		v.sockets[ws] = true
	}
	v.mu.Unlock()
	if open {
		serve(ws)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.sockets, ws)
}
