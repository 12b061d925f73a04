package settings

import (
	"slices"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// step is a page of the guided set-up. It shows the forms of the settings that a new restaurant needs first.
type step struct {
	Path, Title string
	template    string
	rules       []string
	assets      []string
	done        func(setup) bool
}

var steps = []step{
	{"/setup", "Menu", "setup-menu", nil, []string{"menu/menu.css"}, func(s setup) bool { return s.branch.MenuVersion != "" }},
	{"/setup/hours", "Hours", "setup-hours", []string{"hours"}, nil, func(s setup) bool { return len(s.branch.Hours) > 0 }},
	{"/setup/delivery", "Delivery, tax", "setup-rules", []string{"zone", "tax", "tax-mode"}, nil, func(s setup) bool {
		return len(s.branch.Delivery.Zones) > 0 || len(s.branch.Pricing.Taxes) > 0
	}},
	{"/setup/kitchen", "Tickets", "setup-kitchen", []string{"paper"}, nil, func(s setup) bool { return len(s.Receivers) > 0 }},
	{"/setup/phone", "Phone", "setup-phone", []string{"answering"}, []string{"phoneline/trial.js"}, func(s setup) bool { return s.branch.StaffNumber != "" }},
	{"/setup/try", "Try it", "setup-try", nil, nil, func(s setup) bool { return s.Ordered }},
}

// setup is the Data of every step.
type setup struct {
	apiReceivers
	Settings apiSettings
	Rules    any
	// Items counts the menu's, and Ordered says that the branch has had an order.
	Items   int
	Ordered bool

	branch branch.Snapshot
	at     int
}

// progress is a step as the list of them shows it.
type progress struct {
	Path, Title   string
	Current, Done bool
}

// Steps lists them all.
func (s setup) Steps() (all []progress) {
	for i, step := range steps {
		all = append(all, progress{step.Path, step.Title, i == s.at, step.done(s)})
	}
	return all
}

// Next is nil on the last step.
func (s setup) Next() *step {
	if s.at == len(steps)-1 {
		return nil
	}
	return &steps[s.at+1]
}

// HasSquare reports whether the branch has a Square account.
func (s setup) HasSquare() bool { return s.Has(store.KindSquare) }

// Has reports whether the branch has a receiver of a kind.
func (s setup) Has(kind string) bool {
	return slices.ContainsFunc(s.Receivers, func(r apiReceiver) bool { return r.Kind == kind })
}

func (a area) mountSetup() {
	for at, step := range steps {
		a.Page(web.Page{
			Path: step.Path, Title: step.Title + " · Set-up", Role: auth.Owner, Template: step.template, Class: "settings setup",
			Assets: slices.Concat(assets, []string{"settings/setup.js"}, step.assets),
		}, func(r *web.Request) (any, error) { return a.loadSetup(r, at) })
	}
}

func (a area) loadSetup(r *web.Request, at int) (s setup, err error) {
	s.branch, s.at = r.Branch, at
	if s.apiReceivers, err = a.listReceivers(r, web.None{}); err != nil {
		return s, err
	}
	if s.Settings, err = a.showSettings(r, web.None{}); err != nil {
		return s, err
	}
	if s.Rules, err = a.rules(steps[at].rules...)(r); err != nil {
		return s, err
	}
	if r.Branch.MenuVersion != "" {
		m, err := a.Store.Menu(r.Context(), r.Branch.MenuVersion)
		if err != nil {
			return s, err
		}
		s.Items = len(m.Items)
	}
	orders, _, err := a.Store.Orders(r.Context(), r.Branch.ID, "", 1)
	s.Ordered = len(orders) > 0
	return s, err
}
