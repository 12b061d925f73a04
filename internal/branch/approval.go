package branch

import (
	"fmt"

	"voiced/menu"
)

// Approval says which orders wait for a manager.
type Approval struct {
	// Over is the total above which an order waits. With zero, none does.
	Over menu.Money `json:"over,omitempty"`
}

// Version names the rules. Consent and approval both bind to it.
func (a Approval) Version() string {
	if a.Over == 0 {
		return ""
	}
	return fmt.Sprintf("over %d", a.Over)
}
