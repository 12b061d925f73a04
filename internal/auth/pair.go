package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"voiced/internal/store"
)

const (
	pairingLife = 10 * time.Minute
	// codeLetters is Crockford's base 32, so eight of them are 40 bits.
	codeLetters = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)

var errWrongCode = refuse(http.StatusUnauthorized, "that code is wrong, has been used, or is over 10 minutes old")

// asTyped forgives spaces, dashes, and the letters that look like digits.
var asTyped = strings.NewReplacer(" ", "", "-", "", "O", "0", "I", "1", "L", "1")

func hashCode(code string) []byte {
	return hash(asTyped.Replace(strings.ToUpper(strings.TrimSpace(code))))
}

// OfferPairing makes a short code that signs one tablet in to a branch's kitchen.
func (g *Guard) OfferPairing(ctx context.Context, actor, branchID, name string) (Issued, error) {
	letters := make([]byte, 8)
	_, _ = rand.Read(letters) // which never fails
	for i, b := range letters {
		letters[i] = codeLetters[int(b)%len(codeLetters)]
	}
	code := string(letters[:4]) + "-" + string(letters[4:])
	pass := store.Pass{
		ID: newID("tablet"), Kind: store.Pairing, Hash: hashCode(code), Branch: branchID, Role: string(Kitchen),
		Name: name, MadeBy: actor, ExpiresAt: time.Now().Add(pairingLife),
	}
	return Issued{pass.ID, code, "/pair", pass.ExpiresAt}, g.store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.AddPass(ctx, pass); err != nil {
			return err
		}
		return tx.Log(ctx, store.Action{Branch: branchID, Actor: actor, Action: "offer_pairing", Subject: pass.ID})
	})
}

// Pair uses a pairing code. The tablet stays signed in until it is revoked.
func (g *Guard) Pair(w http.ResponseWriter, r *http.Request, code string) error {
	ctx := r.Context()
	if err := g.attempt(ctx, byAddress, hash("address "+address(r))); err != nil {
		return err
	}
	pass, err := g.store.Pass(ctx, store.Pairing, hashCode(code))
	if err == nil {
		err = g.begin(w, r, func(tx *store.Tx) (none store.Credential, err error) {
			if err := tx.LockBranch(ctx, pass.Branch); err != nil {
				return none, err
			}
			if _, err := tx.UsePass(ctx, store.Pairing, pass.Hash); err != nil {
				return none, err
			}
			tablet := store.Credential{ID: pass.ID, Kind: string(KindTablet), Actor: pass.ID, Name: pass.Name, Branch: pass.Branch, Role: pass.Role}
			return tablet, tx.Log(ctx, store.Action{Branch: pass.Branch, Actor: pass.ID, Action: "pair_tablet"})
		})
	}
	if errors.Is(err, store.ErrNoPass) {
		return errWrongCode
	}
	return err
}
