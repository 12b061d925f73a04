// Package listen serves speech recognition over Deepgram's /v1/listen WebSocket protocol.
package listen

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/speech/socket"
	"voiced/internal/speech/whisper"
)

const (
	maxMessage = 1 << 20
	idleLimit  = 10 * time.Second
	// Audio that leaves gaps this long is live. A recording sent at full speed leaves none, and needs no work ahead.
	liveGap = 2 * time.Millisecond
)

var (
	errIdle    = &websocket.CloseError{Code: websocket.CloseInternalServerErr, Text: "NET-0001"}
	errBadData = &websocket.CloseError{Code: websocket.ClosePolicyViolation, Text: "DATA-0000"}
)

// Recogniser finds the words in a stretch of audio.
type Recogniser interface {
	Terms(terms []string) *whisper.Terms
	Transcribe(ctx context.Context, req whisper.Request) ([]whisper.Word, error)
}

// Handler serves streams until their requests' contexts end.
type Handler struct {
	scheduler scheduler
	log       *slog.Logger
}

// NewHandler returns a Handler that runs as many recognitions at once as there are cores.
func NewHandler(r Recogniser, log *slog.Logger) *Handler {
	return &Handler{scheduler{recogniser: r, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}, log}
}

// Refuse turns a connection down as Deepgram does.
func Refuse(w http.ResponseWriter, status int, reason string) {
	w.Header().Set("dg-error", reason)
	w.Header().Set("dg-request-id", rand.Text())
	http.Error(w, reason, status)
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	opts, err := parseOptions(r.URL.RawQuery)
	if err != nil {
		Refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	s := &stream{options: opts, id: rand.Text(), terms: h.scheduler.recogniser.Terms(opts.terms), scheduler: &h.scheduler}
	w.Header().Set("dg-request-id", s.id)
	err = socket.Serve(w, r, maxMessage, func(ctx context.Context, conn *socket.Conn) error {
		s.send = conn.Send
		return s.run(ctx, conn.Messages)
	})
	if err != nil {
		h.log.Error("recognition stream failed", "request_id", s.id, "error", err)
	}
}

// run serves the stream until the client closes it.
func (s *stream) run(ctx context.Context, messages <-chan socket.Message) error {
	defer s.jobs.Wait()
	defer s.dropJob()
	created, digest := time.Now(), sha256.New()
	idle, gap := time.NewTimer(idleLimit), time.NewTimer(liveGap)
	defer idle.Stop()
	defer gap.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-idle.C:
			return errIdle
		case <-gap.C:
			s.workAhead(ctx)
		case <-s.unshown():
			err = s.show()
		case m := <-messages:
			if m.Binary && len(m.Data) > 0 {
				digest.Write(m.Data)
				err = s.write(ctx, m.Data)
			} else if err = s.control(ctx, m); errors.Is(err, errClosed) {
				return s.send(metadata{"Metadata", s.id, hex.EncodeToString(digest.Sum(nil)), created.UTC().Format(time.RFC3339), seconds(s.tape.end()), 1, "deprecated"})
			}
			// KeepAlive counts only once there has been audio.
			if s.tape.end() > 0 {
				idle.Reset(idleLimit)
			}
			gap.Reset(liveGap)
		}
		if err != nil {
			return err
		}
	}
}

var errClosed = errors.New("the client closed the stream")

// control obeys a message that is not audio. An empty binary one closes the stream, as it can at Deepgram.
func (s *stream) control(ctx context.Context, m socket.Message) error {
	command := struct {
		Type string `json:"type"`
	}{}
	if m.Binary {
		command.Type = "CloseStream"
	} else if json.Unmarshal(m.Data, &command) != nil {
		return errBadData
	}
	switch command.Type {
	case "KeepAlive":
		return nil
	case "Finalize":
		return s.settle(ctx, s.tape.end(), finality{IsFinal: true, FromFinalize: true})
	case "CloseStream":
		if s.tape.end() == s.settled {
			return errClosed
		}
		return cmp.Or(s.settle(ctx, s.tape.end(), finality{IsFinal: true, SpeechFinal: true}), errClosed)
	}
	return errBadData
}
