package auth

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"voiced/internal/store"
)

const (
	invitationLife = 7 * 24 * time.Hour
	resetLife      = 24 * time.Hour
)

var (
	errNotGrantable = refuse(http.StatusBadRequest, "the role must be kitchen, manager or owner")
	errRoleChanged  = refuse(http.StatusConflict, "someone has just changed this person's role: look again")
	errLastOwner    = refuse(http.StatusConflict, "a branch must keep an owner: make someone else one first")
	errNotTheirs    = refuse(http.StatusForbidden, "only an owner of every branch that this person works at, or the server's operator, can reset their password")
)

// Issued is a secret, at the one moment when it can be shown.
type Issued struct {
	ID, Secret string
	// Path, for a link, follows the server's origin.
	Path      string
	ExpiresAt time.Time
}

func (r Role) grantable() bool { return r == Kitchen || r == Manager || r == Owner }

// Invite makes a link that gives whoever uses it a role at a branch. name only says who it is meant for.
func (g *Guard) Invite(ctx context.Context, actor, branchID, name string, role Role) (Issued, error) {
	if !role.grantable() {
		return Issued{}, errNotGrantable
	}
	code := rand.Text()
	pass := store.Pass{
		ID: newID("invitation"), Kind: store.Invitation, Hash: hash(code), Branch: branchID, Role: string(role),
		Name: name, MadeBy: actor, ExpiresAt: time.Now().Add(invitationLife),
	}
	return Issued{pass.ID, code, "/join?code=" + code, pass.ExpiresAt}, g.store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.AddPass(ctx, pass); err != nil {
			return err
		}
		return tx.Log(ctx, store.Action{Branch: branchID, Actor: actor, Action: "invite", Subject: pass.ID, Detail: pass.Role})
	})
}

// OfferReset makes a link that sets a person's password. Whoever holds it can
// become that person, so its maker must own each of the person's branches.
func (g *Guard) OfferReset(ctx context.Context, who Principal, personID string) (Issued, error) {
	code := rand.Text()
	pass := store.Pass{ID: newID("reset"), Kind: store.Reset, Hash: hash(code), Person: personID, MadeBy: who.Actor, ExpiresAt: time.Now().Add(resetLife)}
	return Issued{pass.ID, code, "/reset?code=" + code, pass.ExpiresAt}, g.store.Transact(ctx, func(tx *store.Tx) error {
		person, err := tx.LockPerson(ctx, personID)
		if err != nil {
			return err
		}
		if len(person.Roles) == 0 && who.Kind != KindOperator {
			return store.ErrNoPerson
		}
		for branchID := range person.Roles {
			if !who.RoleAt(branchID).Includes(Owner) {
				return errNotTheirs
			}
			if err := tx.Log(ctx, store.Action{Branch: branchID, Actor: who.Actor, Action: "offer_reset", Subject: personID}); err != nil {
				return err
			}
		}
		return tx.AddPass(ctx, pass)
	})
}

// SetRole changes the role of someone who has one at a branch, or with an
// empty role takes it away. was, unless it is empty, must be the role that they have.
func (g *Guard) SetRole(ctx context.Context, who Principal, branchID, personID string, was, role Role) error {
	if role != "" && !role.grantable() {
		return errNotGrantable
	}
	return g.store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.LockBranch(ctx, branchID); err != nil {
			return err
		}
		person, err := tx.LockPerson(ctx, personID)
		if err != nil {
			return err
		}
		owners, err := tx.CountRole(ctx, branchID, string(Owner))
		switch has := Role(person.Roles[branchID]); {
		case err != nil:
			return err
		case has == "":
			return store.ErrNoPerson
		case was != "" && has != was:
			return errRoleChanged
		case has == role:
			return nil
		case has == Owner && owners == 1 && who.Kind != KindOperator:
			return errLastOwner
		}
		action := store.Action{Branch: branchID, Actor: who.Actor, Action: "set_role", Subject: personID, Detail: string(role)}
		if role == "" {
			action.Action = "remove_person"
		}
		if err := tx.SetRole(ctx, personID, branchID, string(role)); err != nil {
			return err
		}
		return tx.Log(ctx, action)
	})
}

// Scope is what an API token may do.
type Scope struct {
	Branch   string
	Role     Role
	ReadOnly bool
	// Areas, if there are any, are all that it reaches.
	Areas []string
	// ExpiresAt may be nil.
	ExpiresAt *time.Time
}

// NewToken makes an API token.
func (g *Guard) NewToken(ctx context.Context, actor, name string, scope Scope) (Issued, error) {
	if !scope.Role.grantable() {
		return Issued{}, errNotGrantable
	}
	id, token := newID("token"), tokenPrefix+rand.Text()
	return Issued{ID: id, Secret: token}, g.store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.AddCredential(ctx, store.Credential{
			ID: id, Kind: string(KindToken), Hash: hash(token), Actor: id, Name: name,
			Branch: scope.Branch, Role: string(scope.Role), ReadOnly: scope.ReadOnly, Areas: scope.Areas, ExpiresAt: scope.ExpiresAt,
		}); err != nil {
			return err
		}
		return tx.Log(ctx, store.Action{Branch: scope.Branch, Actor: actor, Action: "add_token", Subject: id, Detail: string(scope.Role)})
	})
}
