// Package events is each branch's stream of changes, for programs.
package events

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

const (
	// beat is how often a quiet stream shows that it is alive, and looks for what a lost signal would have told.
	beat    = 5 * time.Second
	timeout = 10 * time.Second
)

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("events", nil)}
	web.Raw(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/events", Role: auth.Kitchen, Stream: true, Produces: "text/event-stream",
		ID: "followEvents", Summary: "Server-sent events for each change at the branch, in the order of their commits",
		Description: "Ids count from 1 with no gaps. The stream goes on after the Last-Event-ID header, or else after `after`, or else from now. " +
			"Each event's data is JSON with id, at, type and data. The types, with their data, are order.changed (order_id, number, status, revision, version), " +
			"task.changed (task_id, kind, state), stock.changed (entry, left), call.started, call.ended and call.resumed (call_id), settings.changed and menu.changed. " +
			"More may be added. The last 100,000 are kept.",
		Faults: map[int]string{400: "Last-Event-ID is not a whole number.", 410: "The events after that id are no longer kept, or it was never given."},
	}, a.follow)
}

type apiFrom struct {
	After string `json:"after,omitempty" jsonschema:"pattern=^[0-9]+$,maxLength=18" jsonschema_description:"The id of the last event that you have. 0 starts from the first."`
}

type event struct {
	ID   int64           `json:"id"`
	At   time.Time       `json:"at"`
	Type string          `json:"type"`
	Data json.RawMessage `json:"data"`
}

func (a area) start(r *web.Request, in apiFrom) (int64, error) {
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	least, greatest, err := a.Store.BranchEventSpan(ctx, r.Branch.ID)
	given := cmp.Or(r.Header.Get("Last-Event-ID"), in.After)
	if err != nil || given == "" {
		return greatest, err
	}
	last, err := strconv.ParseInt(given, 10, 64)
	if err != nil {
		return 0, web.Fail(http.StatusBadRequest, "Last-Event-ID must be the id of an event, which is a whole number")
	}
	if last < least || last > greatest {
		return 0, web.Fail(http.StatusGone, "this stream can go on after ids %d to %d only: follow it from now, and read the lists again", least, greatest)
	}
	return last, nil
}

func (a area) follow(w http.ResponseWriter, r *web.Request, in apiFrom) error {
	changed, stop := a.Store.WatchBranchEvents(r.Branch.ID)
	defer stop()
	last, err := a.start(r, in)
	if err != nil || r.Method == http.MethodHead {
		return err
	}
	// An id alone gives a client that has had no event yet a place to come back to.
	fmt.Fprintf(w, "retry: 1000\nid: %d\n\n", last)
	for control := http.NewResponseController(w); ; {
		_ = control.SetWriteDeadline(time.Now().Add(2 * timeout)) // A writer with no deadlines still works.
		more, ok := a.send(r.Context(), w, r.Branch.ID, &last)
		if control.Flush() != nil || !ok {
			return nil // The client comes back with its last id, and learns then what is wrong.
		}
		if more {
			continue
		}
		select {
		case <-r.Context().Done():
			return nil
		case <-changed:
		case <-time.After(beat):
			fmt.Fprint(w, ":\n\n")
		}
	}
}

// send writes a page of the events after last, and moves it on.
func (a area) send(ctx context.Context, w http.ResponseWriter, branchID string, last *int64) (more, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	events, err := a.Store.BranchEvents(ctx, branchID, *last)
	for _, e := range events {
		text, err := json.Marshal(event{e.ID, e.At.UTC(), e.Type, e.Data})
		if err != nil || e.ID != *last+1 { // This reader has fallen behind what is kept.
			return false, false
		}
		fmt.Fprintf(w, "id: %d\ndata: %s\n\n", e.ID, text)
		*last = e.ID
	}
	return len(events) == store.MaxPage, err == nil
}
