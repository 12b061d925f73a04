package settings

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/order"
)

// said adds a step with a caller's words to a call that began at some time.
func said(t *testing.T, s *webtest.Site, id string, at time.Time, from, words order.Private) *store.CallLog {
	log := webtest.Must(s.Store.BeginCall(t.Context(), store.Call{ID: id, Branch: "quay", Line: "test", At: at}))
	storetest.Must(t, log.Append(t.Context(), order.Record{
		CallID: id, Seq: 1, Actor: "caller", Input: order.Input{At: at, Phone: from, Words: words}, Private: []order.Private{from, words},
	}))
	storetest.Must(t, s.Store.SaveRecording(t.Context(), id, []byte("audio")))
	return log
}

func kept(s *webtest.Site, callID string) []string {
	call := webtest.JSON[apiCallerData](s.Call("POST", api+"/callers/export", `{"call_id": "`+callID+`"}`, 200)).Calls[0]
	if call.Recording != "" {
		call.Texts = append(call.Texts, s.Call("GET", call.Recording, "", 200)[:4])
	}
	slices.Sort(call.Texts)
	return call.Texts
}

func TestTranscriptsExpire(t *testing.T) {
	s := webtest.New(t, mounts...)
	s.AddBranch("hill", "Hill", s.Menu)
	then, text := time.Now().AddDate(0, 0, -40), webtest.Private
	name := text("Ana")
	said(t, s, "dropped", then, text("+13125550101"), name)
	said(t, s, "recent", time.Now(), text("+13125550102"), text("hello"))
	placed := s.Draft("")
	placed.CallID, placed.At, placed.Name = "ordered", then, name // The cart of the dropped call, with its name.
	placed.Log = said(t, s, "ordered", then, text("+13125550103"), text("fries please"))
	s.Revise(placed, webtest.Fries)

	before := time.Now().AddDate(0, 0, -30)
	for i, tc := range []struct {
		branch string
		want   int
	}{{"hill", 0}, {"quay", 2}, {"quay", 0}} {
		if got := webtest.Must(s.Store.ExpireCalls(t.Context(), tc.branch, before)); got != tc.want {
			t.Errorf("run %d expired %d calls", i, got)
		}
	}
	for id, want := range map[string][]string{
		"dropped": {"Ana"},
		"ordered": {"+13125550103", "+13125550142", "Ana"},
		"recent":  {"+13125550102", "RIFF", "hello"},
	} {
		if got := kept(s, id); !slices.Equal(got, want) {
			t.Errorf("%s keeps %q, want %q", id, got, want)
		}
	}
	s.Call("POST", api+"/callers/erase", `{"phone": "3125550103"}`, 200)
	if got := slices.Concat(kept(s, "ordered"), kept(s, "dropped")); len(got) > 0 {
		t.Errorf("erasing after that leaves %q", got)
	}
}

func TestErasing(t *testing.T) {
	s := webtest.New(t, mounts...)
	earlier, text := time.Now().Add(-time.Hour), webtest.Private
	said(t, s, "as-said", earlier, text("3125550142"), text("hello"))
	said(t, s, "other", earlier, text("+17735550142"), text("hi"))
	said(t, s, "live", time.Now(), text("+13125550199"), text("hi"))
	advance := api + "/orders/" + url.PathEscape(s.Place("Ana", webtest.Burgers).OrderID) + "/advance"
	want(t, s.Call("POST", advance, `{"status": "ready", "version": 1}`, 200, "Idempotency-Key", "k"), "Ana")

	want(t, s.Call("POST", api+"/callers/export", `{"phone": "(312) 555-0142"}`, 200), `"hello"`, `"Ana"`, `"2 burger, no onions`)
	want(t, s.Call("POST", api+"/callers/erase", `{"phone": "(312) 555-0142"}`, 200), `"calls":2`)
	want(t, s.Call("POST", api+"/callers/export", `{"phone": "+13125550142"}`, 200), `"calls":[]`)
	want(t, s.Call("POST", advance, `{"status": "ready", "version": 1}`, 409, "Idempotency-Key", "k"), "has been erased")
	want(t, s.Call("GET", api+"/orders", "", 200), `"total":"28.00"`, `"name":"","phone":""`)
	storetest.Must(t, s.Store.SaveRecording(t.Context(), "as-said", []byte("late")))
	if gone, other := kept(s, "as-said"), kept(s, "other"); len(gone) != 0 || len(other) != 3 {
		t.Errorf("the caller keeps %q, and another %q", gone, other)
	}
	if trail := s.Call("GET", api+"/audit", "", 200); strings.Contains(trail, "555") && strings.Contains(trail, "0142") || !strings.Contains(trail, "erase_caller") {
		t.Error(trail)
	}
	s.Call("POST", api+"/callers/erase", `{"phone": "+13125550199"}`, 409)
	s.Call("POST", api+"/callers/erase", `{"phone": "0142"}`, 400)
	s.Call("POST", api+"/callers/erase", `{}`, 400)
}
