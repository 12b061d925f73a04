package dialog

import (
	"context"
	"slices"
	"strings"

	"voiced/internal/understand"
	"voiced/order"
	"voiced/orderfsm"
)

func contextOf(s orderfsm.State) understand.Context {
	// These are heard just as the questions that they resemble.
	switch s.Asked.Kind {
	case order.AskOwner:
		s.Asked.Kind = order.AskName
	case order.AskSecond:
		s.Asked.Kind = order.AskConfirm
	case order.AskLeaveMessage:
		s.Asked.Kind = order.AskPerson
	}
	c := understand.Context{
		Cart: s.Cart, Focus: s.Focus, Asked: s.Asked, Mentioned: s.Mentioned,
		Named: !s.Name.IsZero(), Placed: s.Placed != nil, Held: s.Held,
		Delivering: s.Plan.Delivery(), Noted: Notes(s.Plan) != "",
	}
	if s.Plan.Delivery() && !s.Plan.SavedAddress {
		c.Address = s.Plan.Street.Text
	}
	return c
}

// evening is the hour from which "for tonight" may well mean now.
const evening = 15

// context adds what depends on the branch's clock. It reads the call's first snapshot, as Weigh may run beside a turn.
func (d *Dialog) context(s orderfsm.State) understand.Context {
	c, b, at := contextOf(s), &d.cfg.Branch, s.Plan.At
	if s.Asked.Kind == order.AskEarlier {
		at = s.Earlier.Plan.At
	}
	if !at.IsZero() {
		at = b.Local(at)
		c.Due = order.When{Timed: true, Exact: true, Hour: at.Hour(), Minute: at.Minute()}
	}
	if len(b.Hours) > 0 {
		hour := b.Local(d.cfg.Now()).Hour()
		c.Early = 5 <= hour && hour < evening
	}
	return c
}

// Weigh says how finished some words sound. It has no effects.
func (d *Dialog) Weigh(words string) Completeness { return d.weigh(Turn{Words: words}) }

// reading is what the parser made of a turn while it was weighed, which is nearly always the turn that follows.
type reading struct {
	at      *position
	words   string
	joined  bool
	intents []order.Intent
}

func (d *Dialog) weigh(turn Turn) Completeness {
	at := d.at.Load() // first, so that a step which lands meanwhile makes the reading stale
	turn, state := d.join(turn)
	words := turn.Words
	if state.Asked.Kind == order.AskMessage {
		return Unfinished // people pause in a message
	}
	weight, intents := d.cfg.Agent.parser.WeighAndParse(words, d.context(state))
	d.read.Store(&reading{at, words, turn.Continues, intents})
	if (weight == Complete || weight == Unplaced) && mayGoOn(words, state.Asked.Kind) {
		weight = Open
	}
	if _, card := withoutCard(words, wantsDigits(state.Asked.Kind), d.wary.Load() > 0); card {
		return weight
	}
	if weight != Unfinished && weight != Backchannel {
		d.warm(understand.Hearing{Words: words, Context: d.context(state), Intents: slices.Clone(intents)})
	}
	return weight
}

// understand returns the turn as the transcript will show it, and its meaning.
func (d *Dialog) understand(ctx context.Context, state orderfsm.State, turn Turn) understand.Hearing {
	parser := d.cfg.Agent.parser
	h := understand.Hearing{Context: d.context(state)}
	// The database stores neither bad UTF-8 nor NUL.
	h.Words = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(turn.Words, " "), "\x00", " "))
	if heard, card := d.hearCard(h, turn.Keys); card {
		return heard
	}
	switch {
	case turn.Keys != "":
		h.Words, h.Intents = "[keys "+turn.Keys+"]", d.keys(turn.Keys, h.Context)
		return h
	case h.Words == "":
		return h
	case state.Asked.Kind == order.AskMessage:
		h.Intents = []order.Intent{{Kind: order.IntentMessage, Words: order.Private{Text: h.Words}}}
		return h
	}
	if r := d.read.Swap(nil); r != nil && r.at == d.at.Load() && r.words == h.Words && r.joined == turn.Continues {
		h.Intents = r.intents
	} else {
		h.Intents = parser.Parse(h.Words, h.Context)
	}
	if h.Context.Asked.Kind == order.AskPerson && slices.ContainsFunc(h.Intents, goesOn) {
		// The caller passed over the offer of a person, and went back to the
		// order. A yes in there is then no answer to either question.
		state.Asked = d.cfg.Agent.machine.Next(state)
		h.Context = d.context(state)
		h.Intents = slices.DeleteFunc(parser.Parse(h.Words, h.Context), func(i order.Intent) bool { return i.Kind == order.IntentYes })
	}
	if slices.ContainsFunc(h.Intents, isUsual) {
		return d.withUsual(h)
	}
	return d.refine(ctx, h)
}

func goesOn(i order.Intent) bool {
	return !slices.Contains([]order.IntentKind{order.IntentYes, order.IntentNo, order.IntentPerson, order.IntentChat}, i.Kind)
}

// keys reads 1 as yes, 2 as no, 0 as a person, and more as the number that was asked for.
func (d *Dialog) keys(keys string, c understand.Context) []order.Intent {
	digits := strings.Trim(keys, "#*")
	switch {
	case digits == "0":
		return []order.Intent{{Kind: order.IntentPerson, Reason: order.HandoffAsked}}
	case (c.Asked.Kind == order.AskPhone || c.Asked.Kind == order.AskTicket || c.Asked.Kind == order.AskPostcode) && digits != "":
		return d.cfg.Agent.parser.Parse(digits, c)
	case digits == "1":
		return []order.Intent{{Kind: order.IntentYes}}
	case digits == "2":
		return []order.Intent{{Kind: order.IntentNo}}
	}
	return []order.Intent{{Kind: order.IntentUnclear}}
}
