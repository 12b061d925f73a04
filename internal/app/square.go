package app

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"voiced/internal/branch"
	"voiced/internal/paylink"
	"voiced/internal/square"
	"voiced/internal/squaremenu"
	"voiced/internal/squarepos"
	"voiced/internal/store"
)

// squareWebhook is where each branch's Square account sends its events.
const squareWebhook = "/square/webhook/{branch}"

const maxSquareEvent = 256 << 10

func (a *App) squareAccounts() squarepos.Accounts {
	return squarepos.Accounts{Store: a.store, Courier: a.deliveries.Service}
}

func (a *App) payments() *paylink.Service {
	return &paylink.Service{Accounts: a.squareAccounts(), Now: time.Now, Log: a.cfg.Log}
}

func (a *App) squareMenus() squaremenu.Service {
	return squaremenu.Service{Accounts: a.squareAccounts(), Log: a.cfg.Log}
}

func (a *App) squareHandlers() map[store.TimerKind]store.Handler {
	return map[store.TimerKind]store.Handler{store.TimerPayment: a.payments().Work, store.TimerSoldOut: a.squareMenus().Follow}
}

// hearSquare answers 200 only once an event has been committed, since Square sends it again otherwise.
func (a *App) hearSquare(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxSquareEvent))
	if err != nil {
		http.Error(w, "an event is at most 256 KB", http.StatusRequestEntityTooLarge)
		return
	}
	ctx, branchID := r.Context(), chi.URLParam(r, "branch")
	var event square.Event
	account, err := a.squareAccounts().Of(ctx, branchID)
	if err == nil {
		origin := strings.TrimRight(a.cfg.PublicURL, "/")
		if origin == "" {
			origin = "http://" + r.Host
		}
		event, err = square.ReadEvent(account.SignatureKey, origin+r.URL.RequestURI(), r.Header.Get(square.SignatureHeader), body)
	}
	if err == nil {
		err = errors.Join(a.payments().Hear(ctx, branchID, event), a.squareMenus().Hear(ctx, branchID, event))
	}
	switch {
	case err == nil:
	case errors.Is(err, square.ErrSignature), errors.Is(err, squarepos.ErrNoAccount), errors.Is(err, branch.ErrUnknown):
		// One answer for all three, which tells a stranger nothing of the branches.
		http.Error(w, "the signature is wrong: check the receiver's signature_key, and that the subscription's URL starts with VOICED_PUBLIC_URL", http.StatusForbidden)
	case errors.Is(err, square.ErrNoEvent):
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		a.cfg.Log.Warn("an event from Square was not taken, and is left for it to send again", "branch", branchID, "error", err)
		http.Error(w, "try again", http.StatusServiceUnavailable)
	}
}
