// Package callpage is the page from which staff call their own branch, and the line that it uses.
package callpage

import (
	"cmp"
	"embed"
	"net/http"
	"slices"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/web"
	"voiced/menu"
)

//go:embed static templates
var files embed.FS

type page struct {
	Board board.Board
	Menu  glance
}

// Mount adds the area. It shows the board's tickets, so needs that area too.
func Mount(site *web.Site, line http.Handler) {
	a := site.Area("call", files, board.Files)
	socket := web.Route{Method: http.MethodGet, Path: "/call/socket", Role: auth.Manager, Stream: true, Socket: true}
	a.Handle(socket, func(w http.ResponseWriter, r *web.Request) error {
		line.ServeHTTP(w, r.Request)
		return nil
	})
	a.Page(web.Page{
		Path: "/", Title: "Call", Role: auth.Manager, Template: "call", Class: "stage",
		Assets: []string{"board/tickets.css", "call/call.css", "board/board.js", "call/call.js"},
	}, func(r *web.Request) (any, error) {
		tickets, err := board.Read(r.Context(), a.Store, r.Branch.ID)
		if err != nil || r.Branch.MenuVersion == "" {
			return page{Board: tickets}, err
		}
		m, err := a.Store.Menu(r.Context(), r.Branch.MenuVersion)
		if err != nil {
			return nil, err
		}
		return page{tickets, glanceAt(m, r.Branch.SoldOut)}, nil
	})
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
		d := dish{item.Name, web.Money(m.Currency, item.Price), slices.Contains(soldOut, item.SKU)}
		g.Sections[at].Dishes = append(g.Sections[at].Dishes, d)
		if !d.SoldOut {
			g.Example = cmp.Or(g.Example, item.Name)
		}
	}
	return g
}
