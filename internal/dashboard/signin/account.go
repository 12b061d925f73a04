package signin

import (
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

var errNoAccount = web.Fail(http.StatusNotFound, "only a person who signs in with a password has an account")

type apiMe struct {
	ID       string               `json:"id" jsonschema_description:"What the audit trail calls them."`
	Kind     auth.Kind            `json:"kind" jsonschema:"enum=operator,enum=person,enum=tablet,enum=token"`
	Name     string               `json:"name"`
	Roles    map[string]auth.Role `json:"roles" jsonschema_description:"By branch. The operator has none, and needs none."`
	Sessions []apiSession         `json:"sessions" jsonschema_description:"The browsers that a person or the operator is signed in on."`
}

type apiSession struct {
	ID       string    `json:"id"`
	Device   string    `json:"device"`
	LastUsed time.Time `json:"last_used" jsonschema_description:"To within 5 minutes."`
	Current  bool      `json:"current"`
}

func (a area) mountAccount() {
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: "/api/v1/me", Role: auth.SignedIn, ID: "showMe", Summary: "Who the credential is"}, a.me)
	web.API(a.Area, web.Route{
		Method: http.MethodDelete, Path: "/api/v1/me/sessions/{session}", Role: auth.SignedIn, ID: "endSession", Summary: "Sign one of your browsers out",
	}, func(r *web.Request, none web.None) (web.None, error) {
		return none, a.Store.EndSession(r.Context(), r.Who.Actor, r.Param("session"))
	})
	a.Page(web.Page{Path: "/account", Title: "Your account", Role: auth.SignedIn, Template: "account", Class: "narrow"},
		func(r *web.Request) (any, error) { return a.me(r, web.None{}) })
}

func (a area) me(r *web.Request, _ web.None) (apiMe, error) {
	me := apiMe{r.Who.Actor, r.Who.Kind, r.Who.Name, map[string]auth.Role{}, []apiSession{}}
	if r.Who.Roles != nil {
		me.Roles = r.Who.Roles
	}
	sessions, err := a.Store.Sessions(r.Context(), r.Who.Actor)
	for _, s := range sessions {
		if s.UsedAt == nil {
			s.UsedAt = &s.MadeAt
		}
		me.Sessions = append(me.Sessions, apiSession{s.ID, s.Name, s.UsedAt.UTC(), s.ID == r.Who.Credential})
	}
	return me, err
}
