package order

import "time"

// Earlier is what an earlier call left behind: an unfinished order, or a cart
// that was never placed.
type Earlier struct {
	OrderID string `json:"order_id"`
	Stage   Stage  `json:"stage"`
	// Revision, Number and ReadyAt are zero for a StageCart.
	Revision int       `json:"revision,omitempty"`
	Number   int       `json:"number,omitempty"`
	ReadyAt  time.Time `json:"ready_at,omitzero"`

	Lines     []Line    `json:"lines,omitempty"`
	Name      Private   `json:"name,omitzero"`
	Phone     Private   `json:"phone,omitzero"`
	Allergies []Allergy `json:"allergies,omitempty"`
	Plan      Plan      `json:"plan,omitzero"`
	// Bill is nil for an order with no charges, and for a cart.
	Bill *Bill `json:"bill,omitempty"`
	// PayBy is set if a StagePending waits for payment by a texted link.
	PayBy time.Time `json:"pay_by,omitzero"`
}

// Allergy is what a caller said that they are allergic to.
type Allergy struct {
	Words Private `json:"words"`
	// Allergen is its name on a menu, or empty if menus do not list it.
	Allergen string `json:"allergen,omitempty"`
}

// Stage is how far an order has come, as a caller is told it.
type Stage string

// The stages.
const (
	StageCart Stage = "cart"
	// StagePending waits for a manager's approval, or for payment.
	StagePending   Stage = "pending"
	StagePlaced    Stage = "placed"
	StagePreparing Stage = "preparing"
	StageReady     Stage = "ready"
	StageDone      Stage = "done"
	StageCancelled Stage = "cancelled"
)

// Late reports whether the kitchen has the order and is past its time.
func (e Earlier) Late(now time.Time) bool {
	return (e.Stage == StagePlaced || e.Stage == StagePreparing) && now.After(e.ReadyAt)
}
