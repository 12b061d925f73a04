package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// Cost is argon2id's. A hash keeps the cost that it was made with.
type Cost struct{ KiB, Passes uint32 }

// defaultCost is OWASP's advice.
var defaultCost = Cost{KiB: 19 << 10, Passes: 2}

const (
	minPassword = 10
	maxPassword = 200
	hashBytes   = 32
	// hashWait is how long a sign-in waits for its turn.
	hashWait = 3 * time.Second
)

var (
	errPasswordLength = refuse(http.StatusBadRequest, fmt.Sprintf("a password must have %d to %d characters", minPassword, maxPassword))
	errBusy           = refuse(http.StatusTooManyRequests, "too many people are signing in at once: try again in a moment")
)

// hasher hashes one password at a time, so that a flood of sign-ins leaves the processors to calls.
type hasher struct {
	cost Cost
	turn chan struct{}
}

func newHasher(c Cost) *hasher { return &hasher{cmp.Or(c, defaultCost), make(chan struct{}, 1)} }

var unpadded = base64.RawStdEncoding

func (h *hasher) derive(ctx context.Context, password string, salt []byte, c Cost) ([]byte, error) {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-time.After(hashWait):
		return nil, errBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they write an accent.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.Passes, c.KiB, 1, hashBytes), nil
}

// hash returns a new password's hash, in the PHC string format.
func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < minPassword || n > maxPassword {
		return "", errPasswordLength
	}
	salt := make([]byte, 16)
	_, _ = rand.Read(salt) // which never fails
	key, err := h.derive(ctx, password, salt, h.cost)
	return fmt.Sprintf("$argon2id$v=19$m=%d,t=%d,p=1$%s$%s", h.cost.KiB, h.cost.Passes, unpadded.EncodeToString(salt), unpadded.EncodeToString(key)), err
}

// matches takes as long with no stored hash, so the time does not tell who has an account.
func (h *hasher) matches(ctx context.Context, password, stored string) (bool, error) {
	if stored == "" {
		_, err := h.derive(ctx, password, nil, h.cost)
		return false, err
	}
	var c Cost
	var rest string
	_, err := fmt.Sscanf(stored, "$argon2id$v=19$m=%d,t=%d,p=1$%s", &c.KiB, &c.Passes, &rest)
	saltText, keyText, _ := strings.Cut(rest, "$")
	salt, badSalt := unpadded.DecodeString(saltText)
	want, badKey := unpadded.DecodeString(keyText)
	if errors.Join(err, badSalt, badKey) != nil || c.Passes == 0 {
		return false, errors.New("a stored password is not an argon2id hash")
	}
	got, err := h.derive(ctx, password, salt, c)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}
