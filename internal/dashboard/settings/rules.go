package settings

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/rulebook"
)

type apiRules struct {
	Version int                        `json:"version" jsonschema_description:"The settings' version."`
	Forms   map[string]rulebook.Values `json:"forms" jsonschema_description:"Each form's fields, by its id."`
	Lists   map[string][]apiRule       `json:"lists" jsonschema_description:"Each list's entries, by its id."`
}

type apiRule struct {
	Key     string          `json:"key" jsonschema_description:"It changes when the entry does."`
	Title   string          `json:"title"`
	Summary string          `json:"summary"`
	Values  rulebook.Values `json:"values"`
}

type apiRuleChange struct {
	Since
	Key    string         `json:"key,omitempty" jsonschema:"maxLength=32" jsonschema_description:"The entry of a list to change. With none, one is added."`
	Values map[string]any `json:"values" jsonschema_description:"By field: text as a person writes it, true or false, or a list of texts. A field that is left out stays as it is."`
}

func (a area) mountRules() {
	faults := map[int]string{404: "There is no such form or list.", 409: "Someone has changed the same field or entry since it was read."}
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/rules", Role: auth.Manager, ID: "showRules", Summary: "A branch's rules, as their forms show them",
	}, a.showRules)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/rules/{form}", Role: auth.Manager, ID: "changeRule", Summary: "Save a form, or add or change an entry of a list",
		Description: "Taxes, fees and payment take an owner. A fault in one field starts with the field's name and a colon.",
		Logged:      true, MaxBody: 64 << 10, Faults: faults,
	}, a.changeRule)
	web.API(a.Area, web.Route{
		Method: http.MethodDelete, Path: web.Branch + "/rules/{form}/{key}", Role: auth.Manager, ID: "removeRule", Summary: "Remove an entry of a list",
		Logged: true, Faults: faults,
	}, a.removeRule)
}

func (a area) showRules(r *web.Request, _ web.None) (apiRules, error) {
	l, err := a.localeOf(r)
	rules := apiRules{r.Branch.PolicyVersion, map[string]rulebook.Values{}, map[string][]apiRule{}}
	for _, form := range rulebook.Forms {
		rules.Forms[form.ID] = form.Values(l.Locale, r.Branch.Branch)
	}
	for _, list := range rulebook.Lists {
		rules.Lists[list.ID] = []apiRule{}
		for _, e := range list.Entries(l.Locale, r.Branch.Branch) {
			for name, texts := range e.Values {
				e.Values[name] = web.List(texts)
			}
			rules.Lists[list.ID] = append(rules.Lists[list.ID], apiRule(e))
		}
	}
	return rules, err
}

var errNoForm = web.Fail(http.StatusNotFound, "there is no such form or list")

func (a area) changeRule(r *web.Request, in apiRuleChange) (apiRules, error) {
	given, err := textsOf(in.Values)
	if err != nil {
		return apiRules{}, err
	}
	if list := rulebook.ListNamed(r.Param("form")); list != nil {
		return a.editRules(r, list.About, in.Version, func(l rulebook.Locale, now *branch.Branch, _ branch.Branch) (string, error) {
			title, err := list.Put(l, now, in.Key, given)
			if in.Key == "" {
				return "added " + list.Noun + " " + title, err
			}
			return list.Noun + " " + title, err
		})
	}
	form := rulebook.FormNamed(r.Param("form"))
	if form == nil {
		return apiRules{}, errNoForm
	}
	return a.editRules(r, form.About, in.Version, func(l rulebook.Locale, now *branch.Branch, then branch.Branch) (string, error) {
		if then.ID == "" {
			return "", rulebook.ErrStale
		}
		changed, err := form.Save(l, now, then, given)
		return strings.Join(changed, ", "), err
	})
}

func (a area) removeRule(r *web.Request, _ web.None) (apiRules, error) {
	list := rulebook.ListNamed(r.Param("form"))
	if list == nil {
		return apiRules{}, errNoForm
	}
	return a.editRules(r, list.About, r.Branch.PolicyVersion, func(l rulebook.Locale, now *branch.Branch, _ branch.Branch) (string, error) {
		title, err := list.Remove(l, now, r.Param("key"))
		return "removed " + list.Noun + " " + title, err
	})
}

func mayEdit(r *web.Request, about rulebook.About) bool {
	return !about.OwnersOnly || r.Role.Includes(auth.Owner)
}

// editRules runs edit under the branch's lock. What it returns goes into the audit trail.
func (a area) editRules(r *web.Request, about rulebook.About, since int, edit func(l rulebook.Locale, now *branch.Branch, then branch.Branch) (string, error)) (apiRules, error) {
	if !mayEdit(r, about) {
		return apiRules{}, web.Fail(http.StatusForbidden, "only an owner can change this")
	}
	l, err := a.localeOf(r)
	if err != nil {
		return apiRules{}, err
	}
	err = a.Store.ChangeSettings(r.Context(), r.Branch.ID, r.Who.Actor, since, func(now *branch.Branch, then branch.Branch) (string, error) {
		detail, err := edit(l.Locale, now, then)
		if errors.Is(err, rulebook.ErrStale) {
			return "", web.Fail(http.StatusConflict, "%s", err)
		} else if err != nil {
			return "", web.Fail(http.StatusBadRequest, "%s", err)
		}
		return detail, nil
	})
	if err == nil {
		r.Branch, err = a.Store.Snapshot(r.Context(), r.Branch.ID)
	}
	if err != nil {
		return apiRules{}, err
	}
	return a.showRules(r, web.None{})
}

func textsOf(values map[string]any) (rulebook.Values, error) {
	given := rulebook.Values{}
	for name, value := range values {
		all, ok := value.([]any)
		if !ok {
			all = []any{value}
		}
		given[name] = nil
		for _, one := range all {
			switch one := one.(type) {
			case string:
				given[name] = append(given[name], one)
			case bool:
				given[name] = append(given[name], strconv.FormatBool(one))
			case float64:
				given[name] = append(given[name], strconv.FormatFloat(one, 'f', -1, 64))
			default:
				return nil, web.Fail(http.StatusBadRequest, "%.40s: give text, a number, true or false, or a list of them", name)
			}
		}
	}
	return given, nil
}
