package settings

import (
	"crypto/rand"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// maxOwned is how many branches a person may own and still add one.
const maxOwned = 100

type apiBranches struct {
	Branches []apiBranch `json:"branches"`
}

type apiBranch struct {
	ID   string    `json:"id"`
	Name string    `json:"name"`
	Role auth.Role `json:"role" jsonschema:"enum=kitchen,enum=manager,enum=owner,enum=operator"`
}

type apiNewBranch struct {
	ID       string `json:"id,omitempty" jsonschema:"pattern=^[a-z0-9][a-z0-9_-]*$,maxLength=63" jsonschema_description:"Only the operator may choose it."`
	Name     string `json:"name" jsonschema:"minLength=1,maxLength=100"`
	TimeZone string `json:"time_zone" jsonschema:"maxLength=64,example=America/Chicago"`
}

func (a area) mountBranches() {
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: "/api/v1/branches", Role: auth.SignedIn, ID: "listBranches", Summary: "The branches at which the credential has a role",
	}, a.listBranches)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: "/api/v1/branches", Role: auth.SignedIn, NoTokens: true, Status: http.StatusCreated,
		ID: "addBranch", Summary: "Add a branch", Description: "An owner of any branch may, and owns the new one.",
		Faults: map[int]string{403: "They own no branch, or chose the id.", 409: "The id is taken, or they own too many."},
	}, a.addBranch)
}

func (a area) listBranches(r *web.Request, _ web.None) (apiBranches, error) {
	theirs, err := a.BranchesOf(r.Context(), r.Who)
	all := apiBranches{[]apiBranch{}}
	for _, b := range theirs {
		all.Branches = append(all.Branches, apiBranch{b.ID, b.Name, r.Who.RoleAt(b.ID)})
	}
	return all, err
}

func mayAdd(who auth.Principal, in apiNewBranch) error {
	owned := 0
	for _, role := range who.Roles {
		if role == auth.Owner {
			owned++
		}
	}
	switch {
	case who.Kind == auth.KindOperator:
	case owned == 0:
		return web.Fail(http.StatusForbidden, "only an owner can add a branch")
	case in.ID != "": // Being refused one would tell of another restaurant.
		return web.Fail(http.StatusForbidden, "only this server's operator can choose a branch's id")
	case owned >= maxOwned:
		return web.Fail(http.StatusConflict, "past %d branches, only this server's operator can add one", maxOwned)
	}
	return nil
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

func (a area) addBranch(r *web.Request, in apiNewBranch) (apiBranch, error) {
	if err := mayAdd(r.Who, in); err != nil {
		return apiBranch{}, err
	}
	b := branch.Branch{ID: in.ID, Name: strings.TrimSpace(in.Name), TimeZone: strings.TrimSpace(in.TimeZone)}
	if b.ID == "" {
		stem := notInID.ReplaceAllString(strings.ToLower(b.Name), "-")
		b.ID = strings.TrimPrefix(strings.Trim(stem[:min(len(stem), 30)], "-")+"-"+strings.ToLower(rand.Text()[:6]), "-")
	}
	if err := b.Validate(); err != nil {
		return apiBranch{}, web.Fail(http.StatusBadRequest, "%s", err)
	}
	ctx, made := r.Context(), apiBranch{b.ID, b.Name, auth.Operator}
	err := a.Store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.AddBranch(ctx, b); err != nil {
			return err
		}
		if r.Who.Kind == auth.KindPerson {
			made.Role = auth.Owner
			if _, err := tx.LockPerson(ctx, r.Who.Actor); err != nil {
				return err
			}
			if err := tx.SetRole(ctx, r.Who.Actor, b.ID, string(auth.Owner)); err != nil {
				return err
			}
		}
		return tx.Log(ctx, store.Action{Branch: b.ID, Actor: r.Who.Actor, Action: "add_branch", Subject: b.ID})
	})
	if errors.Is(err, store.ErrBranchExists) {
		err = web.Fail(http.StatusConflict, "%s", err)
	}
	return made, err
}
