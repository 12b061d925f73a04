package menus

import (
	"embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"voiced/internal/dashboard/web"
	"voiced/internal/menuedit"
	"voiced/internal/square"
	"voiced/internal/squaremenu"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/menu/importer"
)

// ImportFiles has the template "menu-import", which other areas may borrow with the asset menu/menu.css.
//
//go:embed templates/import.html
var ImportFiles embed.FS

func (a area) mountImport() {
	upload := edits(http.MethodPost, "/menu/import", "importMenu", "Make the menu from a file in JSON, CSV, TSV or XLSX, or preview that")
	upload.Consumes, upload.Produces, upload.MaxBody = "application/octet-stream", "application/json", menu.MaxFileSize
	web.Raw(a.Area, upload, a.importFile)
	sync := edits(http.MethodPost, "/menu/square-sync", "syncMenu", "Make the menu from the branch's Square account, or preview that")
	sync.Faults[502] = "Square refused, or did not answer."
	web.API(a.Area, sync, a.syncSquare)
}

type apiSync struct {
	Based
	Preview bool `json:"preview,omitempty" jsonschema_description:"Save nothing."`
	Replace bool `json:"replace,omitempty" jsonschema_description:"Keep none of the menu's aliases, allergens and facts."`
}

type apiImport struct {
	apiSync
	Currency    string `json:"currency,omitempty" jsonschema:"maxLength=10"`
	Country     string `json:"country,omitempty" jsonschema:"maxLength=10"`
	Decimal     string `json:"decimal,omitempty" jsonschema:"enum=point,enum=comma"`
	Sheet       string `json:"sheet,omitempty" jsonschema:"maxLength=200"`
	NameColumn  string `json:"name_column,omitempty" jsonschema:"maxLength=200"`
	PriceColumn string `json:"price_column,omitempty" jsonschema:"maxLength=200"`
	SkipBadRows bool   `json:"skip_bad_rows,omitempty"`
}

type apiImported struct {
	Version  string            `json:"version" jsonschema_description:"That of the menu that was made, or would be."`
	Items    int               `json:"items"`
	Currency menu.Currency     `json:"currency"`
	Warnings []string          `json:"warnings"`
	Counts   map[string]int    `json:"counts" jsonschema_description:"How many entries are added, changed and removed."`
	Changes  []menuedit.Change `json:"changes" jsonschema_description:"The first 200 of each."`
}

// asFields turns the flags that the importer's messages name into the page's labels.
var asFields = strings.NewReplacer("--currency", "“Currency”", "--decimal", "“Decimal mark”", "--sheet", "“Sheet”",
	"--name-column", "“Column of names”", "--price-column", "“Column of prices”", "--skip-bad-rows", "“Leave out bad rows”")

func (a area) importFile(w http.ResponseWriter, r *web.Request, in apiImport) error {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	if in.Base != r.Branch.MenuVersion {
		return errChanged
	}
	var old *menu.Menu
	if in.Base != "" {
		if old, err = a.Store.Menu(r.Context(), in.Base); err != nil {
			return err
		}
	}
	o := importer.Options{
		Currency: strings.TrimSpace(in.Currency), Country: strings.ToUpper(strings.TrimSpace(in.Country)), Decimal: in.Decimal,
		Sheet: in.Sheet, NameColumn: in.NameColumn, PriceColumn: in.PriceColumn, SkipBadRows: in.SkipBadRows,
	}
	if !in.Replace {
		o.Previous = old
	}
	result, err := importer.Import(data, o)
	if err != nil {
		return web.Fail(http.StatusUnprocessableEntity, "%s", asFields.Replace(err.Error()))
	}
	answer, err := imported(old, result)
	if err == nil && !in.Preview {
		_, err = a.replace(r, in.Based, result.Menu, action(r, "import_menu", result.Menu.Version()))
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(answer)
}

func (a area) syncSquare(r *web.Request, in apiSync) (apiImported, error) {
	if in.Base != r.Branch.MenuVersion {
		return apiImported{}, errChanged
	}
	service := squaremenu.Service{Accounts: squarepos.Accounts{Store: a.Store, Courier: a.Courier}}
	result, err := service.Sync(r.Context(), r.Branch.ID, squaremenu.Options{Preview: in.Preview, Replace: in.Replace, Actor: r.Who.Actor})
	_, refused := errors.AsType[*square.Error](err)
	switch {
	case err == nil:
		return imported(result.Old, result.Result)
	case errors.Is(err, squarepos.ErrNoAccount):
		err = web.Fail(http.StatusConflict, "this branch has no Square account yet: an owner can connect one under Settings, Receivers")
	case errors.Is(err, store.ErrMenuChanged):
		err = errChanged
	case refused:
		err = web.Fail(http.StatusBadGateway, "%s", err)
	}
	return apiImported{}, err
}

// imported says how a result differs from old, which is nil for a branch's first menu.
func imported(old *menu.Menu, result importer.Result) (apiImported, error) {
	m := result.Menu
	answer := apiImported{m.Version(), len(m.Items), m.Currency, []string{}, map[string]int{}, []menuedit.Change{}}
	for _, warning := range result.Warnings {
		answer.Warnings = append(answer.Warnings, asFields.Replace(warning))
	}
	changes, err := menuedit.Between(old, m)
	for _, change := range changes {
		if answer.Counts[change.Verb]++; answer.Counts[change.Verb] <= changesShown {
			answer.Changes = append(answer.Changes, change)
		}
	}
	return answer, err
}
