package dashboard_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard"
	"voiced/internal/dashboard/web"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/demo"
)

// Every other route belongs to a branch. Adding to these is a decision.
var outsideBranches = map[auth.Role][]string{
	auth.Anyone:   {"/static/{area}/{name}", "/api/v1/openapi.json", "/login", "/logout", "/pair", "/join", "/reset"},
	auth.SignedIn: {"/account", "/account/password", "/api/v1/me", "/api/v1/me/sessions/{session}", "/api/v1/branches"},
	auth.Operator: {"/metrics"},
}

type object = map[string]any

// walker sends each route a request that its description allows.
type walker struct {
	*webtest.Site
	t           *testing.T
	description object
}

func newWalker(t *testing.T) walker {
	answer := http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	s := webtest.New(t, dashboard.Parts{Line: answer, Metrics: answer}.Mount)
	s.AddBranch("hill", "Hill", demo.Menu())
	return walker{s, t, webtest.JSON[object](s.With().Call("GET", "/api/v1/openapi.json", "", 200))}
}

func dig(v any, steps ...string) any {
	for _, step := range steps {
		within, _ := v.(object)
		v = within[step]
	}
	return v
}

// sample makes the least value that a schema allows, with text for each string that is free.
func (w walker) sample(schema any, text string) any {
	if ref, ok := dig(schema, "$ref").(string); ok {
		schema = dig(w.description, "components", "schemas", path.Base(ref))
	}
	if values, ok := dig(schema, "enum").([]any); ok {
		return values[0]
	}
	switch dig(schema, "type") {
	case "object":
		fields := object{}
		required, _ := dig(schema, "required").([]any)
		for _, name := range required {
			fields[name.(string)] = w.sample(dig(schema, "properties", name.(string)), text)
		}
		for _, name := range []string{"call_id", "order_id"} {
			if dig(schema, "properties", name) != nil {
				fields[name] = text
			}
		}
		return fields
	case "array":
		return []any{}
	case "integer", "number":
		return cmp.Or(dig(schema, "minimum"), any(1))
	case "boolean":
		return false
	}
	return text
}

var parameter = regexp.MustCompile(`\{\w+\}`)

// visit uses id for whatever else the route names.
func (w walker) visit(c *webtest.Client, route web.Route, branchID, id string, headers ...string) webtest.Answer {
	target := strings.NewReplacer("{branch}", branchID, "{views}", "columns").Replace(route.Path)
	target = parameter.ReplaceAllLiteralString(target, url.PathEscape(id)) + "?branch=" + branchID
	var body []byte
	if schema := dig(w.description, "paths", route.Path, strings.ToLower(route.Method), "requestBody", "content", "application/json", "schema"); schema != nil {
		body = webtest.Must(json.Marshal(w.sample(schema, id)))
	}
	response := c.Request(route.Method, target, string(body), headers...)
	defer response.Body.Close()
	got := webtest.Answer{Status: response.StatusCode, Header: response.Header}
	if !route.Stream || got.Status != http.StatusOK {
		got.Body = string(webtest.Must(io.ReadAll(response.Body)))
	}
	if got.Header.Get("Content-Security-Policy") != web.ContentPolicy {
		w.t.Errorf("%s %s has no content security policy", route.Method, route.Path)
	}
	if strings.HasPrefix(route.Path, "/api/") {
		if err := w.Described(route.Method, target, got); err != nil {
			w.t.Errorf("%s %s is not as described: %v", route.Method, route.Path, err)
		}
	}
	return got
}

func TestEveryRouteAsAStrangerAndAsEachRole(t *testing.T) {
	w := newWalker(t)
	type visitor struct {
		name string
		*webtest.Client
		role  auth.Role
		scope *auth.Scope
	}
	token := func(name string, scope auth.Scope) visitor {
		scope.Branch = "quay"
		return visitor{name, w.Program(scope), scope.Role, &scope}
	}
	owner := w.As(auth.Owner, "quay")
	visitors := []visitor{
		{"tablet", w.Tablet("quay"), auth.Kitchen, nil},
		{"cook", w.As(auth.Kitchen, "quay"), auth.Kitchen, nil},
		{"manager", w.As(auth.Manager, "quay"), auth.Manager, nil},
		{"owner", owner, auth.Owner, nil},
		{"operator", w.Client, auth.Operator, nil},
		token("kitchen token", auth.Scope{Role: auth.Kitchen}),
		token("owner's token", auth.Scope{Role: auth.Owner}),
		token("reading token", auth.Scope{Role: auth.Owner, ReadOnly: true}),
		token("orders token", auth.Scope{Role: auth.Owner, Areas: []string{"orders"}}),
	}
	for _, route := range w.Web.Routes() {
		name := route.Method + " " + route.Path
		if route.OfBranch() == slices.Contains(outsideBranches[route.Role], route.Path) {
			t.Errorf("%s has the role %s, which this test does not expect", name, route.Role)
		}
		got := w.visit(w.With("X-Forwarded-For", "127.0.0.1"), route, "quay", "1")
		if route.Role != auth.Anyone && got.Status != 401 || got.Status >= 500 || strings.Contains(got.Body, "Quay Grill") {
			t.Errorf("%s gives a stranger %d", name, got.Status)
		}
		if route.Method != http.MethodGet {
			if got := w.visit(owner, route, "quay", "1", "Sec-Fetch-Site", "cross-site"); got.Status != 403 {
				t.Errorf("%s gives another site's page %d", name, got.Status)
			}
		}
		if !route.OfBranch() && route.Role != auth.Operator {
			continue
		}
		for _, v := range visitors {
			allowed := v.role.Includes(route.Role)
			if s := v.scope; s != nil {
				allowed = allowed && !route.NoTokens && (!s.ReadOnly || route.Method == http.MethodGet) &&
					(s.Areas == nil || route.Area == "orders" && strings.HasPrefix(route.Path, "/api/"))
			}
			got := w.visit(v.Client, route, "quay", "1")
			if refused := got.Status == 403 || got.Status == 303 && route.Path == "/"; refused == allowed || got.Status == 401 || got.Status >= 429 {
				t.Errorf("%s gives the %s %d: %.200s", name, v.name, got.Status, got.Body)
			}
		}
	}
}

