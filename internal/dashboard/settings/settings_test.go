package settings

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/signin"
	"voiced/internal/dashboard/web"
	"voiced/internal/dashboard/webtest"
)

const api = webtest.API

var mounts = []func(*web.Site){signin.Mount, orders.Mount, func(s *web.Site) { Mount(s, []string{"webhook"}) }}

func want(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %s in %s", part, got)
		}
	}
}

func TestTwoPeopleEditing(t *testing.T) {
	s := webtest.New(t, mounts...)
	ana, bo := s.As(auth.Manager, "quay"), s.As(auth.Owner, "quay")
	ana.Call("PATCH", api+"/settings", `{"version": 1, "wait_minutes": 30, "staff_number": "(312) 555-0100", "patience": 1}`, 200)

	// Bo's form still holds the old wait, which he has not touched.
	got := bo.Call("PATCH", api+"/settings", `{"version": 1, "wait_minutes": 15, "staff_number": "", "address": " 1 Quay St "}`, 200)
	want(t, got, `"version":3`, `"wait_minutes":30`, `"staff_number":"+13125550100"`, `"address":"1 Quay St"`)
	want(t, bo.Call("PATCH", api+"/settings", `{"version": 1, "name": "Bo's", "wait_minutes": 20}`, 409), "wait_minutes was changed by someone else")
	bo.Call("PATCH", api+"/settings", `{"version": 1, "wait_minutes": 30}`, 200)
	want(t, bo.Call("GET", api+"/settings", "", 200), `"version":3`, `"name":"Quay Grill"`)

	first := webtest.JSON[apiAudit](ana.Call("GET", api+"/audit?limit=1", "", 200))
	second := webtest.JSON[apiAudit](ana.Call("GET", *first.Next, "", 200))
	var trail []string
	for _, e := range slices.Concat(first.Entries, second.Entries) {
		trail = append(trail, e.ActorName+": "+e.Detail)
	}
	if !slices.Equal(trail, []string{"The owner: address", "The manager: staff_number, wait_minutes"}) {
		t.Errorf("the trail is %q", trail)
	}
}

func TestBadSettingsNameTheCause(t *testing.T) {
	s := webtest.New(t, mounts...)
	for _, tc := range [][3]string{
		{"", `"time_zone": "Mars/Olympus"`, "IANA"},
		{"", `"staff_number": "555-0100"`, "staff_number: "},
		{"", `"hours": "mon 9 to 5"`, "hours: "},
		{"", `"hours": " "`, "pause ordering"},
		{"", `"name": "a\u0000b"`, "U+0000"},
		{"", `"wait_minutes": 1e999999999`, "too long"},
		{"", `"specials": ["` + strings.Repeat("x", 301) + `"]`, "300 characters"},
		{"", `"numbers": ["+13125550100"]`, "no field"},
		{"", `"record": true`, "no field"},
		{"/policy", `"approval_over": "lots"`, "approval_over: "},
		{"/policy", `"transcript_days": 0`, "from 1 to 3650"},
	} {
		want(t, s.Call("PATCH", api+"/settings"+tc[0], `{"version": 1, `+tc[1]+`}`, 400), tc[2])
	}
	s.Call("PATCH", api+"/settings", `{"version": 9, "name": "x"}`, 409)
	want(t, s.Call("GET", api+"/settings", "", 200), `"version":1`)
}

func TestBranchesAndNumbers(t *testing.T) {
	s := webtest.New(t, mounts...)
	owner := s.As(auth.Owner, "quay")
	s.Call("POST", "/api/v1/branches", `{"id": "hill", "name": "Hill", "time_zone": "UTC"}`, 201)
	s.Call("POST", "/api/v1/branches", `{"id": "quay", "name": "Mine", "time_zone": "UTC"}`, 409)
	s.Call("PUT", "/api/v1/branches/hill/settings/numbers", `{"version": 1, "numbers": ["312 555 0177"]}`, 200)
	s.Call("PUT", api+"/settings/numbers", `{"version": 1, "numbers": ["+13125550177"]}`, 409)
	for _, probe := range [][4]string{
		{"PUT", api + "/settings/numbers", `{"version": 1, "numbers": ["+13125550177"]}`, `{"version": 1, "numbers": ["+13125550178"]}`},
		{"POST", "/api/v1/branches", `{"id": "hill", "name": "x", "time_zone": ""}`, `{"id": "free", "name": "x", "time_zone": ""}`},
	} {
		if taken, free := owner.Call(probe[0], probe[1], probe[2], 403), owner.Call(probe[0], probe[1], probe[3], 403); taken != free {
			t.Errorf("an owner can tell what another restaurant has: %s", taken)
		}
	}
	s.As(auth.Manager, "quay").Call("POST", "/api/v1/branches", `{"name": "Mine", "time_zone": "UTC"}`, 403)
	made := webtest.JSON[apiBranch](owner.Call("POST", "/api/v1/branches", `{"name": "寿司 Quay II", "time_zone": "Asia/Tokyo"}`, 201))
	got := webtest.JSON[apiBranches](owner.Call("GET", "/api/v1/branches", "", 200)).Branches
	if !slices.Equal(got, []apiBranch{{"quay", "Quay Grill", auth.Owner}, made}) || !strings.HasPrefix(made.ID, "quay-ii-") {
		t.Errorf("the owner has %v", got)
	}
}

