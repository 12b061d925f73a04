package menus

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"time"

	"voiced/internal/dashboard/web"
	"voiced/internal/menuedit"
	"voiced/internal/store"
	"voiced/menu"
)

func (a area) mountVersions() {
	web.API(a.Area, reads("/menu", "getMenu", "The menu, and its version"), a.getMenu)
	download := reads("/menu/file", "downloadMenu", "The menu as a file")
	download.Produces = "application/json"
	web.Raw(a.Area, download, a.download)
	upload := edits(http.MethodPut, "/menu/file", "replaceMenu", "Replace the whole menu with a file; base is empty for a branch's first")
	upload.Consumes, upload.Produces, upload.MaxBody = "application/json", "application/json", menu.MaxFileSize
	web.Raw(a.Area, upload, a.upload)
	web.API(a.Area, reads("/menu/versions", "listMenuVersions", "Each time that the menu changed, newest first"), a.listVersions)
	web.API(a.Area, reads("/menu/versions/{number}", "getMenuVersion", "What a version changed, and what going back to it would"), a.getVersion)
	web.API(a.Area, edits(http.MethodPost, "/menu/versions/{number}/restore", "restoreMenu", "Go back to a version, which is saved as a new one"), a.restore)
}

type apiMenu struct {
	Version string         `json:"version"`
	Menu    *menuedit.File `json:"menu"`
}

func (a area) getMenu(r *web.Request, _ web.None) (apiMenu, error) {
	f, err := a.open(r, r.Branch.MenuVersion)
	return apiMenu{r.Branch.MenuVersion, f}, err
}

func (a area) download(w http.ResponseWriter, r *web.Request, _ web.None) error {
	f, err := a.open(r, r.Branch.MenuVersion)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="menu-`+r.Branch.ID+`.json"`)
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f) // It fails only if the client has gone.
	return nil
}

func (a area) upload(w http.ResponseWriter, r *web.Request, in Based) error {
	text, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	m, err := menu.Parse(text)
	if err != nil {
		return web.Fail(http.StatusUnprocessableEntity, "%s", err)
	}
	saved, err := a.replace(r, in, m, action(r, "replace_menu", m.Version()))
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(saved)
}

func (a area) replace(r *web.Request, in Based, m *menu.Menu, logged store.Action) (apiSaved, error) {
	err := a.Store.ReplaceMenu(r.Context(), in.Base, m, logged)
	if errors.Is(err, store.ErrMenuChanged) {
		err = errChanged
	}
	return apiSaved{Version: m.Version()}, err
}

type apiMenuVersion struct {
	Number  int       `json:"number" jsonschema_description:"Counts the branch's from 1."`
	Version string    `json:"version" jsonschema_description:"Names the content, so going back repeats one."`
	SavedAt time.Time `json:"saved_at"`
	SavedBy string    `json:"saved_by" jsonschema_description:"Empty if a command loaded it."`

	previous string
}

type apiMenuVersions struct {
	Versions []apiMenuVersion `json:"versions"`
	web.Paged
	cursor string
}

type apiMenuDiff struct {
	apiMenuVersion
	Changes   []menuedit.Change `json:"changes" jsonschema_description:"From the version before."`
	Restoring []menuedit.Change `json:"restoring" jsonschema_description:"From the menu as it is now."`
}

func (a area) versions(r *web.Request, from, limit int) ([]apiMenuVersion, error) {
	saves, err := a.Store.MenuSaves(r.Context(), r.Branch.ID, from, limit)
	if err != nil {
		return nil, err
	}
	var actors []string
	for _, s := range saves {
		actors = append(actors, s.Actor)
	}
	names, err := a.Store.ActorNames(r.Context(), actors)
	versions := []apiMenuVersion{}
	for _, s := range saves {
		versions = append(versions, apiMenuVersion{s.Number, s.Version, s.At.UTC(), names[s.Actor], s.Previous})
	}
	return versions, err
}

func (a area) listVersions(r *web.Request, in web.Paging) (page apiMenuVersions, err error) {
	from := math.MaxInt
	if in.Cursor != "" {
		if from, err = strconv.Atoi(in.Cursor); err != nil || from < 1 {
			return page, store.ErrBadCursor
		}
	}
	page.Versions, err = a.versions(r, from, in.Size())
	if n := len(page.Versions); n > 0 && page.Versions[n-1].Number > 1 {
		page.cursor = strconv.Itoa(page.Versions[n-1].Number - 1)
	}
	page.Paged = r.Next(page.cursor)
	return page, err
}

// numbered returns the version that the path names.
func (a area) numbered(r *web.Request) (apiMenuVersion, error) {
	number, _ := strconv.Atoi(r.Param("number")) // What is not a number matches none.
	found, err := a.versions(r, number, 1)
	if err != nil {
		return apiMenuVersion{}, err
	}
	if len(found) == 0 || found[0].Number != number {
		return apiMenuVersion{}, store.ErrNoMenu
	}
	return found[0], nil
}

func (a area) getVersion(r *web.Request, _ web.None) (d apiMenuDiff, err error) {
	if d.apiMenuVersion, err = a.numbered(r); err != nil {
		return d, err
	}
	opened := map[string]*menuedit.File{"": {}}
	for _, version := range []string{d.previous, d.Version, r.Branch.MenuVersion} {
		if opened[version] == nil {
			if opened[version], err = a.open(r, version); err != nil {
				return d, err
			}
		}
	}
	d.Changes, d.Restoring = menuedit.Diff(opened[d.previous], opened[d.Version]), menuedit.Diff(opened[r.Branch.MenuVersion], opened[d.Version])
	return d, nil
}

func (a area) restore(r *web.Request, in Based) (apiSaved, error) {
	v, err := a.numbered(r)
	if err != nil {
		return apiSaved{}, err
	}
	m, err := a.Store.Menu(r.Context(), v.Version)
	if err != nil {
		return apiSaved{}, err
	}
	return a.replace(r, in, m, action(r, "restore_menu", strconv.Itoa(v.Number)))
}
