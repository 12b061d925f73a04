package sms

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/store"
	"voiced/internal/twilioapi"
)

// Path is the webhook for a number's incoming messages. Status callbacks are below it.
const Path = "/twilio/sms"

const (
	statusPath = Path + "/status/"
	// retries has Twilio ask again when a node or the database is gone.
	retries     = "#rc=3&rp=ct,rt,5xx"
	maxForm     = 64 << 10
	hookTimeout = 10 * time.Second
)

var errNotSigned = errors.New("X-Twilio-Signature does not match an sms receiver: check its auth token and the public URL")

// Webhooks answers Twilio's requests at Path and below.
func (s *Service) Webhooks() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST "+Path, s.webhook(s.incoming))
	mux.Handle("POST "+statusPath+"{id}", s.webhook(s.calledBack))
	return mux
}

func (s *Service) webhook(take func(context.Context, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// Not every ResponseWriter has deadlines; the server's own then apply.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(hookTimeout))
		if r.Body = http.MaxBytesReader(w, r.Body, maxForm); r.ParseForm() != nil {
			http.Error(w, "the body must be a form of at most 64 KiB", http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), hookTimeout)
		defer cancel()
		switch err := take(ctx, r); {
		case errors.Is(err, errNotSigned), errors.Is(err, store.ErrNoSMS), errors.Is(err, store.ErrNoReceiver):
			base := twilioapi.Base(s.public(), r)
			s.Log.Warn("request refused", "url", base.String()+r.URL.EscapedPath(), "error", errNotSigned)
			http.Error(w, errNotSigned.Error(), http.StatusForbidden)
		case err != nil:
			s.Log.Error("word of a text could not be stored", "error", err)
			http.Error(w, "it could not be stored: try again", http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "text/xml; charset=utf-8")
			_, _ = io.WriteString(w, xml.Header+"<Response/>") // which fails only if Twilio has gone
		}
	}
}

func (s *Service) signedBy(stored store.Receiver, r *http.Request) bool {
	texter, err := Open(s.Receivers, stored)
	return err == nil && texter.Account.Signed(twilioapi.Base(s.public(), r), r)
}

// calledBack finds the text by our own id, so it settles one whose sending got no reply too.
func (s *Service) calledBack(ctx context.Context, r *http.Request) error {
	m, err := s.Store.SMS(ctx, r.PathValue("id"))
	if err != nil {
		return err
	}
	stored, err := s.Store.Receiver(ctx, m.ReceiverID)
	if err != nil {
		return err
	}
	if !s.signedBy(stored, r) {
		return errNotSigned
	}
	code, _ := strconv.Atoi(r.PostForm.Get("ErrorCode")) // most have none
	_, err = s.change(ctx, m, func(ctx context.Context, tx *store.Tx, m *store.QueuedSMS) error {
		return report(ctx, tx, m, r.PostForm.Get("To"), twilioapi.Message{SID: r.PostForm.Get("MessageSid"), Status: r.PostForm.Get("MessageStatus"), ErrorCode: code})
	})
	return err
}

// The words that Twilio itself acts on, and answers.
var (
	stopWords  = []string{"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
	startWords = []string{"START", "UNSTOP", "YES"}
)

// incoming records an opt-out or its end, for each branch that texts from the number. Nothing else is kept.
func (s *Service) incoming(ctx context.Context, r *http.Request) error {
	form := r.PostForm
	texters, err := s.Store.TextersFrom(ctx, form.Get("To"), form.Get("MessagingServiceSid"))
	if err != nil {
		return err
	}
	if texters = slices.DeleteFunc(texters, func(stored store.Receiver) bool { return !s.signedBy(stored, r) }); len(texters) == 0 {
		return errNotSigned
	}
	word := form.Get("OptOutType") // set if the account has words of its own
	if word == "" {
		word = strings.ToUpper(strings.Trim(form.Get("Body"), " \t\r\n.!"))
	}
	stop := slices.Contains(stopWords, word)
	if !stop && !slices.Contains(startWords, word) || !isE164(form.Get("From")) {
		return nil
	}
	return s.transact(ctx, func(ctx context.Context, tx *store.Tx) error {
		for _, stored := range texters {
			if err := tx.SetOptOut(ctx, stored.Branch, form.Get("From"), stop); err != nil {
				return err
			}
		}
		return nil
	})
}
