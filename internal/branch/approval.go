package branch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"voiced/menu"
)

// Approval says which orders wait for a manager.
type Approval struct {
	// Over is the total above which an order waits. With zero, none does.
	Over menu.Money `json:"over,omitempty"`
	// Managers, if there are any, are the ids of the only people who may decide.
	Managers []string `json:"managers,omitempty"`
	// Minutes is how soon the caller is to hear. Zero is the default: see Within.
	Minutes int `json:"minutes,omitempty"`
}

const (
	defaultWithin = 10 * time.Minute
	maxManagers   = 100
)

// Version names the rules. Consent and approval both bind to it.
func (a Approval) Version() string {
	if a.Over == 0 {
		return ""
	}
	version := fmt.Sprintf("over %d", a.Over)
	if len(a.Managers) > 0 {
		version += " by " + strings.Join(slices.Compact(slices.Sorted(slices.Values(a.Managers))), ",")
	}
	if a.Within() != defaultWithin {
		version += fmt.Sprintf(" within %d", a.Minutes)
	}
	return version
}

// Needed reports whether an order with this total waits.
func (a Approval) Needed(total menu.Money) bool { return a.Over > 0 && total > a.Over }

// Within is how soon a caller is to hear.
func (a Approval) Within() time.Duration {
	if a.Minutes == 0 {
		return defaultWithin
	}
	return time.Duration(a.Minutes) * time.Minute
}

// MayDecide reports whether actor may approve or reject an order that waits.
// Rules that name nobody leave it to whoever has the role, which is for the caller to check.
func (a Approval) MayDecide(actor string) bool {
	return CheckStaff(actor) == nil && (len(a.Managers) == 0 || slices.Contains(a.Managers, actor))
}

var validStaff = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:-]{0,62}$`)

// CheckStaff refuses what cannot be the id of a member of staff, such as the
// names under which the agent acts.
func CheckStaff(id string) error {
	if !validStaff.MatchString(id) {
		return fmt.Errorf("the staff id %.70q must be 1 to 63 letters, digits or _ . : -", id)
	}
	if kind, _, _ := strings.Cut(strings.ToLower(id), ":"); slices.Contains([]string{"agent", "caller", "kitchen", "receiver", "system"}, kind) {
		return fmt.Errorf("%q is kept for voiced itself, and cannot be a staff id", id)
	}
	return nil
}

func (a Approval) validate() error {
	switch {
	case a.Over < 0:
		return errors.New("the total that needs approval is negative")
	case len(a.Managers) > maxManagers:
		return fmt.Errorf("%d managers are more than %d", len(a.Managers), maxManagers)
	case a.Minutes < 0 || a.Minutes > 240:
		return fmt.Errorf("%d minutes to decide is outside 1 to 240", a.Minutes)
	}
	for _, id := range a.Managers {
		if err := CheckStaff(id); err != nil {
			return err
		}
	}
	return nil
}
