// Package livecalls shows the calls in progress on every node, and lets staff take one.
package livecalls

import (
	"context"
	"embed"
	"errors"
	"net/http"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// Files has the templates "transcript" and "cart", which other areas borrow along with the board's.
//
//go:embed static templates
var Files embed.FS

type area struct{ *web.Area }

// Mount adds the area. It needs the board's.
func Mount(site *web.Site) {
	a := area{site.Area("live-calls", Files, board.Files)}
	a.Live(web.Live{Name: "live-calls", Role: auth.Kitchen, Watch: a.Store.WatchCalls, Read: a.screen})
	a.Page(web.Page{
		Path: "/live-calls", Title: "Live calls", Role: auth.Kitchen, Template: "live-calls-page", Class: "wide",
		Assets: []string{"board/tickets.css", "live-calls/calls.css"},
	}, func(r *web.Request) (any, error) { return a.screen(r.Context(), r.Branch.ID) })
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/live-calls", Role: auth.Kitchen,
		ID: "listLiveCalls", Summary: "The calls in progress, oldest first, up to 50",
	}, func(r *web.Request, _ web.None) (apiLiveCalls, error) {
		calls, err := a.read(r.Context(), r.Branch.ID)
		return apiLiveCalls{calls}, err
	})
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/live-calls/{call}/take", Role: auth.Kitchen, Logged: true,
		ID: "takeCall", Summary: "Have a call put through to the staff number",
		Description: "The node that holds the call tells the caller, and transfers them. A request that no node acts on lapses after 30 seconds.",
		Faults:      map[int]string{409: "The call has ended, cannot be transferred, or is being taken by someone else."},
	}, a.take)
}

type apiLiveCalls struct {
	Calls []LiveCall `json:"calls"`
}

func (a area) read(ctx context.Context, branchID string) ([]LiveCall, error) {
	found, err := a.Store.LiveCalls(ctx, branchID)
	calls := make([]LiveCall, len(found))
	for i := 0; err == nil && i < len(found); i++ {
		calls[i], err = Of(ctx, a.Store, found[i])
	}
	return calls, err
}

type screen struct {
	BranchID, API, StaffNumber string
	Calls                      []card
	Full                       bool
}

type card struct {
	LiveCall
	Since string
}

func (a area) screen(ctx context.Context, branchID string) (any, error) {
	b, err := a.Store.Branch(ctx, branchID)
	if err != nil {
		return nil, err
	}
	calls, err := a.read(ctx, branchID)
	s := screen{BranchID: b.ID, API: web.BranchPath(b.ID), StaffNumber: b.StaffNumber, Full: len(calls) == store.MaxLive}
	for _, c := range calls {
		s.Calls = append(s.Calls, card{c, board.Clock(b, c.StartedAt)})
	}
	return s, err
}

func (a area) take(r *web.Request, _ web.None) (web.None, error) {
	found, err := a.Store.CallsSoFar(r.Context(), r.Branch.ID, r.Param("call"))
	if err != nil {
		return web.None{}, err
	} else if len(found) == 0 {
		return web.None{}, store.ErrNoCall
	}
	c, err := Of(r.Context(), a.Store, found[0])
	if err != nil {
		return web.None{}, err
	} else if !c.CanTake && !c.Ended {
		return web.None{}, web.Fail(http.StatusConflict, "this call cannot be put through: its line cannot transfer, or the branch has no staff number")
	}
	err = a.Store.ClaimCall(r.Context(), r.Branch.ID, c.ID, r.Who.Actor)
	if errors.Is(err, store.ErrCallOver) || errors.Is(err, store.ErrCallClaimed) {
		err = web.Fail(http.StatusConflict, "%s", err)
	}
	return web.None{}, err
}
