package auth

import "slices"

// Role is what someone may do at a branch. Each includes those before it.
type Role string

// The roles. Only Kitchen, Manager and Owner can be granted.
const (
	// Anyone needs no credential, and SignedIn needs any.
	Anyone   Role = "anyone"
	SignedIn Role = "signed_in"
	Kitchen  Role = "kitchen"
	Manager  Role = "manager"
	Owner    Role = "owner"
	// Operator is whoever holds VOICED_API_TOKEN.
	Operator Role = "operator"
)

var ranks = []Role{Anyone, SignedIn, Kitchen, Manager, Owner, Operator}

// Valid reports whether r is one of the roles.
func (r Role) Valid() bool { return slices.Contains(ranks, r) }

// Includes reports whether r may do what least may.
func (r Role) Includes(least Role) bool {
	return least.Valid() && slices.Index(ranks, r) >= slices.Index(ranks, least)
}

// Kind is the kind of credential behind a request.
type Kind string

// The kinds.
const (
	KindOperator Kind = "operator"
	KindPerson   Kind = "person"
	KindTablet   Kind = "tablet"
	KindToken    Kind = "token"
)

// Principal is who is asking. The zero Principal is a stranger.
type Principal struct {
	Kind Kind
	// Actor stands for them in logs. It holds no personal data, and passes branch.CheckStaff.
	Actor string
	// Name is for showing.
	Name string
	// Roles is by branch. The operator has none, and needs none.
	Roles map[string]Role
	// ReadOnly and Areas narrow a token. With no Areas it reaches all.
	ReadOnly bool
	Areas    []string
	// Credential is the id of their session, tablet or token. The operator's bearer token has none.
	Credential string
	hash       []byte
}

// RoleAt returns their role at a branch, which is empty if they have none.
func (p Principal) RoleAt(branchID string) Role {
	if p.Kind == KindOperator {
		return Operator
	}
	return p.Roles[branchID]
}