func TestRolesAndResets(t *testing.T) {
	s := webtest.New(t, mounts...)
	s.AddBranch("hill", "Hill", s.Menu)
	owner, cook := s.As(auth.Owner, "quay"), s.Join(auth.Kitchen, "quay", "Bo", "bo@example.com")
	person := func(c *webtest.Client) string { return api + "/people/" + c.Actor }
	open := func(link string) int {
		return s.With().Send("GET", strings.TrimPrefix(webtest.JSON[apiLink](link).Link, s.URL), "").Status
	}
	want(t, owner.Call("DELETE", person(owner), "", 409), "must keep an owner")

	// A reset would open the other restaurant too, once he works there.
	reset := owner.Call("POST", person(cook)+"/reset", "", 201)
	before := open(reset)
	s.Join(auth.Owner, "hill", "Bo", "bo@example.com")
	if after := open(reset); before != 200 || after != 404 {
		t.Errorf("the reset gives %d, and then %d", before, after)
	}
	owner.Call("POST", person(cook)+"/reset", "", 403)

	owner.Call("PUT", person(cook)+"/role", `{"was": "kitchen", "role": "operator"}`, 400)
	owner.Call("PUT", person(cook)+"/role", `{"was": "kitchen", "role": "owner"}`, 204)
	owner.Call("PUT", person(cook)+"/role", `{"was": "kitchen", "role": "manager"}`, 409)
	invitation := cook.Call("POST", api+"/invitations", `{"name": "Me again", "role": "owner"}`, 201)
	owner.Call("DELETE", person(cook), "", 204)
	cook.Call("GET", api+"/orders", "", 404)
	if got := open(invitation); got != 404 {
		t.Errorf("the invitation of an owner who was removed gives %d", got)
	}
}

func TestARepeatActsOnceAndShowsNoSecret(t *testing.T) {
	s := webtest.New(t, mounts...)
	ana, bo := s.As(auth.Owner, "quay"), s.As(auth.Owner, "quay")
	const body = `{"name": "Till", "role": "kitchen", "areas": ["orders"], "days": 30}`
	ana.Call("POST", api+"/tokens", body, 400, "Idempotency-Key", "a b")
	token := webtest.JSON[apiIssuedToken](ana.Call("POST", api+"/tokens", body, 201, "Idempotency-Key", "k"))
	want(t, ana.Call("POST", api+"/tokens", body, 409, "Idempotency-Key", "k"), "done already")
	bo.Call("POST", api+"/tokens", body, 201, "Idempotency-Key", "k")
	if list := ana.Call("GET", api+"/tokens", "", 200); strings.Count(list, "Till") != 2 || strings.Contains(list, token.Token) {
		t.Error(list)
	}
	till := s.With("Authorization", "Bearer "+token.Token)
	till.Call("GET", api+"/orders", "", 200)
	for range 2 {
		ana.Call("DELETE", api+"/tokens/"+token.ID, "", 204, "Idempotency-Key", "k")
	}
	till.Call("GET", api+"/orders", "", 401)
	if trail := ana.Call("GET", api+"/audit", "", 200); strings.Count(trail, fmt.Sprintf(`"action":"revoke_token","subject":%q,"subject_name":"Till"`, token.ID)) != 1 {
		t.Error(trail)
	}
}

func TestReceivers(t *testing.T) {
	var tickets atomic.Int32
	till := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { tickets.Add(1) }))
	defer till.Close()
	s := webtest.New(t, mounts...)
	body := fmt.Sprintf(`{"name": "till", "kind": "webhook", "address": "%s/hidden-path"}`, till.URL)
	secret := webtest.JSON[apiAddedReceiver](s.Call("POST", api+"/receivers", body, 201)).Secret
	want(t, s.Call("POST", api+"/receivers", body, 400), "already has a receiver")
	want(t, s.Call("POST", api+"/receivers", `{"name": "b", "kind": "pigeon", "address": "x"}`, 400), "not a kind")
	if got := s.Call("POST", api+"/receivers/till/test", "", 200); !strings.Contains(got, "accepted") || tickets.Load() != 1 {
		t.Errorf("%s, with %d tickets", got, tickets.Load())
	}
	for _, path := range []string{api + "/receivers", api + "/audit", "/settings/receivers"} {
		if got := s.Send("GET", path, "").Body; strings.Contains(got, secret) || strings.Contains(got, "hidden-path") || !strings.Contains(got, "till") {
			t.Errorf("%s shows %s", path, got)
		}
	}
	s.Call("DELETE", api+"/receivers/till", "", 204)
	s.Call("POST", api+"/receivers/till/test", "", 404)
}
