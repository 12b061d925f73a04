package orders

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/testenv"
)

const orders = webtest.API + "/orders"

func pageAt(s *webtest.Site, path string) apiOrderPage {
	return webtest.JSON[apiOrderPage](s.Call("GET", path, "", 200))
}

func advancePath(p *webtest.Placed) string {
	return orders + "/" + url.PathEscape(p.OrderID) + "/advance"
}

func TestOrdersShape(t *testing.T) {
	s := webtest.New(t, Mount)
	if got := s.Call("GET", orders, "", 200); got != `{"orders":[],"next":null}`+"\n" {
		t.Errorf("with no orders: %s", got)
	}
	p := s.Revise(s.Place("Ana", webtest.Fries), webtest.Fries, webtest.Burgers)
	got := s.Call("GET", orders, "", 200)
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
	if n := len(pageAt(s, orders).Orders); n != 1 {
		t.Errorf("a revised order is listed %d times", n)
	}
}

func TestOrdersPageWhileMoreArrive(t *testing.T) {
	s := webtest.New(t, Mount)
	for range 5 {
		s.Place("Ana", webtest.Fries)
	}
	var pages [][]int
	for next := new(orders + "?limit=2"); next != nil; s.Place("Bo", webtest.Fries) {
		page := pageAt(s, *next)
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
	s := webtest.New(t, Mount)
	path := advancePath(s.Place("Ana", webtest.Fries))
	if got := s.Call("POST", path, `{"status": "preparing", "version": 1}`, 200); !strings.Contains(got, `"status":"preparing","revision":1,"version":2`) {
		t.Errorf("got %s", got)
	}
	s.Call("POST", path, `{"status": "done", "version": 1}`, 409)
	if got := pageAt(s, orders).Orders[0].Status; got != "preparing" {
		t.Errorf("after a stale change it is %s", got)
	}
}

func TestBadRequestsNameTheCause(t *testing.T) {
	s := webtest.New(t, Mount)
	s.AddBranch("hill", "Hill", s.Menu)
	path := advancePath(s.Place("Ana", webtest.Fries))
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
		{path, `{"status": "ready", "version": "1"}`, 400, "version must be a whole number"},
		{path, `{"status": "ready", "state": "ready", "version": 1}`, 400, "state"},
		{path, good + strings.Repeat(" ", 4096), 413, "4096"},
	} {
		method := "GET"
		if tc.body != "" {
			method = "POST"
		}
		if got := s.Call(method, tc.path, tc.body, tc.status); !strings.Contains(got, tc.cause) {
			t.Errorf("%s %.60s: no %q in %s", tc.path, tc.body, tc.cause, got)
		}
	}
	if got := pageAt(s, orders).Orders[0].Version; got != 1 {
		t.Errorf("bad requests moved the order to version %d", got)
	}
	if got := s.Send("DELETE", orders, ""); got.Status != 405 || got.Header.Get("Allow") != "GET" || !strings.Contains(got.Body, `"status":405`) {
		t.Errorf("a wrong method: %+v", got)
	}
	if got := s.Send("GET", "/api/v1/nothing", ""); !strings.Contains(got.Body, `"status":404`) {
		t.Errorf("a wrong path: %+v", got)
	}
}

func TestDatabaseDown(t *testing.T) {
	database := testenv.OwnPostgres(t)
	s := webtest.Empty(t, database.URL(), Mount, board.Mount)
	s.AddBranch("quay", "Quay Grill", s.Menu)
	path := advancePath(s.Place("Ana", webtest.Fries))
	next := s.Follow("/live/columns?branch=quay")
	next("Ana")

	if err := database.Stop(); err != nil {
		t.Fatal(err)
	}
	s.Call("GET", orders, "", 503)
	s.Call("POST", path, `{"status": "ready", "version": 1}`, 503)
	if got := s.Send("GET", "/kitchen", ""); got.Status != 503 || !strings.Contains(got.Body, "The database is not answering") {
		t.Errorf("the kitchen page: %d %s", got.Status, got.Body)
	}
	next("event: stale")

	if err := database.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	next(`"now"`)
	s.Place("Bo", webtest.Fries)
	next("Bo")
}
