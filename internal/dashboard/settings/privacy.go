package settings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

type apiCaller struct {
	Phone  string `json:"phone,omitempty" jsonschema:"maxLength=30" jsonschema_description:"The number that they called from or gave."`
	CallID string `json:"call_id,omitempty" jsonschema:"maxLength=100" jsonschema_description:"One call instead, such as one with a withheld number."`
}

type apiCallerData struct {
	Branch   string            `json:"branch"`
	Calls    []apiExportedCall `json:"calls" jsonschema_description:"Oldest first."`
	Messages []string          `json:"messages,omitempty" jsonschema_description:"The text messages to their number, oldest first."`
	Blocked  bool              `json:"blocked,omitempty"`
	OptedOut bool              `json:"opted_out,omitempty" jsonschema_description:"They have asked for no more text messages."`
}

type apiExportedCall struct {
	ID        string             `json:"id"`
	StartedAt time.Time          `json:"started_at"`
	Texts     []string           `json:"texts" jsonschema_description:"Every personal text that is kept of it: numbers, names, what was said and what was answered."`
	Orders    []apiExportedOrder `json:"orders"`
	Recording string             `json:"recording,omitempty" jsonschema_description:"The path of its audio, if that is kept."`
}

type apiExportedOrder struct {
	ID       string   `json:"id"`
	Status   string   `json:"status"`
	Items    []string `json:"items"`
	Total    string   `json:"total"`
	Currency string   `json:"currency"`
}

type apiErased struct {
	Calls int `json:"calls" jsonschema_description:"How many calls were erased."`
}

func (a area) mountPrivacy() {
	// These are POSTs so that no number stands in a proxy's log.
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/callers/export", Role: auth.Manager, Secret: true, Timeout: 14 * time.Second,
		ID: "exportCaller", Summary: "All that a branch keeps about a caller",
	}, a.export)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/callers/erase", Role: auth.Owner, Logged: true, Timeout: 14 * time.Second,
		ID: "eraseCaller", Summary: "Erase a caller's words, name, number, allergies and audio", Description: "Their orders stay, with no name. Erasing by number also ends a block of it.",
		Faults: map[int]string{409: "They are on a call."},
	}, a.erase)
	web.Raw(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/calls/{call}/recording", Role: auth.Manager, Produces: "audio/wav",
		ID: "playRecording", Summary: "A call's audio, if the branch recorded it",
	}, a.play)
}

// callsOf returns a caller's calls and, if a number was given, its spellings.
func (a area) callsOf(r *web.Request, in apiCaller) (ids, spellings []string, err error) {
	if (strings.TrimSpace(in.Phone) == "") == (in.CallID == "") {
		return nil, nil, web.Fail(http.StatusBadRequest, "give either a phone or a call_id")
	}
	if in.CallID != "" {
		ids, err = a.Store.CallsWith(r.Context(), r.Branch.ID, in.CallID)
		return ids, nil, err
	}
	l, err := a.localeOf(r)
	if err != nil {
		return nil, nil, err
	}
	digits := strings.Map(func(c rune) rune {
		if c < '0' || c > '9' {
			return -1
		}
		return c
	}, in.Phone)
	if len(digits) < 7 || len(digits) > 15 {
		return nil, nil, web.Fail(http.StatusBadRequest, "phone must have 7 to 15 digits")
	}
	spellings = l.spellings(in.Phone, digits)
	ids, err = a.Store.CallsFrom(r.Context(), r.Branch.ID, spellings)
	return ids, spellings, err
}

func (a area) export(r *web.Request, in apiCaller) (apiCallerData, error) {
	data := apiCallerData{Branch: r.Branch.ID, Calls: []apiExportedCall{}}
	ids, spellings, err := a.callsOf(r, in)
	if err != nil {
		return data, err
	}
	number, err := a.Store.NumberData(r.Context(), r.Branch.ID, spellings)
	if err != nil {
		return data, err
	}
	data.Messages, data.Blocked, data.OptedOut = number.Messages, number.Blocked, number.OptedOut
	calls, err := a.Store.PersonalData(r.Context(), ids)
	if err != nil {
		return data, err
	}
	for _, c := range calls {
		call, err := a.exportCall(r.Context(), r.Branch.ID, c)
		if err != nil {
			return data, err
		}
		data.Calls = append(data.Calls, call)
	}
	r.Detail = fmt.Sprintf("calls: %d", len(calls))
	return data, nil
}

func (a area) exportCall(ctx context.Context, branchID string, c store.PersonalData) (apiExportedCall, error) {
	call := apiExportedCall{ID: c.CallID, StartedAt: c.StartedAt.UTC(), Texts: web.List(c.Texts), Orders: []apiExportedOrder{}}
	if c.Recorded {
		call.Recording = web.BranchPath(branchID) + "/calls/" + url.PathEscape(c.CallID) + "/recording"
	}
	for _, id := range c.OrderIDs {
		o, err := a.Store.Order(ctx, branchID, id)
		if errors.Is(err, store.ErrNoOrder) { // It never reached the kitchen.
			continue
		} else if err != nil {
			return call, err
		}
		items := []string{}
		for _, line := range o.Ticket {
			item := fmt.Sprintf("%d %s", line.Quantity, line.Name)
			for _, detail := range line.Details {
				item += ", " + detail.Text
			}
			items = append(items, item)
		}
		call.Orders = append(call.Orders, apiExportedOrder{o.ID, string(o.Status), items, o.Currency.Format(o.Total), string(o.Currency)})
	}
	return call, nil
}

func (a area) erase(r *web.Request, in apiCaller) (apiErased, error) {
	ids, spellings, err := a.callsOf(r, in)
	if err == nil {
		err = a.Store.EraseCalls(r.Context(), r.Branch.ID, r.Who.Actor, ids)
	}
	if err == nil {
		err = a.Store.EraseNumber(r.Context(), r.Branch.ID, spellings)
	}
	if errors.Is(err, store.ErrOnCall) {
		err = web.Fail(http.StatusConflict, "%s", err)
	}
	return apiErased{len(ids)}, err
}

func (a area) play(w http.ResponseWriter, r *web.Request, _ web.None) error {
	sound, err := a.Store.Recording(r.Context(), r.Branch.ID, r.Param("call"))
	if errors.Is(err, store.ErrNoRecording) {
		return web.Fail(http.StatusNotFound, "this branch has no recording of that call")
	} else if err != nil {
		return err
	}
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, sound); err != nil {
		return err
	}
	http.ServeContent(w, r.Request, "", time.Time{}, bytes.NewReader(wav.Bytes()))
	return nil
}
