package settings

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/rulebook"
	"voiced/internal/store"
	"voiced/menu"
)

type apiSettings struct {
	ID              string   `json:"id"`
	Version         int      `json:"version" jsonschema_description:"Rises with every change."`
	Name            string   `json:"name"`
	TimeZone        string   `json:"time_zone"`
	Address         string   `json:"address"`
	Numbers         []string `json:"numbers" jsonschema_description:"Those that reach the branch."`
	StaffNumber     string   `json:"staff_number"`
	SharedNumbers   []string `json:"shared_numbers"`
	Hours           string   `json:"hours"`
	WaitMinutes     int      `json:"wait_minutes"`
	Patience        float64  `json:"patience"`
	Specials        []string `json:"specials"`
	Promotions      []string `json:"promotions"`
	Currency        string   `json:"currency"`
	ApprovalOver    string   `json:"approval_over" jsonschema_description:"Empty if no order waits for approval."`
	ApprovalMinutes int      `json:"approval_minutes"`
	Approvers       []string `json:"approvers" jsonschema_description:"With none, any manager or owner may approve."`
	Record          bool     `json:"record"`
	TranscriptDays  int      `json:"transcript_days"`
}

// Since is embedded in each change of settings.
type Since struct {
	Version int `json:"version" jsonschema:"minimum=1,maximum=2147483647" jsonschema_description:"The settings' version as last read."`
}

type apiDetails struct {
	Since
	Name          *string   `json:"name,omitempty" jsonschema:"minLength=1,maxLength=100" jsonschema_description:"The name in the greeting."`
	TimeZone      *string   `json:"time_zone,omitempty" jsonschema:"maxLength=64,example=America/Chicago"`
	Address       *string   `json:"address,omitempty" jsonschema:"maxLength=300"`
	StaffNumber   *string   `json:"staff_number,omitempty" jsonschema:"maxLength=30" jsonschema_description:"Where callers are put through to a person."`
	SharedNumbers *[]string `json:"shared_numbers,omitempty" jsonschema:"maxItems=200,maxLength=30" jsonschema_description:"Callers' numbers that many people use."`
	Hours         *string   `json:"hours,omitempty" jsonschema:"maxLength=1000" jsonschema_description:"Such as \"mon-fri 11:00-14:00 17:00-22:00; sat 12:00-01:00\", or always."`
	WaitMinutes   *int      `json:"wait_minutes,omitempty" jsonschema:"minimum=1,maximum=240"`
	Patience      *float64  `json:"patience,omitempty" jsonschema:"minimum=0.5,maximum=4" jsonschema_description:"Scales the silence that ends a caller's turn."`
	Specials      *[]string `json:"specials,omitempty" jsonschema:"maxItems=10,minLength=1,maxLength=300"`
	Promotions    *[]string `json:"promotions,omitempty" jsonschema:"maxItems=10,minLength=1,maxLength=300"`
}

type apiPolicy struct {
	Since
	ApprovalOver    *string   `json:"approval_over,omitempty" jsonschema:"maxLength=20" jsonschema_description:"The total above which an order waits, or empty for none."`
	ApprovalMinutes *int      `json:"approval_minutes,omitempty" jsonschema:"minimum=1,maximum=240"`
	Approvers       *[]string `json:"approvers,omitempty" jsonschema:"maxItems=100,maxLength=63" jsonschema_description:"People's ids."`
	Record          *bool     `json:"record,omitempty" jsonschema_description:"Keep calls' audio. The greeting then says so."`
	TranscriptDays  *int      `json:"transcript_days,omitempty" jsonschema:"minimum=1,maximum=3650"`
}

type apiNumbers struct {
	Since
	Numbers []string `json:"numbers" jsonschema:"maxItems=50,maxLength=30"`
}

func (a area) mountBranch() {
	change := func(method, path string, role auth.Role, id, summary string) web.Route {
		return web.Route{
			Method: method, Path: web.Branch + path, Role: role, ID: id, Summary: summary, Logged: true, MaxBody: 32 << 10,
			Description: "It changes the fields that are given and differ from that version, and keeps others' changes to the rest.",
			Faults:      map[int]string{409: "Someone has changed the same field since that version."},
		}
	}
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: web.Branch + "/settings", Role: auth.Manager, ID: "showSettings", Summary: "A branch's settings"}, a.showSettings)
	web.API(a.Area, change(http.MethodPatch, "/settings", auth.Manager, "changeSettings", "Change a branch's details and hours"), a.changeDetails)
	web.API(a.Area, change(http.MethodPatch, "/settings/policy", auth.Owner, "changePolicy", "Change the rules of approval and privacy"), a.changePolicy)
	// The carrier's account is the operator's, so only they know whose a number is.
	web.API(a.Area, change(http.MethodPut, "/settings/numbers", auth.Operator, "setNumbers", "Set the numbers that reach a branch"), a.setNumbers)
}

// locale is how the branch's menu writes money and numbers.
type locale struct{ rulebook.Locale }

