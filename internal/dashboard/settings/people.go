package settings

import (
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

// role is one that can be granted.
type role auth.Role

type apiPeople struct {
	People      []apiPerson     `json:"people"`
	Invitations []apiInvitation `json:"invitations" jsonschema_description:"Those not used yet."`
}

type apiPerson struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email"`
	Role  role   `json:"role"`
}

type apiInvitation struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Role      role      `json:"role"`
	ExpiresAt time.Time `json:"expires_at"`
}

type apiNewInvitation struct {
	Name string `json:"name" jsonschema:"minLength=1,maxLength=80" jsonschema_description:"Who it is meant for."`
	Role role   `json:"role"`
}

type apiLink struct {
	ID        string    `json:"id"`
	Link      string    `json:"link" jsonschema_description:"It works once, for whoever holds it, and is not shown again."`
	ExpiresAt time.Time `json:"expires_at"`
}

type apiRoleChange struct {
	Role role `json:"role"`
	Was  role `json:"was" jsonschema_description:"Their role as last read."`
}

// granting is a route that changes who gets in.
func granting(method, path string, least auth.Role, id, summary string) web.Route {
	return web.Route{Method: method, Path: web.Branch + path, Role: least, ID: id, Summary: summary, NoTokens: true}
}

// issuing is one that answers with a secret.
func issuing(path string, least auth.Role, id, summary string) web.Route {
	route := granting(http.MethodPost, path, least, id, summary)
	route.Status, route.Secret, route.Logged = http.StatusCreated, true, true
	route.Faults = map[int]string{409: "The branch has too many."}
	return route
}

func (a area) mountPeople() {
	web.Enum(a.Area, role(auth.Kitchen), role(auth.Manager), role(auth.Owner))
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: web.Branch + "/people", Role: auth.Owner, ID: "listPeople", Summary: "Those who have a role, or an invitation"}, a.listPeople)
	web.API(a.Area, issuing("/invitations", auth.Owner, "invite", "Make a link that gives a role"), func(r *web.Request, in apiNewInvitation) (apiLink, error) {
		issued, err := a.Guard.Invite(r.Context(), r.Who.Actor, r.Branch.ID, in.Name, auth.Role(in.Role))
		return a.link(r, issued), err
	})
	web.API(a.Area, granting(http.MethodDelete, "/invitations/{invitation}", auth.Owner, "withdrawInvitation", "Withdraw an invitation"),
		func(r *web.Request, none web.None) (web.None, error) {
			return none, a.Store.Withdraw(r.Context(), r.Branch.ID, r.Param("invitation"))
		})
	reset := issuing("/people/{person}/reset", auth.Owner, "offerReset", "Make a link that sets a person's password")
	reset.Faults = map[int]string{403: "The person also works at a branch that the asker does not own."}
	web.API(a.Area, reset, a.offerReset)

	change := granting(http.MethodPut, "/people/{person}/role", auth.Owner, "setRole", "Change a person's role")
	remove := granting(http.MethodDelete, "/people/{person}", auth.Owner, "removePerson", "Take a person's role away")
	change.Logged, change.Faults = true, map[int]string{409: "Their role has changed since, or they are the last owner."}
	remove.Logged, remove.Faults = true, map[int]string{409: "They are the last owner."}
	web.API(a.Area, change, func(r *web.Request, in apiRoleChange) (web.None, error) {
		return web.None{}, a.Guard.SetRole(r.Context(), r.Who, r.Branch.ID, r.Param("person"), auth.Role(in.Was), auth.Role(in.Role))
	})
	web.API(a.Area, remove, func(r *web.Request, none web.None) (web.None, error) {
		return none, a.Guard.SetRole(r.Context(), r.Who, r.Branch.ID, r.Param("person"), "", "")
	})
}

func (a area) link(r *web.Request, issued auth.Issued) apiLink {
	return apiLink{issued.ID, a.Guard.Origin(r.Request) + issued.Path, issued.ExpiresAt.UTC()}
}

func (a area) listPeople(r *web.Request, _ web.None) (apiPeople, error) {
	all := apiPeople{[]apiPerson{}, []apiInvitation{}}
	people, err := a.Store.People(r.Context(), r.Branch.ID)
	if err != nil {
		return all, err
	}
	for _, p := range people {
		all.People = append(all.People, apiPerson{p.ID, p.Name, p.Email, role(p.Roles[r.Branch.ID])})
	}
	invitations, err := a.Store.Invitations(r.Context(), r.Branch.ID)
	for _, i := range invitations {
		all.Invitations = append(all.Invitations, apiInvitation{i.ID, i.Name, role(i.Role), i.ExpiresAt.UTC()})
	}
	return all, err
}

func (a area) offerReset(r *web.Request, _ web.None) (apiLink, error) {
	person, err := a.Store.Person(r.Context(), r.Param("person"))
	if err != nil {
		return apiLink{}, err
	}
	if person.Roles[r.Branch.ID] == "" {
		return apiLink{}, web.Fail(http.StatusNotFound, "this branch has no such person")
	}
	issued, err := a.Guard.OfferReset(r.Context(), r.Who, person.ID)
	return a.link(r, issued), err
}
