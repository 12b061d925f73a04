// Package settings is what owners and managers set up: a branch's details and
// policy, its receivers, who gets in, callers' privacy, and the audit trail.
// The guided set-up walks a new owner through the same forms.
package settings

import (
	"embed"

	"voiced/internal/auth"
	"voiced/internal/dashboard/menus"
	"voiced/internal/dashboard/phoneline"
	"voiced/internal/dashboard/web"
)

//go:embed static templates
var files embed.FS

var assets = []string{"settings/settings.css", "settings/rules.css", "settings/settings.js", "settings/rules.js"}

type area struct {
	*web.Area
	receiverKinds []string
}

// Mount adds the screens, and the API's areas settings, access and privacy.
func Mount(site *web.Site, receiverKinds []string) {
	a := area{site.Area("settings", files, menus.ImportFiles, phoneline.Files), receiverKinds}
	a.mountBranch()
	a.mountRules()
	a.mountBranches()
	a.mountReceivers()
	a.mountAudit()
	a.mountSetup()
	access := area{Area: site.Area("access", nil)}
	access.mountPeople()
	access.mountTokens()
	access.mountTablets()
	area{Area: site.Area("privacy", nil)}.mountPrivacy()

	tabs := []tab{
		{"/settings", "Branch", "general", auth.Manager, page(a.showSettings)},
		{"/settings/hours", "Hours", "topic", auth.Manager, a.rules("hours", "holiday", "ordering", "mealtime")},
		{"/settings/delivery", "Delivery", "topic", auth.Manager, a.rules("zone")},
		{"/settings/prices", "Prices", "topic", auth.Manager, a.rules("promotion", "tax", "tax-mode", "fee", "payment")},
		{"/settings/calls", "Calls", "topic", auth.Manager, a.rules("answering", "counter", "upsell")},
		{"/settings/kitchen", "Kitchen", "topic", auth.Manager, a.rules("pace", "paper", "alerts")},
		{"/settings/approval", "Approval", "approval", auth.Owner, a.approvers},
		{"/settings/receivers", "Receivers", "receivers", auth.Owner, page(a.listReceivers)},
		{"/settings/people", "People", "people", auth.Owner, page(a.listPeople)},
		{"/settings/tablets", "Tablets", "tablets", auth.Manager, page(a.listTablets)},
		{"/settings/tokens", "API tokens", "tokens", auth.Owner, page(a.listTokens)},
		{"/settings/privacy", "Privacy", "privacy", auth.Manager, page(a.showSettings)},
		{"/settings/audit", "Audit trail", "audit", auth.Manager, a.auditPage},
	}
	for _, t := range tabs {
		a.Page(web.Page{
			Path: t.Path, Title: t.Title + " · Settings", Role: t.Role, Template: t.template, Class: "settings",
			Assets: assets,
		}, func(r *web.Request) (any, error) {
			own, err := t.load(r)
			return screen{tabs, t.Title, own}, err
		})
	}
}

type tab struct {
	Path, Title string
	template    string
	Role        auth.Role
	load        func(*web.Request) (any, error)
}

// screen is every settings page's Data.
type screen struct {
	Tabs  []tab
	Title string
	Own   any
}

// page lets a screen show what an API route answers.
func page[Out any](show func(*web.Request, web.None) (Out, error)) func(*web.Request) (any, error) {
	return func(r *web.Request) (any, error) { return show(r, web.None{}) }
}
