package auth

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/mail"
	"strings"
	"time"
	"unicode/utf8"

	"voiced/internal/store"
)

// limit is how many attempts a window allows. The count is shared by all nodes.
type limit struct {
	most   int
	window time.Duration
	fault  error
}

var (
	// byEmailHere is low, and byEmail is high so that a stranger elsewhere cannot easily lock a person out.
	byEmailHere = limit{10, 15 * time.Minute, errLocked}
	byEmail     = limit{100, 15 * time.Minute, errLocked}
	byAddress   = limit{120, time.Minute, refuse(http.StatusTooManyRequests, "there have been too many attempts from this address: wait a minute")}

	errLocked = refuse(http.StatusTooManyRequests, "there have been too many wrong passwords for this email: wait 15 minutes, or ask an owner for a reset link")

	// ErrWrongPassword is the same whether or not the email has an account.
	ErrWrongPassword = refuse(http.StatusUnauthorized, "the email or the password is wrong")
	// ErrSpentLink is for an invitation or a reset that cannot be used.
	ErrSpentLink = refuse(http.StatusNotFound, "this link has been used, was withdrawn or has expired: ask an owner for a new one")

	errOthersEmail = refuse(http.StatusUnauthorized, "that email has an account already: give its password to add this branch to it")
	errBadEmail    = refuse(http.StatusBadRequest, "an email must look like ana@example.com, in at most 254 characters")
	errBadName     = refuse(http.StatusBadRequest, "a name must have 1 to 80 characters")
)

// attempt counts before the check, so that guesses sent together are all counted.
func (g *Guard) attempt(ctx context.Context, l limit, key []byte) error {
	count, err := g.store.CountAttempt(ctx, key, l.window)
	if err == nil && count > l.most {
		return l.fault
	}
	return err
}

// address is the peer's. A header would be the guesser's to choose.
func address(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}

func emailKeys(r *http.Request, email string) [][]byte {
	return [][]byte{hash("here " + address(r) + " " + email), hash("email " + email)}
}

// CleanEmail is an email as it is stored.
func CleanEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// prove checks a password. With ErrWrongPassword, the person has an ID if the email is known.
func (g *Guard) prove(r *http.Request, email, password string) (store.Person, error) {
	ctx, keys := r.Context(), append([][]byte{hash("address " + address(r))}, emailKeys(r, email)...)
	for i, l := range []limit{byAddress, byEmailHere, byEmail} {
		if err := g.attempt(ctx, l, keys[i]); err != nil {
			return store.Person{}, err
		}
	}
	person, err := g.store.PersonByEmail(ctx, email)
	if err != nil && !errors.Is(err, store.ErrNoPerson) {
		return person, err
	}
	right, err := g.passwords.matches(ctx, password, person.Password)
	if err == nil && !right {
		err = ErrWrongPassword
	}
	return person, err
}

// sessionFor makes sure that the password has not been replaced since it was checked.
func sessionFor(r *http.Request, tx *store.Tx, person store.Person) (store.Credential, error) {
	now, err := tx.LockPerson(r.Context(), person.ID)
	if err != nil {
		return store.Credential{}, err
	}
	if now.Password != person.Password {
		return store.Credential{}, ErrWrongPassword
	}
	return session(r, KindPerson, person.ID), tx.ForgetAttempts(r.Context(), emailKeys(r, now.Email)...)
}

// SignInPerson gives the browser a session, if the password is right.
func (g *Guard) SignInPerson(w http.ResponseWriter, r *http.Request, email, password string) error {
	person, err := g.prove(r, CleanEmail(email), password)
	if err != nil {
		return err
	}
	return g.begin(w, r, func(tx *store.Tx) (store.Credential, error) { return sessionFor(r, tx, person) })
}

// Pass looks at an invitation or a reset, and leaves it unused: mail programs open links by themselves.
func (g *Guard) Pass(ctx context.Context, kind store.PassKind, code string) (store.Pass, error) {
	pass, err := g.store.Pass(ctx, kind, hash(code))
	return pass, spent(err)
}

func spent(err error) error {
	if errors.Is(err, store.ErrNoPass) {
		return ErrSpentLink
	}
	return err
}

