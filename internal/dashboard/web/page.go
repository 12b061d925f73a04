package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
)

//go:embed static templates
var files embed.FS

// shell is cloned for each area, and never run itself.
var shell = template.Must(template.New("").Funcs(funcs).ParseFS(files, "templates/*.html"))

// Page is a screen. Its branch is ?branch=, or else the person's first.
type Page struct {
	Path, Title string
	Role        auth.Role
	// Template is what goes into <main>. It is given a View.
	Template string
	// Assets are style sheets and scripts, as "area/file".
	Assets []string
	// Class is main's. "narrow" and "wide" centre a column.
	Class string
	// Timeout is by default 5 s.
	Timeout time.Duration
}

// View is what a page's template is given.
type View struct {
	*Request
	Page Page
	// Data is what the page's own function returned.
	Data any

	Branches []branch.Branch
	Links    []Link
	// Alert is the live view that every page of a branch shows, if there is one.
	Alert   string
	Content template.HTML
}

// BranchName is what the page is headed with.
func (v View) BranchName() string { return cmp.Or(v.Branch.Name, v.Branch.ID, "voiced") }

// API is the start of the branch's API paths.
func (v View) API() string { return BranchPath(v.Branch.ID) }

// Can reports whether the viewer has a role, or a higher one.
func (v View) Can(least auth.Role) bool { return v.Role.Includes(least) }

// BranchPath is the start of a branch's API paths.
func BranchPath(id string) string { return strings.Replace(Branch, "{branch}", id, 1) }

// Link is an entry of the navigation. The pages that staff work from are Primary,
// and always in the bar. One that is Rare is always under More.
type Link struct {
	Path, Label            string
	Primary, Rare, Current bool
}

// navigation is in the order shown. A link appears if its page exists and the viewer may open it.
var navigation = []Link{
	{Path: "/kitchen", Label: "Kitchen", Primary: true},
	{Path: "/needs-you", Label: "Needs you", Primary: true},
	{Path: "/live-calls", Label: "Live calls", Primary: true},
	{Path: "/controls", Label: "Controls", Primary: true},
	{Path: "/calls", Label: "History"},
	{Path: "/menu", Label: "Menu"},
	{Path: "/not-understood", Label: "Not understood", Rare: true},
	{Path: "/phone", Label: "Phone and texts", Rare: true},
	{Path: "/setup", Label: "Guided set-up", Rare: true},
	{Path: "/reports", Label: "Reports"},
	{Path: "/settings", Label: "Settings"},
	{Path: "/", Label: "Test call"},
}

// Page adds a screen. load, which may be nil, gives its Data.
func (a *Area) Page(p Page, load func(r *Request) (any, error)) {
	a.Handle(Route{Method: http.MethodGet, Path: p.Path, Role: p.Role, Timeout: p.Timeout, Page: true}, func(w http.ResponseWriter, r *Request) (err error) {
		v := View{Request: r, Page: p, Links: a.links(r)}
		if load != nil {
			if v.Data, err = load(r); err != nil {
				return err
			}
		}
		if v.Branches, err = a.BranchesOf(r.Context(), r.Who); err != nil {
			return err
		}
		if a.alert != nil && r.Branch.ID != "" {
			v.Alert, v.Page.Assets = a.alert.view, slices.Concat(a.alert.assets, p.Assets)
		}
		return a.render(w, http.StatusOK, "page", v)
	})
}

func (s *Site) links(r *Request) (links []Link) {
	for _, link := range navigation {
		if slices.ContainsFunc(s.routes, func(route Route) bool { return route.Page && route.Path == link.Path && r.Role.Includes(route.Role) }) {
			link.Current = r.URL.Path == link.Path || strings.HasPrefix(r.URL.Path, link.Path+"/")
			links = append(links, link)
		}
	}
	return links
}

// SignIn is the data of the sheet "login".
type SignIn struct {
	Next, Email, Fault string
	// Operator opens the form for the operator's token.
	Operator bool
}

// Sheet answers with a page that has one thing to say, and no navigation.
func (a *Area) Sheet(w http.ResponseWriter, r *Request, status int, title, name string, data any) {
	if err := a.render(w, status, "sheet", View{Request: r, Page: Page{Title: title, Template: name}, Data: data}); err != nil {
		a.Log.ErrorContext(r.Context(), "page failed", "page", name, "error", err)
		http.Error(w, "this page could not be made, and the server's log says why", http.StatusInternalServerError)
	}
}

func (a *Area) render(w http.ResponseWriter, status int, outer string, v View) error {
	var content, whole bytes.Buffer
	if err := a.templates.ExecuteTemplate(&content, v.Page.Template, v); err != nil {
		return err
	}
	v.Content = template.HTML(content.String()) //nolint:gosec // A template has just escaped it.
	if err := a.templates.ExecuteTemplate(&whole, outer, v); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = whole.WriteTo(w) // It fails only if the client has gone.
	return nil
}

func (s *Site) serveStatic(w http.ResponseWriter, r *Request) error {
	missing := Fail(http.StatusNotFound, "there is no such file")
	a, name := s.areas[r.Param("area")], r.Param("name")
	if a == nil || a.files == nil {
		return missing
	}
	content, err := fs.ReadFile(a.files, "static/"+name)
	if err != nil {
		return missing
	}
	// A browser asks again each time, so a new release never runs an old script.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	http.ServeContent(w, r.Request, name, time.Time{}, bytes.NewReader(content))
	return nil
}
