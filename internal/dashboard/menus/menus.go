// Package menus is the screens Menu and Not understood, and their API.
package menus

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/dialog"
	"voiced/internal/menuedit"
	"voiced/internal/store"
	"voiced/stt"
)

//go:embed static templates
var files embed.FS

// Trial is what trying an order needs.
type Trial struct {
	// Agent returns what calls use for a version of a menu. If it is nil, each request builds its own.
	Agent      func(ctx context.Context, version string) (*dialog.Agent, error)
	Recognizer stt.Recognizer
}

type area struct {
	*web.Area
	trial Trial
}

// Mount adds the area.
func Mount(site *web.Site, trial Trial) {
	a := area{site.Area("menu", files), trial}
	a.mountEntries()
	a.mountVersions()
	a.mountImport()
	a.mountTrial()
	a.mountMisses()
	a.mountPages()
}

// slow allows for reading and checking the largest menu several times.
const slow = 15 * time.Second

func reads(path, id, summary string) web.Route {
	return web.Route{Method: http.MethodGet, Path: web.Branch + path, Role: auth.Manager, ID: id, Summary: summary, Timeout: slow}
}

func edits(method, path, id, summary string) web.Route {
	return web.Route{
		Method: method, Path: web.Branch + path, Role: auth.Manager, ID: id, Summary: summary, MaxBody: 256 << 10, Timeout: slow, Logged: true,
		Faults: map[int]string{409: "Someone else has changed this since base.", 422: "The menu would be faulty. The detail has a line for each fault."},
	}
}

// Based is embedded in the input of an edit.
type Based struct {
	Base string `json:"base" jsonschema:"maxLength=64" jsonschema_description:"The menu's version as last read."`
}

type apiSaved struct {
	Version string `json:"version" jsonschema_description:"The menu's version now."`
	ID      string `json:"id,omitempty" jsonschema_description:"The SKU or id of what was added."`
}

var (
	errNoMenu  = web.Fail(http.StatusNotFound, "this branch has no menu yet")
	errNoEntry = web.Fail(http.StatusNotFound, "the menu has no such entry")
	errChanged = web.Fail(http.StatusConflict, "someone else has changed this since you opened it, so nothing was saved: reload to see what they did")
)

// open returns a version that the branch has had.
func (a area) open(r *web.Request, version string) (*menuedit.File, error) {
	if r.Branch.MenuVersion == "" {
		return nil, errNoMenu
	}
	m, err := a.Store.BranchMenu(r.Context(), r.Branch.ID, version)
	if err != nil {
		return nil, err
	}
	return menuedit.Open(m)
}

// edit is a change to one entry. It goes onto the menu as it is now, so edits of different entries never clash.
type edit struct {
	// action and subject are for the audit trail.
	action, subject string
	// seen picks what the editor saw in the version base, which must not have changed. It is nil for an addition.
	base string
	seen func(*menuedit.File) any
	// apply returns the entry's place, as menu.Parse would name it without its labels.
	apply func(*menuedit.File) (place string, err error)
}

// maxTries bounds the race with other editors.
const maxTries = 8

func (a area) save(r *web.Request, e edit) (apiSaved, error) {
	var seen any
	if e.seen != nil {
		f, err := a.open(r, e.base)
		if errors.Is(err, store.ErrNoMenu) {
			return apiSaved{}, web.Fail(http.StatusConflict, "base is not a version of this branch's menu")
		} else if err != nil {
			return apiSaved{}, err
		}
		seen = e.seen(f)
	}
	for range maxTries {
		now, err := a.Store.Snapshot(r.Context(), r.Branch.ID)
		if err != nil {
			return apiSaved{}, err
		}
		f, err := a.open(r, now.MenuVersion)
		if err != nil {
			return apiSaved{}, err
		}
		if e.seen != nil && !reflect.DeepEqual(seen, e.seen(f)) {
			return apiSaved{}, errChanged
		}
		place, err := e.apply(f)
		if err != nil {
			return apiSaved{}, err
		}
		m, err := f.Build()
		if err != nil {
			return apiSaved{}, web.Fail(http.StatusUnprocessableEntity, "%s", explain(err, place))
		}
		err = a.Store.ReplaceMenu(r.Context(), now.MenuVersion, m, action(r, e.action, e.subject))
		if !errors.Is(err, store.ErrMenuChanged) {
			return apiSaved{Version: m.Version()}, err
		}
	}
	return apiSaved{}, web.Fail(http.StatusConflict, "too many people are changing the menu at once: try again")
}

func action(r *web.Request, name, subject string) store.Action {
	return store.Action{Branch: r.Branch.ID, Actor: r.Who.Actor, Action: name, Subject: subject}
}

var (
	label     = regexp.MustCompile(` \(("(?:[^"\\]|\\.)*")\)`)
	faultLine = regexp.MustCompile(`^((?:[\w.\[\]]|` + label.String() + `)+): (.*)$`)
	lastField = regexp.MustCompile(`\.?(\w+)(\[\d+\])?$`)
)

// explain words menu.Parse's faults for the editor of one place. A fault in one of its
// fields starts with that field's name, and one elsewhere with the entry that has it.
func explain(faults error, place string) string {
	lines := strings.Split(faults.Error(), "\n")
	for i, line := range lines {
		parts := faultLine.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		where, cause := label.ReplaceAllString(parts[1], ""), parts[3]
		field := lastField.FindStringSubmatch(where)
		labels := label.FindAllStringSubmatch(parts[1], -1)
		switch {
		case where == place:
			lines[i] = cause
		case field != nil && strings.TrimSuffix(where, field[0]) == place:
			lines[i] = field[1] + ": " + cause
		case len(labels) > 0:
			name, _ := strconv.Unquote(labels[len(labels)-1][1]) // It matched as a quoted string.
			lines[i] = fmt.Sprintf("this would break %s: %s", name, cause)
		}
	}
	return strings.Join(lines, "\n")
}
