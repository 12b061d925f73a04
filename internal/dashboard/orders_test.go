package dashboard

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"voiced/internal/testenv"
)

const (
	ordersRoute  = "/api/v1/branches/{branch}/orders"
	advanceRoute = ordersRoute + "/{order}/advance"
)

// api sends a request, and checks the answer's status, and its body against the description of route.
func (s *site) api(route, method, path, body string, status int) string {
	s.t.Helper()
	got := s.send(method, path, body)
	if got.status != status {
		s.t.Fatalf("%s %s %.60s: status %d, want %d: %s", method, path, body, got.status, status, got.body)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("mem:///api", must(jsonschema.UnmarshalJSON(strings.NewReader(string(description()))))); err != nil {
		s.t.Fatal(err)
	}
	step := func(name string) string { return url.PathEscape(strings.ReplaceAll(name, "/", "~1")) }
	schema, err := compiler.Compile(fmt.Sprintf("mem:///api#/paths/%s/%s/responses/%d/content/%s/schema",
		step(route), strings.ToLower(method), status, step(got.header.Get("Content-Type"))))
	if err == nil {
		err = schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(got.body))))
	}
	if err != nil {
		s.t.Errorf("%s %s is not as described: %v", method, path, err)
	}
	return got.body
}

func (s *site) page(path string) (page apiOrderPage) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.api(ordersRoute, "GET", path, "", 200)), &page); err != nil {
		s.t.Fatal(err)
	}
	return page
}

func advancePath(p *placed) string { return orders + "/" + url.PathEscape(p.OrderID) + "/advance" }