func (a area) localeOf(r *web.Request) (l locale, err error) {
	var m *menu.Menu
	if r.Branch.MenuVersion != "" {
		m, err = a.Store.Menu(r.Context(), r.Branch.MenuVersion)
	}
	return locale{rulebook.LocaleOf(m, r.Branch.Local(time.Now()))}, err
}

func (l locale) settingsOf(b branch.Branch, version int) apiSettings {
	s := apiSettings{
		ID: b.ID, Version: version, Name: b.Name, TimeZone: cmp.Or(b.TimeZone, "UTC"), Address: b.Address,
		Numbers: web.List(b.Numbers), StaffNumber: b.StaffNumber, SharedNumbers: web.List(b.SharedNumbers), Hours: b.Hours.String(),
		WaitMinutes: int(b.Wait().Minutes()), Patience: cmp.Or(b.Patience, 1), Specials: web.List(b.Specials), Promotions: web.List(b.Promotions),
		Currency: string(l.Currency), ApprovalMinutes: int(b.Approval.Within().Minutes()), Approvers: web.List(b.Approval.Managers),
		Record: b.Record, TranscriptDays: int(b.Retention().Hours() / 24),
	}
	if b.Approval.Over > 0 {
		s.ApprovalOver = l.Currency.Format(b.Approval.Over)
	}
	return s
}

func (a area) showSettings(r *web.Request, _ web.None) (apiSettings, error) {
	l, err := a.localeOf(r)
	return l.settingsOf(r.Branch.Branch, r.Branch.PolicyVersion), err
}

// change lets edit set fields on the settings as they were at a version, and merges what it changed into those of now.
func (a area) change(r *web.Request, since Since, edit func(*editor)) (apiSettings, error) {
	l, err := a.localeOf(r)
	if err != nil {
		return apiSettings{}, err
	}
	err = a.Store.ChangeSettings(r.Context(), r.Branch.ID, r.Who.Actor, since.Version, func(now *branch.Branch, then branch.Branch) (string, error) {
		if then.ID == "" {
			return "", web.Fail(http.StatusConflict, "the settings have no such version: read them again")
		}
		e := &editor{locale: l, then: then, now: now}
		if edit(e); e.err != nil {
			return "", e.err
		}
		if err := now.Validate(); err != nil {
			return "", web.Fail(http.StatusBadRequest, "%s", err)
		}
		return strings.Join(e.changed, ", "), nil
	})
	if errors.Is(err, store.ErrNumberTaken) {
		err = web.Fail(http.StatusConflict, "%s", err)
	}
	if err == nil {
		r.Branch, err = a.Store.Snapshot(r.Context(), r.Branch.ID)
	}
	return l.settingsOf(r.Branch.Branch, r.Branch.PolicyVersion), err
}

func (a area) changeDetails(r *web.Request, in apiDetails) (apiSettings, error) {
	return a.change(r, in.Since, func(e *editor) {
		set(e, "name", in.Name, trimmed, func(b *branch.Branch) *string { return &b.Name })
		set(e, "time_zone", in.TimeZone, trimmed, func(b *branch.Branch) *string { return &b.TimeZone })
		set(e, "address", in.Address, trimmed, func(b *branch.Branch) *string { return &b.Address })
		set(e, "staff_number", in.StaffNumber, e.ReadStaffNumber, func(b *branch.Branch) *string { return &b.StaffNumber })
		set(e, "shared_numbers", in.SharedNumbers, e.ReadNumbers, func(b *branch.Branch) *[]string { return &b.SharedNumbers })
		set(e, "hours", in.Hours, hours, func(b *branch.Branch) *branch.Hours { return &b.Hours })
		set(e, "wait_minutes", in.WaitMinutes, asIs, func(b *branch.Branch) *int { return &b.WaitMinutes })
		set(e, "patience", in.Patience, asIs, func(b *branch.Branch) *float64 { return &b.Patience })
		set(e, "specials", in.Specials, asIs, func(b *branch.Branch) *[]string { return &b.Specials })
		set(e, "promotions", in.Promotions, asIs, func(b *branch.Branch) *[]string { return &b.Promotions })
	})
}

func (a area) changePolicy(r *web.Request, in apiPolicy) (apiSettings, error) {
	return a.change(r, in.Since, func(e *editor) {
		set(e, "approval_over", in.ApprovalOver, e.ReadMoney, func(b *branch.Branch) *menu.Money { return &b.Approval.Over })
		set(e, "approval_minutes", in.ApprovalMinutes, asIs, func(b *branch.Branch) *int { return &b.Approval.Minutes })
		set(e, "approvers", in.Approvers, asIs, func(b *branch.Branch) *[]string { return &b.Approval.Managers })
		set(e, "record", in.Record, asIs, func(b *branch.Branch) *bool { return &b.Record })
		set(e, "transcript_days", in.TranscriptDays, asIs, func(b *branch.Branch) *int { return &b.TranscriptDays })
	})
}

func (a area) setNumbers(r *web.Request, in apiNumbers) (apiSettings, error) {
	return a.change(r, in.Since, func(e *editor) {
		set(e, "numbers", &in.Numbers, e.ReadNumbers, func(b *branch.Branch) *[]string { return &b.Numbers })
	})
}
