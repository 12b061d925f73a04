package dialog

import (
	"voiced/internal/answer"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/orderfsm"
	"voiced/retrieval"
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
	parser := understand.New(m)
	return &Agent{m, parser, orderfsm.New(m), answer.New(m, parser.Index())}
}

// Menu is the menu that the agent is for.
func (a *Agent) Menu() *menu.Menu { return a.menu }

// Index is the parser's index of the menu.
func (a *Agent) Index() *retrieval.Index { return a.parser.Index() }

// KeyTerms are the words for a recogniser to favour, the most useful first.
func (a *Agent) KeyTerms() []string { return a.parser.KeyTerms() }
