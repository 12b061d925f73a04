// Package phoneline is what managers see of a branch's phone: its blocked
// numbers, the trial of its staff number, and the texts that it has sent.
package phoneline

import (
	"embed"
	"errors"
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// Files has the template "staff-trial", which other areas may borrow with the asset phoneline/trial.js.
//
//go:embed static templates
var Files embed.FS

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("phoneline", Files)}
	a.mountBlocked()
	a.mountTrial()
	web.Enum(a.Area, store.SMSQueued, store.SMSSending, store.SMSSent, store.SMSDelivered, store.SMSFailed, store.SMSUnknown, store.SMSDropped)
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/texts", Role: auth.Manager, ID: "listTexts", Summary: "A branch's last 50 text messages",
	}, a.listTexts)
	a.Page(web.Page{
		Path: "/phone", Title: "Phone and texts", Role: auth.Manager, Template: "phone-page", Class: "narrow", Assets: []string{"phoneline/trial.js"},
	}, a.page)
}

type page struct {
	apiBlockedNumbers
	apiTexts
	Trial apiTrial
}

func (a area) page(r *web.Request) (_ any, err error) {
	var p page
	if p.apiBlockedNumbers, err = a.listBlocked(r, web.None{}); err != nil {
		return nil, err
	}
	if p.apiTexts, err = a.listTexts(r, web.None{}); err != nil {
		return nil, err
	}
	trial, err := a.Store.LatestTrial(r.Context(), r.Branch.ID)
	if errors.Is(err, store.ErrNoTrial) {
		return p, nil
	}
	p.Trial = trialOf(trial)
	return p, err
}

const textsShown = 50

type apiTexts struct {
	Texts []apiText `json:"texts" jsonschema_description:"Newest first."`
}

type apiText struct {
	At      time.Time      `json:"at"`
	OrderID string         `json:"order_id,omitempty"`
	To      string         `json:"to" jsonschema_description:"Empty once it has been erased, as is the body."`
	Body    string         `json:"body"`
	State   store.SMSState `json:"state"`
	Detail  string         `json:"detail,omitempty" jsonschema_description:"Why it did not arrive."`
}

func (a area) listTexts(r *web.Request, _ web.None) (apiTexts, error) {
	latest, err := a.Store.LatestSMS(r.Context(), r.Branch.ID, textsShown)
	all := apiTexts{[]apiText{}}
	for _, m := range latest {
		all.Texts = append(all.Texts, apiText{m.QueuedAt.UTC(), m.OrderID, m.To, m.Body, m.State, m.Detail})
	}
	return all, err
}
