package signin

import (
	"net/url"
	"testing"

	"voiced/internal/dashboard/webtest"
)

func TestLogin(t *testing.T) {
	s := webtest.New(t, Mount)
	link := "/login?token=" + url.QueryEscape(webtest.Token)
	for _, tc := range []struct{ path, form, goesTo string }{
		{link, "", "/"},
		{"/login?token=" + webtest.Token, "", "/"},
		{link + "&next=" + url.QueryEscape("/kitchen?branch=quay"), "", "/kitchen?branch=quay"},
		{link + "&next=//elsewhere.example", "", "/"},
		{link + "&next=/%5Celsewhere.example", "", "/"},
		{link + "&next=https://elsewhere.example", "", "/"},
		{"/login", "token=" + url.QueryEscape(" "+webtest.Token+"\n"), "/"},
		{"/login", "token=" + url.QueryEscape(s.URL+link), "/"},
		{"/login?token=wrong", "", ""},
		{"/login?token=", "", ""},
	} {
		method := "GET"
		if tc.form != "" {
			method = "POST"
		}
		got := s.Send(method, tc.path, tc.form, "Authorization", "", "Content-Type", "application/x-www-form-urlencoded")
		if got.Header.Get("Location") != tc.goesTo || (got.Header.Get("Set-Cookie") == "") != (tc.goesTo == "") {
			t.Errorf("%s %s: %d %v", tc.path, tc.form, got.Status, got.Header)
		}
	}
}
