package phoneline

import (
	"net/http"
	"strconv"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

type apiBlockedNumbers struct {
	Blocked []apiBlocked `json:"blocked" jsonschema_description:"Newest first."`
}

type apiBlocked struct {
	ID    int64     `json:"id"`
	Phone string    `json:"phone"`
	Since time.Time `json:"since"`
}

type apiBlock struct {
	Phone  string `json:"phone,omitempty" jsonschema:"maxLength=30"`
	CallID string `json:"call_id,omitempty" jsonschema:"maxLength=100" jsonschema_description:"A call instead, for the number that it came from."`
}

// A number goes in a body, and never in a path, which proxies and the audit trail keep.
func (a area) mountBlocked() {
	const path = web.Branch + "/blocked"
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: path, Role: auth.Manager, ID: "listBlocked", Summary: "The numbers whose calls are refused"}, a.listBlocked)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: path, Role: auth.Manager, ID: "blockNumber", Summary: "Refuse a number's calls", Logged: true, Secret: true,
	}, a.block)
	web.API(a.Area, web.Route{
		Method: http.MethodDelete, Path: path + "/{id}", Role: auth.Manager, ID: "unblockNumber", Summary: "Take a number's calls again", Logged: true,
	}, func(r *web.Request, none web.None) (web.None, error) {
		id, err := strconv.ParseInt(r.Param("id"), 10, 64)
		if err != nil {
			return none, store.ErrNotBlocked
		}
		return none, a.Store.Unblock(r.Context(), r.Branch.ID, id, r.Who.Actor)
	})
}

func blockedOf(b store.Blocked) apiBlocked { return apiBlocked{b.ID, b.Number, b.At.UTC()} }

func (a area) listBlocked(r *web.Request, _ web.None) (apiBlockedNumbers, error) {
	stored, err := a.Store.BlockedNumbers(r.Context(), r.Branch.ID)
	all := apiBlockedNumbers{[]apiBlocked{}}
	for _, b := range stored {
		all.Blocked = append(all.Blocked, blockedOf(b))
	}
	return all, err
}

func (a area) block(r *web.Request, in apiBlock) (_ apiBlocked, err error) {
	if (in.Phone == "") == (in.CallID == "") {
		return apiBlocked{}, web.Fail(http.StatusBadRequest, "give either a phone or a call_id")
	}
	if in.CallID != "" {
		if in.Phone, err = a.cameFrom(r, in.CallID); err != nil {
			return apiBlocked{}, err
		}
	}
	blocked, err := a.Store.Block(r.Context(), r.Branch.ID, in.Phone, r.Who.Actor)
	return blockedOf(blocked), err
}

// cameFrom is not the number that the caller gave, which may be someone else's.
func (a area) cameFrom(r *web.Request, callID string) (string, error) {
	c, err := a.Store.CallSummary(r.Context(), r.Branch.ID, callID)
	if err != nil {
		return "", err
	}
	records, err := a.Store.Records(r.Context(), c.ID)
	if err != nil {
		return "", err
	} else if len(records) == 0 || records[0].Input.Phone.Text == "" {
		return "", web.Fail(http.StatusBadRequest, "this call's number was withheld or has been erased, so it cannot be blocked")
	}
	return records[0].Input.Phone.Text, nil
}