func TestOrdersShape(t *testing.T) {
	s := newSite(t)
	if got := s.api(ordersRoute, "GET", orders, "", 200); got != `{"orders":[],"next":null}`+"\n" {
		t.Errorf("with no orders: %s", got)
	}
	p := s.revise(s.place("Ana", fries), fries, burgers)
	got := s.api(ordersRoute, "GET", orders, "", 200)
	for _, want := range []string{
		`{"orders":[{"id":"` + p.OrderID + `","call_id":"` + p.CallID + `","number":1,"status":"new","revision":2,`,
		`"lines":[{"sku":"FRIES","quantity":1,"modifiers":[]},{"sku":"BURGER","quantity":2,"modifiers":[{"id":"onions","without":true},` +
			`{"id":"bacon","amount":"extra"},{"id":"cola","modifiers":[{"id":"large"}]}]}]`,
		`"total":"31.00","currency":"USD","name":"Ana","phone":"+13125550142","allergies":[]`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
	if n := len(s.page(orders).Orders); n != 1 {
		t.Errorf("a revised order is listed %d times", n)
	}
}

func TestOrdersPageWhileMoreArrive(t *testing.T) {
	s := newSite(t)
	for range 5 {
		s.place("Ana", fries)
	}
	var pages [][]int
	for next := new(orders + "?limit=2"); next != nil; s.place("Bo", fries) {
		page := s.page(*next)
		var numbers []int
		for _, o := range page.Orders {
			numbers = append(numbers, o.Number)
		}
		pages, next = append(pages, numbers), page.Next
	}
	if got := fmt.Sprint(pages); got != "[[5 4] [3 2] [1]]" {
		t.Errorf("pages: %s", got)
	}
}

func TestAdvance(t *testing.T) {
	s := newSite(t)
	path := advancePath(s.place("Ana", fries))
	if got := s.api(advanceRoute, "POST", path, `{"status": "preparing", "version": 1}`, 200); !strings.Contains(got, `"status":"preparing","revision":1,"version":2`) {
		t.Errorf("got %s", got)
	}
	s.api(advanceRoute, "POST", path, `{"status": "done", "version": 1}`, 409)
	if got := s.page(orders).Orders[0].Status; got != "preparing" {
		t.Errorf("after a stale change it is %s", got)
	}
}

func TestBadRequestsNameTheCause(t *testing.T) {
	s := newSite(t)
	s.addBranch("hill", "Hill", s.menu)
	path := advancePath(s.place("Ana", fries))
	const good = `{"status": "ready", "version": 1}`
	for _, tc := range []struct {
		path, body string
		status     int
		cause      string
	}{
		{"/api/v1/branches/nowhere/orders", "", 404, "no such branch"},
		{"/api/v1/branches/%00%ff/orders", "", 404, "no such branch"},
		{orders + "?cursor=x", "", 400, "cursor"},
		{orders + "?cursor=%zz", "", 400, "malformed"},
		{orders + "?limit=0", "", 400, "1 to 200"},
		{orders + "?limit=201", "", 400, "1 to 200"},
		{orders + "?limit=two", "", 400, "1 to 200"},
		{orders + "/%00/advance", good, 404, "no such order"},
		{strings.Replace(path, "quay", "hill", 1), good, 404, "no such order"},
		{path, " ", 400, "not JSON"},
		{path, good + "}", 400, "not JSON"},
		{path, "[]", 400, "must be a JSON object"},
		{path, `{"status": "eaten", "version": 1}`, 400, "preparing"},
		{path, `{"status": "ready"}`, 400, "version"},
		{path, `{"status": "ready", "version": "1"}`, 400, "version cannot be a JSON string"},
		{path, `{"state": "ready", "version": 1}`, 400, "state"},
		{path, good + strings.Repeat(" ", maxBody), 413, "4096"},
	} {
		route, method := ordersRoute, "GET"
		if tc.body != "" {
			route, method = advanceRoute, "POST"
		}
		if got := s.api(route, method, tc.path, tc.body, tc.status); !strings.Contains(got, tc.cause) {
			t.Errorf("%s %.60s: no %q in %s", tc.path, tc.body, tc.cause, got)
		}
	}
	if got := s.page(orders).Orders[0].Version; got != 1 {
		t.Errorf("bad requests moved the order to version %d", got)
	}
	if got := s.send("DELETE", orders, ""); got.status != 405 || got.header.Get("Allow") != "GET" || !strings.Contains(got.body, `"status":405`) {
		t.Errorf("a wrong method: %+v", got)
	}
	if got := s.send("GET", "/api/v1/nothing", ""); !strings.Contains(got.body, `"status":404`) {
		t.Errorf("a wrong path: %+v", got)
	}
}

func TestDatabaseDown(t *testing.T) {
	database := testenv.OwnPostgres(t)
	s := newEmptySite(t, database.URL())
	s.addBranch("quay", "Quay Grill", s.menu)
	path := advancePath(s.place("Ana", fries))
	next := s.follow("/live/columns?branch=quay")
	next("Ana")

	if err := database.Stop(); err != nil {
		t.Fatal(err)
	}
	s.api(ordersRoute, "GET", orders, "", 503)
	s.api(advanceRoute, "POST", path, `{"status": "ready", "version": 1}`, 503)
	if got := s.send("GET", "/kitchen", ""); got.status != 503 || !strings.Contains(got.body, "The database is not answering") {
		t.Errorf("the kitchen page: %d %s", got.status, got.body)
	}
	next("event: stale")

	if err := database.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	next(`"now"`)
	s.place("Bo", fries)
	next("Bo")
}

func TestDescriptionMatchesTheRouter(t *testing.T) {
	s := newSite(t)
	var document struct {
		Paths map[string]map[string]struct{ Security *[]any }
	}
	if err := json.Unmarshal([]byte(s.send("GET", "/api/v1/openapi.json", "", "Authorization", "").body), &document); err != nil {
		t.Fatal(err)
	}
	var described, routed []string
	for path, operations := range document.Paths {
		for method, operation := range operations {
			if path == "/healthz" || path == "/readyz" { // The server answers these itself.
				continue
			}
			method = strings.ToUpper(method)
			described = append(described, method+" "+path)
			open := operation.Security != nil && len(*operation.Security) == 0
			if got := s.send(method, path, "", "Authorization", ""); (got.status != 401) != open {
				t.Errorf("%s %s is described as open: %t, but a stranger gets %d", method, path, open, got.status)
			}
		}
	}
	_ = chi.Walk(s.dashboard.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if strings.HasPrefix(route, "/api/") {
			routed = append(routed, method+" "+route)
		}
		return nil
	})
	slices.Sort(described)
	slices.Sort(routed)
	if len(routed) == 0 || !slices.Equal(described, routed) {
		t.Errorf("described: %q\nrouted: %q", described, routed)
	}
}
