// Package webtest serves areas of the dashboard on a real database, for tests.
package webtest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/dashboard/web"
	"voiced/internal/egress"
	"voiced/internal/idempotency"
	"voiced/internal/printer"
	"voiced/internal/secret"
	"voiced/internal/sms"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
	"voiced/kitchen/delivery/webhook"
	"voiced/menu"
)

const (
	// Token is the operator's.
	Token = "open+sesame"
	// Markup would show as an element of class leak, or break an event, if it were ever not text.
	Markup = "<i class=leak>Al</i>\r\n\ndata: \"&amp;"
	// API starts the paths of the branch that New makes.
	API = "/api/v1/branches/quay"
)

// Site is a running dashboard. Its own requests are the operator's.
type Site struct {
	*Client
	Store   *store.Store
	Kitchen *kitchen.Kitchen
	// Courier is not running.
	Courier *courier.Service
	Menu    *menu.Menu
	Web     *web.Site
	URL     string

	t      testing.TB
	mounts []func(*web.Site)
	stop   func()
	spec   spec
}

// Must panics at an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// New serves some areas, with a branch "quay" in Chicago that has Menu.
func New(t testing.TB, mounts ...func(*web.Site)) *Site {
	s := Empty(t, storetest.Database(t), mounts...)
	s.AddBranch("quay", "Quay Grill", s.Menu)
	return s
}

// Empty serves some areas on a database, and adds no branch.
func Empty(t testing.TB, database string, mounts ...func(*web.Site)) *Site {
	s := &Site{t: t, Store: Must(store.Open(t.Context(), database)), Menu: Must(menu.Parse([]byte(grill))), mounts: mounts}
	t.Cleanup(s.Store.Close)
	s.Client = s.With("Authorization", "Bearer "+Token)
	s.Kitchen = kitchen.New(s.Store)
	s.Courier = courier.New(s.Store, courier.Config{
		Kinds: []delivery.Kind{webhook.Kind(), sms.Kind(), squarepos.Kind(), printer.Kind(), printer.RelayKind()}, Key: secret.Key(strings.Repeat("0123456789abcdef", 4)),
		Guard: Must(egress.Parse([]string{"127.0.0.1"})), Log: slog.New(slog.DiscardHandler),
	})
	s.Start(Token)
	t.Cleanup(s.Stop)
	return s
}

// unseen leaves it to the database to find a repeated key.
type unseen struct{}

func (unseen) Seen(context.Context, [sha256.Size]byte) bool { return false }

// Start serves the site with an operator's token, at the address that it had before if it had one.
func (s *Site) Start(token string) {
	log := slog.New(slog.NewTextHandler(s.t.Output(), nil))
	site := web.New(web.Config{
		Store: s.Store, Kitchen: s.Kitchen, Courier: s.Courier, Log: log,
		Guard: auth.New(auth.Config{Store: s.Store, Token: token, Cost: auth.Cost{KiB: 8, Passes: 1}}), Keys: idempotency.New(s.Store, unseen{}, log),
	})
	for _, mount := range s.mounts {
		mount(site)
	}
	listener := Must(new(net.ListenConfig).Listen(s.t.Context(), "tcp", cmp.Or(strings.TrimPrefix(s.URL, "http://"), "127.0.0.1:0")))
	s.Web, s.URL = site, "http://"+listener.Addr().String()
	server := &http.Server{Handler: site, BaseContext: func(net.Listener) context.Context { return s.t.Context() }}
	go func() { _ = server.Serve(listener) }()
	s.stop = func() {
		site.Close()
		_ = server.Close()
	}
}

// Stop drops every connection.
func (s *Site) Stop() { s.stop() }

// AddBranch adds a branch in Chicago.
func (s *Site) AddBranch(id, name string, m *menu.Menu) {
	s.t.Helper()
	if err := s.Store.SaveBranchAndMenu(s.t.Context(), branch.Branch{ID: id, Name: name, TimeZone: "America/Chicago"}, m); err != nil {
		s.t.Fatal(err)
	}
}
