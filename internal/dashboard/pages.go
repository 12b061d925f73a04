package dashboard

import (
	"cmp"
	"net/http"
	"slices"

	"voiced/internal/branch"
	"voiced/menu"
)

// page is what the templates are given. Each page fills in what it shows.
type page struct {
	Title string
	// Path is the page's own, for the navigation.
	Path string
	// Fault says what went wrong, and Next is where to go after signing in.
	Fault, Next string

	Branch   branch.Snapshot
	Branches []branch.Branch
	Board    board
	Menu     glance
}

// BranchName is what the page is headed with.
func (p page) BranchName() string { return cmp.Or(p.Branch.Name, p.Branch.ID) }

// branchPage loads what every page of a branch shows. If it reports false, it has answered.
func (d *Dashboard) branchPage(w http.ResponseWriter, r *http.Request, title string) (p page, ok bool) {
	p = page{Title: title, Path: r.URL.Path}
	var err error
	if p.Branches, err = d.store.Branches(r.Context()); err != nil {
		d.fail(w, r, err)
		return p, false
	}
	if len(p.Branches) == 0 {
		d.render(w, r, http.StatusOK, "no-branch", page{Title: "Welcome"})
		return p, false
	}
	id := cmp.Or(r.URL.Query().Get("branch"), p.Branches[0].ID)
	if p.Branch, p.Board, err = readBoard(r.Context(), d.store, id); err != nil {
		d.fail(w, r, err)
		return p, false
	}
	return p, true
}

func (d *Dashboard) kitchenPage(w http.ResponseWriter, r *http.Request) {
	if p, ok := d.branchPage(w, r, "Kitchen"); ok {
		d.render(w, r, http.StatusOK, "kitchen", p)
	}
}

func (d *Dashboard) callPage(w http.ResponseWriter, r *http.Request) {
	p, ok := d.branchPage(w, r, "Call")
	if !ok {
		return
	}
	if p.Branch.MenuVersion != "" {
		m, err := d.store.Menu(r.Context(), p.Branch.MenuVersion)
		if err != nil {
			d.fail(w, r, err)
			return
		}
		p.Menu = glanceAt(m, p.Branch.SoldOut)
	}
	d.render(w, r, http.StatusOK, "call", p)
}

const maxGlance = 300

// glance is enough of a menu for a newcomer to order from.
type glance struct {
	Sections []section
	// Example names an item that can be ordered, and More counts those left out.
	Example string
	More    int
}

type section struct {
	Name   string
	Dishes []dish
}

type dish struct {
	Name, Price string
	SoldOut     bool
}

func glanceAt(m *menu.Menu, soldOut []string) glance {
	shown := m.Items[:min(len(m.Items), maxGlance)]
	g := glance{More: len(m.Items) - len(shown)}
	for _, item := range shown {
		at := slices.IndexFunc(g.Sections, func(s section) bool { return s.Name == item.Category })
		if at < 0 {
			at, g.Sections = len(g.Sections), append(g.Sections, section{Name: item.Category})
		}
		d := dish{item.Name, money(m.Currency, item.Price), slices.Contains(soldOut, item.SKU)}
		g.Sections[at].Dishes = append(g.Sections[at].Dishes, d)
		if !d.SoldOut {
			g.Example = cmp.Or(g.Example, item.Name)
		}
	}
	return g
}
