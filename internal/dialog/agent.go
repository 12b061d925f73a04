package dialog

import (
	"voiced/internal/answer"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/orderfsm"
)

// Agent is all that is built once for a version of a menu, and shared by the
// calls that begin on it.
type Agent struct {
	menu    *menu.Menu
	parser  *understand.Parser
	machine *orderfsm.Machine
	desk    *answer.Desk
}

// NewAgent indexes a menu.
func NewAgent(m *menu.Menu) *Agent {
	return &Agent{m, understand.New(m), orderfsm.New(m), answer.New(m)}
}

// KeyTerms are the words for a recogniser to favour, the most useful first.
func (a *Agent) KeyTerms() []string { return a.parser.KeyTerms() }
