package webtest

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"

	"voiced/internal/auth"
)

// Password is that of everyone whom As makes.
const Password = "lemon harbour kite"

// As returns the browser of a new person, who has a role at a branch.
func (s *Site) As(role auth.Role, branchID string) *Client {
	s.t.Helper()
	return s.Join(role, branchID, "The "+string(role), rand.Text()+"@example.com")
}

// Join is As for a person with a name and an email, who may have an account already.
func (s *Site) Join(role auth.Role, branchID, name, email string) *Client {
	s.t.Helper()
	invitation := Must(s.Web.Guard.Invite(s.t.Context(), "operator", branchID, name, role))
	c := s.browser(func(w http.ResponseWriter, r *http.Request) error {
		return s.Web.Guard.Join(w, r, invitation.Secret, name, email, Password)
	})
	c.Actor = Must(s.Store.PersonByEmail(s.t.Context(), auth.CleanEmail(email))).ID
	return c
}

// Tablet returns a tablet that is paired with a branch.
func (s *Site) Tablet(branchID string) *Client {
	s.t.Helper()
	code := Must(s.Web.Guard.OfferPairing(s.t.Context(), "operator", branchID, "Grill station"))
	c := s.browser(func(w http.ResponseWriter, r *http.Request) error { return s.Web.Guard.Pair(w, r, code.Secret) })
	c.Actor = code.ID
	return c
}

// Program returns a client with a new API token.
func (s *Site) Program(scope auth.Scope) *Client {
	token := Must(s.Web.Guard.NewToken(s.t.Context(), "operator", "Till", scope))
	c := s.With("Authorization", "Bearer "+token.Secret)
	c.Actor = token.ID
	return c
}

func (s *Site) operatorCookie() string {
	return s.browser(func(w http.ResponseWriter, r *http.Request) error { return s.Web.Guard.SignIn(w, r, Token) }).headers[1]
}

func (s *Site) browser(signIn func(http.ResponseWriter, *http.Request) error) *Client {
	s.t.Helper()
	w := httptest.NewRecorder()
	if err := signIn(w, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, s.URL, http.NoBody)); err != nil {
		s.t.Fatal(err)
	}
	return s.With("Cookie", Cookie(w.Header()))
}

// Cookie returns the name=value that a response set.
func Cookie(h http.Header) string {
	c := Must(http.ParseSetCookie(h.Get("Set-Cookie")))
	return c.Name + "=" + c.Value
}
