package understand

import (
	"slices"

	"voiced/order"
	"voiced/retrieval"
)

// Hearing is a turn's words and what has been made of them so far.
type Hearing struct {
	Words   string
	Context Context
	Intents []order.Intent
	// Model is set if a language model was asked.
	Model order.ModelResult
}

// Unsettled reports whether some of the words found no use.
func (h Hearing) Unsettled() bool {
	return slices.ContainsFunc(h.Intents, func(i order.Intent) bool { return i.Kind == order.IntentUnclear || i.Kind == order.IntentOffMenu })
}

// Personal reports words that may hold an address or a note. They are for no model or search.
func (h Hearing) Personal() bool {
	return slices.Contains([]order.QuestionKind{order.AskAddress, order.AskAddressRight, order.AskPostcode, order.AskPickup}, h.Context.Asked.Kind) ||
		slices.ContainsFunc(h.Intents, func(i order.Intent) bool {
			return i.Kind == order.IntentAddress || i.Kind == order.IntentPostcode || i.Kind == order.IntentNote
		})
}

// Index is the parser's index of the menu.
func (p *Parser) Index() *retrieval.Index { return p.index }
