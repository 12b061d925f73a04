// Package dashboard puts together what staff and their programs see: pages
// that are rendered here and kept live by server-sent events, and the JSON API.
// Each area is a package below this one, built on package web.
package dashboard

import (
	"net/http"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/callpage"
	"voiced/internal/dashboard/cart"
	"voiced/internal/dashboard/controls"
	"voiced/internal/dashboard/events"
	"voiced/internal/dashboard/history"
	"voiced/internal/dashboard/livecalls"
	"voiced/internal/dashboard/menus"
	"voiced/internal/dashboard/needs"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/phoneline"
	"voiced/internal/dashboard/reports"
	"voiced/internal/dashboard/settings"
	"voiced/internal/dashboard/signin"
	"voiced/internal/dashboard/web"
)

// Parts are what single areas need from the server, beside web.Config.
type Parts struct {
	// Line is the browser's phone line.
	Line    http.Handler
	Metrics http.Handler
	Trial   menus.Trial
	// ReceiverKinds names those that an owner can add.
	ReceiverKinds []string
}

// Mount adds every area to a site.
func (p Parts) Mount(site *web.Site) {
	signin.Mount(site)
	orders.Mount(site)
	board.Mount(site)
	needs.Mount(site)
	livecalls.Mount(site)
	cart.Mount(site)
	controls.Mount(site)
	events.Mount(site)
	history.Mount(site)
	menus.Mount(site, p.Trial)
	phoneline.Mount(site)
	reports.Mount(site)
	callpage.Mount(site, p.Line)
	settings.Mount(site, p.ReceiverKinds)

	// The figures cover every restaurant.
	metrics := web.Route{Method: http.MethodGet, Path: "/metrics", Role: auth.Operator}
	site.Area("metrics", nil).Handle(metrics, func(w http.ResponseWriter, r *web.Request) error {
		p.Metrics.ServeHTTP(w, r.Request)
		return nil
	})
}