// Join uses an invitation, for a new account or for the one that the email and password open, and signs the browser in.
func (g *Guard) Join(w http.ResponseWriter, r *http.Request, code, name, email, password string) error {
	ctx := r.Context()
	pass, err := g.Pass(ctx, store.Invitation, code)
	if err != nil {
		return err
	}
	person, isNew, err := g.joiner(r, strings.TrimSpace(name), CleanEmail(email), password)
	if err != nil {
		return err
	}
	return g.begin(w, r, func(tx *store.Tx) (none store.Credential, err error) {
		if err := tx.LockBranch(ctx, pass.Branch); err != nil {
			return none, err
		}
		if _, err := tx.UsePass(ctx, store.Invitation, pass.Hash); err != nil {
			return none, spent(err)
		}
		if isNew {
			if err := tx.AddPerson(ctx, person); err != nil {
				return none, err
			}
		}
		if err := grant(ctx, tx, person.ID, pass); err != nil {
			return none, err
		}
		return sessionFor(r, tx, person)
	})
}

func (g *Guard) joiner(r *http.Request, name, email, password string) (person store.Person, isNew bool, err error) {
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > 254 {
		return person, false, errBadEmail
	}
	switch person, err = g.prove(r, email, password); {
	case !errors.Is(err, ErrWrongPassword):
		return person, false, err
	case person.ID != "":
		return person, false, errOthersEmail
	case name == "" || utf8.RuneCountInString(name) > 80:
		return person, false, errBadName
	}
	hashed, err := g.passwords.hash(r.Context(), password)
	return store.Person{ID: newID("user"), Email: email, Name: name, Password: hashed}, true, err
}

// grant never lowers a role: an owner may open a cook's invitation to try it.
func grant(ctx context.Context, tx *store.Tx, personID string, pass store.Pass) error {
	person, err := tx.LockPerson(ctx, personID)
	if err != nil || Role(person.Roles[pass.Branch]).Includes(Role(pass.Role)) {
		return err
	}
	if err := tx.SetRole(ctx, personID, pass.Branch, pass.Role); err != nil {
		return err
	}
	return tx.Log(ctx, store.Action{Branch: pass.Branch, Actor: personID, Action: "accept_invitation", Subject: pass.ID, Detail: pass.Role})
}

// Reset uses a reset link: it sets the password, ends the person's sessions, and signs this browser in.
func (g *Guard) Reset(w http.ResponseWriter, r *http.Request, code, password string) error {
	pass, err := g.Pass(r.Context(), store.Reset, code)
	if err != nil {
		return err
	}
	return g.replacePassword(w, r, pass.Person, password, func(tx *store.Tx, _ store.Person) error {
		_, err := tx.UsePass(r.Context(), store.Reset, pass.Hash)
		return spent(err)
	})
}

// ChangePassword ends the person's sessions, and gives this browser a new one.
func (g *Guard) ChangePassword(w http.ResponseWriter, r *http.Request, personID, current, password string) error {
	person, err := g.store.Person(r.Context(), personID)
	if err == nil {
		person, err = g.prove(r, person.Email, current)
	}
	if errors.Is(err, ErrWrongPassword) {
		return refuse(http.StatusForbidden, "the current password is wrong")
	} else if err != nil {
		return err
	}
	return g.replacePassword(w, r, personID, password, func(_ *store.Tx, now store.Person) error {
		if now.Password != person.Password {
			return ErrSignedOut
		}
		return nil
	})
}

func (g *Guard) replacePassword(w http.ResponseWriter, r *http.Request, personID, password string, allow func(*store.Tx, store.Person) error) error {
	hashed, err := g.passwords.hash(r.Context(), password)
	if err != nil {
		return err
	}
	return g.begin(w, r, func(tx *store.Tx) (none store.Credential, err error) {
		person, err := tx.LockPerson(r.Context(), personID)
		if err == nil {
			err = allow(tx, person)
		}
		if err == nil {
			err = tx.SetPassword(r.Context(), personID, hashed)
		}
		if err != nil {
			return none, err
		}
		person.Password = hashed
		return sessionFor(r, tx, person)
	})
}
