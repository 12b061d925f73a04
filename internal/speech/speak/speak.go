// Package speak serves speech synthesis over Cartesia's /tts/websocket protocol.
package speak

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"slices"
	"time"

	"voiced/internal/speech/socket"
)

const (
	maxMessage  = 64 << 10
	maxText     = 10000 // bytes in a context
	maxPieces   = 1024  // waiting in a context
	maxContexts = 64    // open on a socket
	endedMemory = 256   // ids that are refused if they are used again
	idleLimit   = 5 * time.Minute
)

// Voice speaks one phrase as 8 kHz mu-law.
type Voice interface {
	Say(ctx context.Context, phrase string, speed float64) ([]byte, error)
}

// Handler serves sockets until their requests' contexts end.
type Handler struct {
	voice Voice
	slots chan struct{}
	log   *slog.Logger
}

// NewHandler returns a Handler that makes as many phrases at once as there are cores.
func NewHandler(voice Voice, log *slog.Logger) *Handler {
	return &Handler{voice, make(chan struct{}, runtime.GOMAXPROCS(0)), log}
}

// Refuse turns a connection down with an error in Cartesia's form.
func Refuse(w http.ResponseWriter, status int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode((&failure{status: status, message: reason}).response(""))
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	version := cmp.Or(r.URL.Query().Get("cartesia_version"), r.Header.Get("Cartesia-Version"))
	if _, err := time.Parse(time.DateOnly, version); err != nil {
		Refuse(w, http.StatusBadRequest, "Cartesia-Version must be a date, such as "+plainVoiceSince)
		return
	}
	err := socket.Serve(w, r, maxMessage, func(ctx context.Context, conn *socket.Conn) error {
		c := client{Handler: h, conn: conn, version: version, open: map[string]*utterance{}, results: make(chan result, maxContexts)}
		return c.run(ctx)
	})
	if err != nil {
		h.log.Error("synthesis socket failed", "error", err)
	}
}

func (h *Handler) say(ctx context.Context, phrase string, speed float64) (speech []byte, err error) {
	select {
	case h.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() {
		<-h.slots
		if p := recover(); p != nil {
			err = fmt.Errorf("panic in synthesis: %v", p)
		}
	}()
	return h.voice.Say(ctx, phrase, speed)
}

// client is one socket. Its methods run on one goroutine.
type client struct {
	*Handler
	conn    *socket.Conn
	version string
	open    map[string]*utterance
	ended   []string
	results chan result
}

// result is how a context ended.
type result struct {
	id  string
	err error
}

func (c *client) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for range c.open {
			<-c.results
		}
	}()
	idle := time.NewTimer(idleLimit)
	defer idle.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-idle.C:
			return nil
		case r := <-c.results:
			err = c.finish(r)
		case m := <-c.conn.Messages:
			err = c.receive(ctx, m)
		}
		if err != nil {
			return err
		}
		idle.Reset(idleLimit)
	}
}

func (c *client) receive(ctx context.Context, m socket.Message) error {
	var req request
	var problem *failure
	switch err := json.Unmarshal(m.Data, &req); {
	case m.Binary:
		problem = invalid("a request must be a text message")
	case err != nil:
		problem = invalid("the request is not valid: %v", err)
	case req.ContextID == "" || len(req.ContextID) > maxContextID:
		problem = invalid("context_id is required, and has at most %d bytes", maxContextID)
	case !req.Cancel:
		problem = c.queue(ctx, req)
	}
	u := c.open[req.ContextID]
	switch {
	case problem != nil && u == nil:
		return c.conn.Send(problem.response(req.ContextID))
	case problem != nil:
		u.stop(problem)
	case req.Cancel && u != nil:
		u.stop(nil)
	}
	return nil
}

// queue adds the request's text to its context, which it opens if need be.
func (c *client) queue(ctx context.Context, req request) *failure {
	s, problem := req.settings(c.version)
	if problem != nil {
		return problem
	}
	u := c.open[req.ContextID]
	switch {
	case slices.Contains(c.ended, req.ContextID), u != nil && u.closed:
		return invalid("the context has ended, and its id cannot be used again")
	case u == nil && len(c.open) == maxContexts:
		return &failure{http.StatusTooManyRequests, "concurrency_limited", fmt.Sprintf("more than the limit of %d open contexts", maxContexts)}
	case u == nil:
		u = c.start(ctx, req.ContextID, s)
	case u.settings != s:
		return invalid("settings must stay the same within a context")
	}
	u.closed = !req.Continue
	if u.textBytes += len(*req.Transcript); u.textBytes > maxText {
		return invalid("more than the limit of %d bytes of text in a context", maxText)
	}
	select {
	case u.pieces <- piece{*req.Transcript, u.closed, req.Flush}:
		return nil
	default:
		return invalid("more than the limit of %d waiting requests in a context", maxPieces)
	}
}

func (c *client) start(ctx context.Context, id string, s settings) *utterance {
	ctx, stop := context.WithCancelCause(ctx)
	u := &utterance{id: id, settings: s, pieces: make(chan piece, maxPieces), stop: stop, say: c.say, send: c.conn.Send}
	c.open[id] = u
	go func() {
		defer stop(nil)
		err := u.run(ctx)
		c.results <- result{id, cmp.Or(context.Cause(ctx), err)}
	}()
	return u
}

// finish sends a context's last message.
func (c *client) finish(r result) error {
	delete(c.open, r.id)
	c.ended = append(c.ended[max(0, len(c.ended)+1-endedMemory):], r.id)
	if r.err == nil || errors.Is(r.err, context.Canceled) {
		return c.conn.Send(response{Type: "done", ContextID: r.id, Status: http.StatusOK, Done: true})
	}
	problem := &failure{http.StatusInternalServerError, "internal_error", "the voice failed"}
	if !errors.As(r.err, &problem) {
		c.log.Error("synthesis failed", "error", r.err)
	}
	return c.conn.Send(problem.response(r.id))
}
