package menus

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/dashboard/web"
	"voiced/internal/menuedit"
	"voiced/order"
)

func (a area) mountMisses() {
	web.API(a.Area, reads("/not-understood", "listNotUnderstood", "What callers asked for and did not get, the 200 most frequent first"), a.listMisses)
	resolve := edits(http.MethodPost, "/not-understood/resolve", "resolveNotUnderstood", "Take words off the list, and make them an alias if an entry is given")
	resolve.Logged = false
	web.API(a.Area, resolve, a.resolve)
}

type apiMiss struct {
	Words     string        `json:"words"`
	Calls     int           `json:"calls"`
	OffMenu   bool          `json:"off_menu" jsonschema_description:"The caller was told that the menu lacks it. Otherwise they were asked to say it again."`
	LastAt    time.Time     `json:"last_at"`
	LastCall  string        `json:"last_call_id"`
	Suggested *apiMenuEntry `json:"suggested,omitempty" jsonschema_description:"The item that the agent offered instead, or else the nearest entry."`
}

type apiMenuEntry struct {
	Entry string `json:"entry"`
	Name  string `json:"name"`
}

type apiMisses struct {
	Misses []apiMiss `json:"not_understood"`
}

type apiResolution struct {
	Words string `json:"words" jsonschema:"minLength=1,maxLength=200"`
	Entry string `json:"entry,omitempty" jsonschema:"maxLength=401" jsonschema_description:"A SKU, or an option as group id/option id."`
	Alias string `json:"alias,omitempty" jsonschema:"maxLength=200" jsonschema_description:"The words, if absent."`
}

func (a area) listMisses(r *web.Request, _ web.None) (apiMisses, error) {
	list := apiMisses{[]apiMiss{}}
	misses, err := a.Store.Misses(r.Context(), r.Branch.ID)
	if err != nil || len(misses) == 0 {
		return list, err
	}
	agent, err := a.agent(r)
	if err != nil {
		return list, err
	}
	for _, miss := range misses {
		shown := apiMiss{miss.Words, miss.Calls, miss.Reason == order.RefusedOffMenu, miss.LastAt.UTC(), miss.CallID, nil}
		if item := agent.Menu().Item(miss.Offered); item != nil {
			shown.Suggested = &apiMenuEntry{item.SKU, item.Name}
		} else if near := agent.Index().Search(miss.Words); len(near) > 0 && near[0].Item != nil {
			shown.Suggested = &apiMenuEntry{near[0].Item.SKU, near[0].Item.Name}
		} else if len(near) > 0 {
			shown.Suggested = &apiMenuEntry{near[0].Option.Group.ID + "/" + near[0].Option.ID, near[0].Option.Name}
		}
		list.Misses = append(list.Misses, shown)
	}
	return list, nil
}

func (a area) resolve(r *web.Request, in apiResolution) (web.None, error) {
	if in.Alias == "" {
		in.Alias = in.Words
	}
	if r.Subject = in.Entry; in.Entry != "" {
		_, err := a.save(r, edit{action: "add_alias", subject: in.Entry, apply: func(f *menuedit.File) (string, error) {
			aliases := f.Aliases(in.Entry)
			if aliases == nil {
				return "", errNoEntry
			}
			if !slices.ContainsFunc(*aliases, func(known string) bool { return strings.EqualFold(known, in.Alias) }) {
				*aliases = append(*aliases, in.Alias)
			}
			return "", nil
		}})
		if err != nil {
			return web.None{}, err
		}
	}
	return web.None{}, a.Store.ClearMisses(r.Context(), r.Branch.ID, in.Words)
}
