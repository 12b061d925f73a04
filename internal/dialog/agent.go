package dialog

import (
	"voiced/internal/answer"
	"voiced/internal/phrase"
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
	names   *phrase.Pronouncer
}

// NewAgent indexes a menu.
func NewAgent(m *menu.Menu) *Agent {
	parser := understand.New(m)
	return &Agent{m, parser, orderfsm.New(m), answer.New(m, parser.Index()), phrase.NewPronouncer(m)}
}

// Menu is the menu that the agent is for.
func (a *Agent) Menu() *menu.Menu { return a.menu }

// Index is the parser's index of the menu.
func (a *Agent) Index() *retrieval.Index { return a.parser.Index() }

// Pronounce respells the menu's names in a text, for the voice.
func (a *Agent) Pronounce(text string) string { return a.names.Pronounce(text) }

// Pronounce is that of the call's agent.
func (d *Dialog) Pronounce(text string) string { return d.cfg.Agent.Pronounce(text) }

// KeyTerms are the words for a recogniser to favour, the most useful first.
func (a *Agent) KeyTerms() []string { return a.parser.KeyTerms() }
