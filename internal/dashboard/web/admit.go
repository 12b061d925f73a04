package web

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/store"
)

// errNoBranches is for a page that someone with no branch at all has asked for.
var errNoBranches = errors.New("there is no branch to show")

// admit fills in who is asking and their branch, or says why they may not go on.
func (s *Site) admit(w http.ResponseWriter, r *Request, route Route) (err error) {
	if route.Role == auth.Anyone {
		if route.writes() {
			return s.Guard.CheckOrigin(r.Request)
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
	defer cancel()
	if r.Who, err = s.Guard.Identify(w, r.WithContext(ctx)); err != nil {
		return err
	}
	if err := s.limits.request(r.Who); err != nil {
		return err
	}
	r.Role = auth.SignedIn
	if r.Who.Kind == auth.KindOperator {
		r.Role = auth.Operator
	}
	if route.OfBranch() {
		if err := s.findBranch(ctx, r, route); err != nil {
			return err
		}
	}
	return permit(r, route)
}

func permit(r *Request, route Route) error {
	switch {
	case !r.Role.Includes(route.Role) && route.Role == auth.Operator:
		return Fail(http.StatusForbidden, "only this server's operator can do that, with VOICED_API_TOKEN")
	case !r.Role.Includes(route.Role):
		return Fail(http.StatusForbidden, "this needs the %s role, and yours at this branch is %s", route.Role, r.Role)
	case route.NoTokens && r.Who.Kind == auth.KindToken:
		return Fail(http.StatusForbidden, "a branch's API token cannot do that: it needs a person, or the operator")
	case r.Who.ReadOnly && (route.writes() || r.Header.Get("Upgrade") != ""):
		return Fail(http.StatusForbidden, "this token can only read")
	case r.Who.Kind == auth.KindToken && !route.inAPI() && len(r.Who.Areas) > 0:
		return Fail(http.StatusForbidden, "this token reaches only parts of the API")
	case len(r.Who.Areas) > 0 && !slices.Contains(r.Who.Areas, route.Area):
		return Fail(http.StatusForbidden, "this token does not reach the area %q", route.Area)
	}
	return nil
}

// findBranch answers for another restaurant's branch just as for one that does not exist.
func (s *Site) findBranch(ctx context.Context, r *Request, route Route) (err error) {
	id := r.Param("branch")
	if id == "" && !route.inAPI() {
		id = r.URL.Query().Get("branch")
	}
	if id == "" && route.Page {
		if id, err = s.firstBranch(ctx, r.Who, route.Role); err != nil {
			return err
		}
	}
	if r.Role = r.Who.RoleAt(id); r.Role == "" {
		return branch.ErrUnknown
	}
	r.Branch, err = s.Store.Snapshot(ctx, id)
	if route.Stream && store.Transient(err) { // An outage is told in the stream.
		r.Branch.ID, err = id, nil
	}
	return err
}

// firstBranch prefers one at which their role is enough.
func (s *Site) firstBranch(ctx context.Context, who auth.Principal, least auth.Role) (string, error) {
	theirs, err := s.BranchesOf(ctx, who)
	if err != nil {
		return "", err
	}
	if len(theirs) == 0 {
		return "", errNoBranches
	}
	at := slices.IndexFunc(theirs, func(b branch.Branch) bool { return who.RoleAt(b.ID).Includes(least) })
	return theirs[max(at, 0)].ID, nil
}

// BranchesOf returns the branches at which someone has a role, by id.
func (s *Site) BranchesOf(ctx context.Context, who auth.Principal) ([]branch.Branch, error) {
	all, err := s.Store.Branches(ctx)
	return slices.DeleteFunc(all, func(b branch.Branch) bool { return who.RoleAt(b.ID) == "" }), err
}