// fill gives "quay" one of everything, and returns their ids.
func (w walker) fill() []string {
	ctx, t := w.t.Context(), w.t
	placed := w.Place("Zebedee", webtest.Burgers)
	person := w.Join(auth.Manager, "quay", "Zebedee", "zebedee@example.com")
	invitation := webtest.Must(w.Web.Guard.Invite(ctx, "operator", "quay", "Zebedee", auth.Owner))
	w.Call("POST", webtest.API+"/receivers", `{"name": "quay-till", "kind": "webhook", "address": "https://zebedee.example/"}`, 201)
	err := cmp.Or(
		w.Store.SaveRecording(ctx, placed.CallID, []byte("audio")),
		w.Store.EditBranch(ctx, "quay", "operator", func(b *branch.Branch) error {
			b.Numbers, b.Approval = []string{"+13125550177"}, branch.Approval{Over: 100, Managers: []string{person.Actor}}
			return nil
		}))
	if err != nil {
		t.Fatal(err)
	}
	held := w.Draft("Zebedee")
	held.Rules = webtest.Must(w.Store.Branch(ctx, "quay")).Approval.Version()
	w.Revise(held, webtest.Burgers)
	tasks := webtest.Must(w.Store.Tasks(ctx, "quay"))
	return []string{
		placed.OrderID, placed.CallID, fmt.Sprint(tasks[0].ID), w.Menu.Version(), "quay-till", person.Actor, invitation.ID,
		w.Tablet("quay").Actor, w.Program(auth.Scope{Branch: "quay", Role: auth.Kitchen}).Actor, webtest.Must(w.Store.Sessions(ctx, person.Actor))[0].ID,
	}
}

// state is what the operator can read of "quay" through the API.
func (w walker) state() map[string]string {
	state := map[string]string{}
	for _, id := range []string{"orders", "settings", "people", "tokens", "tablets", "receivers", "audit"} {
		state[id] = w.Call("GET", webtest.API+"/"+id, "", 200)
	}
	state["tasks"] = fmt.Sprint(len(webtest.Must(w.Store.Tasks(w.t.Context(), "quay"))))
	return state
}

func TestEveryRouteAsAnotherRestaurant(t *testing.T) {
	w := newWalker(t)
	ids := w.fill()
	before := w.state()
	var rival *webtest.Client
	for i, route := range w.Web.Routes() {
		if i%25 == 0 { // One person would reach the limit on requests.
			rival = w.As(auth.Owner, "hill")
		}
		if route.Role == auth.Anyone {
			continue
		}
		name := route.Method + " " + route.Path
		if route.OfBranch() {
			theirs, none := w.visit(rival, route, "quay", ids[0]), w.visit(rival, route, "nowhere", ids[0])
			if theirs.Status != 404 || theirs.Body != none.Body {
				t.Errorf("%s tells another restaurant's branch from none: %d %.200s", name, theirs.Status, theirs.Body)
			}
		}
		// From their own branch, they name each thing of the other's. A menu's versions are numbered by branch.
		names := parameter.MatchString(strings.NewReplacer("{branch}", "", "{views}", "", "{number}", "").Replace(route.Path))
		tries := ids
		if !names {
			tries = ids[:2]
		}
		for _, id := range tries {
			got := w.visit(rival, route, "hill", id)
			if got.Status >= 500 || names && got.Status < 400 && route.Method == http.MethodGet {
				t.Errorf("%s with %s gives %d", name, id, got.Status)
			}
			for _, secret := range []string{"zebedee", "quay grill", "5550142", "555-0142", "5550177"} {
				if strings.Contains(strings.ToLower(got.Body), secret) {
					t.Errorf("%s with %s shows %q", name, id, secret)
				}
			}
		}
	}
	for part, after := range w.state() {
		if after != before[part] {
			t.Errorf("another restaurant changed the %s:\n%s\n%s", part, before[part], after)
		}
	}
	if sessions := webtest.Must(w.Store.Sessions(t.Context(), ids[5])); len(sessions) != 1 {
		t.Errorf("the manager is left with %d sessions", len(sessions))
	}
}

func TestTheDescriptionHasEveryRouteOfTheAPI(t *testing.T) {
	w := newWalker(t)
	routed, described := []string{"GET /healthz", "GET /readyz"}, []string(nil) // The server answers those two itself.
	for _, route := range w.Web.Routes() {
		if strings.HasPrefix(route.Path, "/api/") {
			routed = append(routed, route.Method+" "+route.Path)
			if open := dig(w.description, "paths", route.Path, strings.ToLower(route.Method), "security") != nil; open != (route.Role == auth.Anyone) {
				t.Errorf("%s is described as open: %t", route.Path, open)
			}
		}
	}
	for path, operations := range w.description["paths"].(object) {
		for method := range operations.(object) {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	slices.Sort(routed)
	if slices.Sort(described); !slices.Equal(described, routed) {
		t.Errorf("described: %q\nrouted: %q", described, routed)
	}
}
