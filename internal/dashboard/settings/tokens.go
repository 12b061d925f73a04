package settings

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

type apiTokens struct {
	Tokens []apiToken `json:"tokens"`
	Areas  []string   `json:"areas" jsonschema_description:"The areas that a token can be kept to. They are this description's tags."`
}

type apiToken struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Role      role       `json:"role"`
	ReadOnly  bool       `json:"read_only"`
	Areas     []string   `json:"areas"`
	LastUsed  *time.Time `json:"last_used,omitempty" jsonschema_description:"To within 5 minutes."`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}

type apiNewToken struct {
	Name     string   `json:"name" jsonschema:"minLength=1,maxLength=80"`
	Role     role     `json:"role"`
	ReadOnly bool     `json:"read_only,omitempty"`
	Areas    []string `json:"areas,omitempty" jsonschema:"maxItems=50,maxLength=40" jsonschema_description:"With none, it reaches every area."`
	Days     int      `json:"days,omitempty" jsonschema:"minimum=1,maximum=3650" jsonschema_description:"With none, it lasts until it is revoked."`
}

type apiIssuedToken struct {
	ID    string `json:"id"`
	Token string `json:"token" jsonschema_description:"It is not shown again."`
}

func (a area) mountTokens() {
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: web.Branch + "/tokens", Role: auth.Owner, ID: "listTokens", Summary: "A branch's API tokens"}, a.listTokens)
	web.API(a.Area, issuing("/tokens", auth.Owner, "addToken", "Make an API token"), a.addToken)
	web.API(a.Area, granting(http.MethodDelete, "/tokens/{token}", auth.Owner, "revokeToken", "Revoke an API token"),
		func(r *web.Request, none web.None) (web.None, error) {
			return none, a.Store.Revoke(r.Context(), r.Branch.ID, string(auth.KindToken), r.Param("token"))
		})
}

func (a area) scopes() (areas []string) {
	for _, route := range a.Routes() {
		if strings.HasPrefix(route.Path, web.Branch) {
			areas = append(areas, route.Area)
		}
	}
	slices.Sort(areas)
	return slices.Compact(areas)
}

func (a area) listTokens(r *web.Request, _ web.None) (apiTokens, error) {
	stored, err := a.Store.Credentials(r.Context(), r.Branch.ID, string(auth.KindToken))
	all := apiTokens{[]apiToken{}, a.scopes()}
	for _, c := range stored {
		all.Tokens = append(all.Tokens, apiToken{c.ID, c.Name, role(c.Role), c.ReadOnly, web.List(c.Areas), c.UsedAt, c.ExpiresAt})
	}
	return all, err
}

func (a area) addToken(r *web.Request, in apiNewToken) (apiIssuedToken, error) {
	for _, name := range in.Areas {
		if known := a.scopes(); !slices.Contains(known, name) {
			return apiIssuedToken{}, web.Fail(http.StatusBadRequest, "areas must be among %s", strings.Join(known, ", "))
		}
	}
	scope := auth.Scope{Branch: r.Branch.ID, Role: auth.Role(in.Role), ReadOnly: in.ReadOnly, Areas: in.Areas}
	if in.Days > 0 {
		scope.ExpiresAt = new(time.Now().AddDate(0, 0, in.Days))
	}
	issued, err := a.Guard.NewToken(r.Context(), r.Who.Actor, in.Name, scope)
	return apiIssuedToken{issued.ID, issued.Secret}, err
}
