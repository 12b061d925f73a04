package dialog

import (
	"slices"

	"voiced/internal/phrase"
	"voiced/order"
	"voiced/orderfsm"
)

// Draft is a cart that a member of staff is typing.
type Draft struct {
	Lines []order.Line
	// Refusals say what could not be done, and Question is what must be answered before the cart can be placed.
	Refusals, Question string
	// Allergies are any that the last turn stated.
	Allergies []string
}

// typed are the intents that staff can mean. The rest steer a call.
var typed = []order.IntentKind{
	order.IntentEdit, order.IntentClarify, order.IntentPick, order.IntentYes, order.IntentNo, order.IntentStartOver,
	order.IntentOffMenu, order.IntentNotInCart, order.IntentForbidden, order.IntentUnclear, order.IntentTooLong,
}

// Draft puts lines through the guard, and then applies turns of words to them
// as a call would. It has no effects, and takes no notice of the hours.
func (a *Agent) Draft(lines []order.Line, soldOut, turns []string) Draft {
	var d Draft
	var refusals []order.Event
	state, _, _ := a.machine.Step(orderfsm.State{}, order.Input{Kind: order.InputStart, OrderID: "draft"})
	step := func(intents []order.Intent) {
		for i, intent := range intents {
			intents[i].Words.Ref = intent.Words.Text // The guard wants a reference, and nothing here is stored.
		}
		var events []order.Event
		state, events, _ = a.machine.Step(state, order.Input{Kind: order.InputTurn, Intents: intents, SoldOut: soldOut, Unstaffed: true})
		state.Asked, state.Ending = a.machine.Next(state), "" // Staff are never given up on.
		refusals = append(refusals, slices.DeleteFunc(events, func(e order.Event) bool {
			return e.Kind != order.EventRefused || e.Refusal.Reason == order.RefusedUnstaffed
		})...)
	}
	var intents []order.Intent
	for _, line := range lines {
		intents = append(intents, order.Intent{Kind: order.IntentEdit, Edit: order.Edit{Lines: []order.Line{line}}})
	}
	step(intents)
	state.Focus = state.Focus[max(0, len(state.Focus)-1):] // "No onions on that" means the last line.

	for i, words := range turns {
		if d.Allergies = nil; i > 0 {
			refusals = nil // They were shown when that turn was the last.
		}
		words, _ = withoutCard(words, false, false)
		intents = nil
		for _, intent := range a.parser.Parse(words, contextOf(state)) {
			if intent.Kind == order.IntentAllergy {
				d.Allergies = append(d.Allergies, intent.Words.Text)
			} else if slices.Contains(typed, intent.Kind) && (intent.Kind != order.IntentNo || state.Asked.Kind != order.AskMore) {
				intents = append(intents, intent)
			}
		}
		if len(intents)+len(d.Allergies) == 0 {
			intents = []order.Intent{{Kind: order.IntentUnclear, Words: order.Private{Text: words}}}
		}
		step(intents)
	}

	said := phrase.Compose(phrase.Scene{Menu: a.menu, Before: state, After: state, Events: refusals})
	d.Lines, d.Allergies, d.Refusals = state.Cart.Lines(), slices.Compact(d.Allergies), Reply{Phrases: said.Body}.Text()
	if state.Asked.Kind == order.AskChoice || state.Asked.Kind == order.AskWhich {
		d.Question = Reply{Phrases: said.Close}.Text()
	}
	return d
}
