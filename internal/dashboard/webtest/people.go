package webtest

import (
	"net/http"
	"net/http/httptest"
)

func (s *Site) operatorCookie() string {
	w := httptest.NewRecorder()
	if err := s.Web.Guard.SignIn(w, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, s.URL, nil), Token); err != nil {
		s.t.Fatal(err)
	}
	return Cookie(w.Header())
}

// Cookie returns the name=value that a response set.
func Cookie(h http.Header) string {
	c := Must(http.ParseSetCookie(h.Get("Set-Cookie")))
	return c.Name + "=" + c.Value
}
