package printer

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/escpos"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// Path is where a server answers relays. Each request is a POST with the relay's token as its bearer.
const Path = "/print-relay/"

// The requests. Waiting is apart from taking, so that no ticket is handed to a connection that died while it waited.
const (
	// waitPath checks in with a report's Fault. It answers 200 once there is a job, or 204 after pollWait.
	waitPath = Path + "wait"
	// takePath answers with a handout, or 204.
	takePath = Path + "take"
	// reportPath takes a report.
	reportPath = Path + "report"
)

// pollWait is well within store.RelayPatience, and the idle limit of a proxy.
const pollWait = 15 * time.Second

type handout struct {
	ID     string `json:"id"`
	Sealed []byte `json:"sealed"`
	// LeftMS is how long its sender still waits. Nothing is printed after that.
	LeftMS int64 `json:"left_ms"`
}

type report struct {
	ID      string           `json:"id,omitempty"`
	Outcome delivery.Outcome `json:"outcome,omitempty"`
	Fault   escpos.Fault     `json:"fault,omitempty"`
	// Hello asks for an answer at once, so that a relay can say that it has connected.
	Hello bool `json:"hello,omitempty"`
}

// Hub answers relays under Path. It keeps nothing, so any node can answer any request.
func Hub(s *store.Store, log *slog.Logger) http.Handler {
	h, mux := hub{s, log}, http.NewServeMux()
	mux.Handle("POST "+waitPath, h.handle(h.wait))
	mux.Handle("POST "+takePath, h.handle(h.take))
	mux.Handle("POST "+reportPath, h.handle(h.report))
	return mux
}

type hub struct {
	store *store.Store
	log   *slog.Logger
}

// handle admits a relay. An answer of nil is a 204.
func (h hub) handle(answer func(ctx context.Context, digest string, in report) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		const readWait, longestBody = 10 * time.Second, 1 << 10
		ctx, cancel := context.WithTimeout(r.Context(), pollWait+readWait)
		defer cancel()
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(pollWait + readWait))
		token, err := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), store.ErrNoReceiver
		if tokenForm.MatchString(token) {
			_, err = h.store.Relay(ctx, digestOf(token))
		}
		var in report
		var out any
		if err == nil {
			if json.NewDecoder(http.MaxBytesReader(w, r.Body, longestBody)).Decode(&in) != nil {
				http.Error(w, "the body must be a JSON object of at most 1 KiB", http.StatusBadRequest)
				return
			}
			if _, known := advice[in.Fault]; !known && in.Fault != "" {
				in.Fault = escpos.Broken
			}
			out, err = answer(ctx, digestOf(token), in)
		}
		switch {
		case errors.Is(err, store.ErrNoReceiver):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "no print relay has this token", http.StatusUnauthorized)
		case err != nil:
			if r.Context().Err() == nil {
				h.log.Warn("a print relay could not be answered", "error", err)
			}
			http.Error(w, "try again", http.StatusServiceUnavailable)
		case out == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(out)
		}
	}
}

func (h hub) wait(ctx context.Context, digest string, in report) (any, error) {
	changed, stop := h.store.WatchPrints(digest)
	defer stop()
	// A silent printer may be one that is set never to be asked.
	if err := h.store.CheckInRelay(ctx, digest, string(in.Fault), !in.Fault.Stops() || in.Fault == escpos.Silent); err != nil || in.Hello {
		return nil, err
	}
	idle := time.After(pollWait)
	for {
		if waiting, err := h.store.PrintWaiting(ctx, digest); err != nil || waiting {
			return struct{}{}, err
		}
		select {
		case <-changed:
		case <-idle:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (h hub) take(ctx context.Context, digest string, _ report) (any, error) {
	job, err := h.store.TakePrint(ctx, digest)
	if err != nil || job.ID == "" {
		return nil, err
	}
	return handout{job.ID, job.Sealed, job.Left.Milliseconds()}, nil
}

func (h hub) report(ctx context.Context, digest string, in report) (any, error) {
	if !slices.Contains([]delivery.Outcome{delivery.Accepted, delivery.Refused}, in.Outcome) {
		in.Outcome = delivery.Unknown
	}
	return nil, h.store.ReportPrint(ctx, digest, in.ID, string(in.Outcome), string(in.Fault))
}
