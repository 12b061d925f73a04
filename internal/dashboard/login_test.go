package dashboard

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
)

func TestAStrangerSeesOnlyTheWayIn(t *testing.T) {
	s := newSite(t)
	open := []string{"/static/{name}", "/api/v1/openapi.json", "/logout"}
	walked := 0
	_ = chi.Walk(s.dashboard.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		path := strings.NewReplacer("{branch}", "quay", "{view}", "columns", "{name}", "base.css").Replace(route)
		got := s.send(method, path+"?branch=quay", "", "Authorization", "")
		if (got.status == 401) == slices.Contains(open, route) || strings.Contains(got.body, "Quay Grill") {
			t.Errorf("%s %s: %d", method, route, got.status)
		}
		if got.header.Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("%s %s has no content security policy", method, route)
		}
		walked++
		return nil
	})
	if walked <= len(open) {
		t.Errorf("only %d routes", walked)
	}
}

func TestLogin(t *testing.T) {
	s := newSite(t)
	link := "/login?token=" + url.QueryEscape(testToken)
	for _, tc := range []struct{ path, form, goesTo string }{
		{link, "", "/"},
		{"/login?token=" + testToken, "", "/"},
		{link + "&next=" + url.QueryEscape("/kitchen?branch=quay"), "", "/kitchen?branch=quay"},
		{link + "&next=//elsewhere.example", "", "/"},
		{link + "&next=/%5Celsewhere.example", "", "/"},
		{link + "&next=https://elsewhere.example", "", "/"},
		{"/login", "token=" + url.QueryEscape(" "+testToken+"\n"), "/"},
		{"/login", "token=" + url.QueryEscape(s.url+link), "/"},
		{"/login?token=wrong", "", ""},
		{"/login?token=", "", ""},
	} {
		method := "GET"
		if tc.form != "" {
			method = "POST"
		}
		got := s.send(method, tc.path, tc.form, "Authorization", "", "Content-Type", "application/x-www-form-urlencoded")
		if got.header.Get("Location") != tc.goesTo || (got.header.Get("Set-Cookie") == "") != (tc.goesTo == "") {
			t.Errorf("%s %s: %d %v", tc.path, tc.form, got.status, got.header)
		}
	}
}
