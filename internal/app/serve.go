package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"voiced/internal/auth"
	"voiced/internal/dashboard"
	"voiced/internal/dashboard/menus"
	"voiced/internal/dashboard/web"
	"voiced/internal/printer"
	"voiced/internal/sms"
	"voiced/telephony"
	"voiced/telephony/browser"
	"voiced/telephony/twilio"
)

// Serve answers calls and requests until ctx ends. It then takes no more calls,
// gives those that it has Config.Drain to finish, and hands the rest over.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	pages := web.New(web.Config{
		Store: a.store, Kitchen: a.kitchen, Courier: a.deliveries.Service, Keys: a.keys, Log: a.cfg.Log,
		Guard: auth.New(auth.Config{Store: a.store, Token: a.cfg.APIToken, PublicURL: a.cfg.PublicURL}),
	})
	routes, err := a.routes(pages)
	if err != nil {
		return err
	}
	if err := a.branches.load(ctx); err != nil {
		return err
	}
	stopping := ctx.Done()
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	background.Go(func() { a.keys.Sweep(ctx) })
	background.Go(func() { a.watchSlots(ctx) })
	background.Go(func() { a.branches.follow(ctx) })
	background.Go(func() { a.deliver(ctx) })
	background.Go(func() { a.endOrphans(ctx) })
	background.Go(func() { a.expire(ctx) })
	background.Go(func() { a.closeDays(ctx) })
	background.Go(func() { a.serveSIP(ctx) })
	background.Go(func() { a.embedMenus(ctx) })
	background.Go(func() { a.saveTimings(ctx) })
	background.Go(func() { a.keepFigures(ctx) })

	server := &http.Server{
		Handler:           routes,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(a.cfg.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-stopping:
		a.seats.drain(a.cfg.Drain, a.cfg.Hurry)
	}
	stop()
	pages.Close()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
	a.sockets.Wait()
	background.Wait()
	return err
}

func (a *App) routes(pages *web.Site) (http.Handler, error) {
	log := a.cfg.Log
	phone, err := twilio.New(twilio.Config{
		AuthToken: a.cfg.TwilioAuthToken, PublicURL: a.cfg.PublicURL, AllowUnsigned: a.cfg.AllowUnsigned,
		Handler: a.answer, Admit: a.admitPhone, Divert: a.divert, Logger: log,
		Plan: a.plan, Staff: a.staff, OnTransfer: a.onTransfer, Once: a.keys.Once,
	})
	if err != nil {
		return nil, err
	}
	page, err := browser.New(browser.Config{Handler: a.answer, Admit: a.admit, Logger: log})
	if err != nil {
		return nil, err
	}

	trial := menus.Trial{Agent: a.branches.agent, Recognizer: a.speech.Recognizer}
	dashboard.Parts{Line: a.awaited(page), Trial: trial, Metrics: a.metrics.Handler(), ReceiverKinds: kindNames()}.Mount(pages)

	r := chi.NewRouter()
	named := r.With(a.named)
	named.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	r.Get("/readyz", a.ready)
	named.With(a.awaited).Handle("/twilio/*", phone)
	r.Handle(sms.Path+"*", a.deliveries.texts.Webhooks())
	r.Post(squareWebhook, a.hearSquare)
	r.Handle(printer.Path+"*", printer.Hub(a.store, log))
	r.Mount("/", pages)
	return r, nil
}

func (a *App) awaited(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.sockets.Add(1)
		defer a.sockets.Done()
		next.ServeHTTP(w, r)
	})
}

// ready fails while draining, and without the database. Without Redis the server is only slower.
func (a *App) ready(w http.ResponseWriter, r *http.Request) {
	if errors.Is(a.seats.refusal(), telephony.ErrDraining) {
		http.Error(w, "this node is stopping", http.StatusServiceUnavailable)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if a.store.Ping(ctx) != nil {
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ready")
}
