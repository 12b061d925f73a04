package dialog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"voiced/internal/answer"
	"voiced/internal/phrase"
	"voiced/order"
	"voiced/orderfsm"
)

// step is one input, decided but not yet durable.
type step struct {
	before, after position
	// from is the state that the machine steps from: unlike before, it still has a turn that is being replaced.
	from    orderfsm.State
	record  order.Record
	effects []orderfsm.Effect
	answers [][]string
}

var actors = map[order.InputKind]order.Actor{
	order.InputStart: order.ActorCaller, order.InputTurn: order.ActorCaller,
	order.InputSilence: order.ActorSystem, order.InputEnd: order.ActorSystem,
	order.InputResume: order.ActorSystem, order.InputReturn: order.ActorSystem,
	order.InputOutcome: order.ActorKitchen,
}

func (d *Dialog) step(from position, in order.Input) step {
	if in.At.IsZero() {
		in.At = d.cfg.Now().UTC().Truncate(time.Microsecond) // as the database keeps it
	}
	in.Closed = !d.branch.OpenAt(in.At)
	in.Diverted = d.branch.Pause.ToStaff && d.branch.PausedAt(in.At)
	in.Rules = d.branch.Approval.Version()
	in.Unstaffed = !d.cfg.CanTransfer || d.branch.StaffNumber == ""

	s := step{before: from, after: from, from: from.state}
	if in.Replaces {
		s.before.state, _ = from.state.BeforeTurn()
		s.before.last = from.part.last
	}
	in.SoldOut = d.soldOut(s.before.state, in.At)
	s.after.part = partOf(in, s.before.last)
	s.after.seq++
	s.after.refs = map[string]string{}
	maps.Copy(s.after.refs, from.refs)
	s.record = order.Record{
		CallID: d.cfg.CallID, Seq: s.after.seq, Actor: cmp.Or(order.Actor(in.Staff), actors[in.Kind]),
		MenuVersion: d.cfg.Agent.menu.Version(), PolicyVersion: d.branch.PolicyVersion, MachineVersion: orderfsm.Version,
	}
	in.Phone, in.Words = s.seal(in.Phone.Text), s.seal(in.Words.Text)
	in = d.recall(s.before.state.Plan, in)
	for i := range in.Intents {
		in.Intents[i].Words = s.seal(in.Intents[i].Words.Text)
	}
	in.Earlier = s.sealEarlier(in.Earlier)
	if in.Saved != nil {
		s.sealPlan(in.Saved)
	}
	d.decide(&s, in)
	return s
}

// seal gives a private text its reference. The same text keeps the same one,
// which is how the machine knows that a repeated name is no change.
func (s *step) seal(text string) order.Private {
	if text == "" {
		return order.Private{}
	}
	p := order.Private{Ref: s.after.refs[text], Text: text}
	if p.Ref == "" {
		p.Ref = fmt.Sprintf("%s/%d/%d", s.record.CallID, s.record.Seq, len(s.record.Private)+1)
		s.after.refs[text] = p.Ref
		s.record.Private = append(s.record.Private, p)
	}
	return p
}

// sealEarlier gives an earlier call's texts references in this call, so that
// each call's log stands alone.
func (s *step) sealEarlier(given *order.Earlier) *order.Earlier {
	if given == nil {
		return nil
	}
	e := *given
	e.Name, e.Phone, e.Allergies = s.seal(e.Name.Text), s.seal(e.Phone.Text), slices.Clone(e.Allergies)
	for i := range e.Allergies {
		e.Allergies[i].Words = s.seal(e.Allergies[i].Words.Text)
	}
	s.sealPlan(&e.Plan)
	return &e
}

func (s *step) sealPlan(p *order.Plan) {
	p.Street, p.Postcode, p.SavedNote = s.seal(p.Street.Text), s.seal(p.Postcode.Text), s.seal(p.SavedNote.Text)
}

func (d *Dialog) answer(ctx context.Context, s step) [][]string {
	var answers [][]string
	for _, e := range s.record.Events {
		if e.Kind != order.EventInquired || phrase.TellsOwn(e.Inquiry.Topic) {
			continue
		}
		q := answer.Question{Inquiry: e.Inquiry, Words: e.Words.Text, Branch: d.branch, Now: s.record.Input.At, Cart: s.after.state.Cart, Finder: d.finder()}
		q.Branch.SoldOut = s.record.Input.SoldOut
		q.Allergies, q.Plan, q.ByLink = s.after.state.Allergies, s.after.state.Plan, d.cfg.Agent.machine.PaysByLink(s.after.state)
		if placed := s.after.state.Placed; placed != nil {
			q.Placed = &placed.Outcome
		}
		answers = append(answers, d.cfg.Agent.desk.Answer(ctx, q))
	}
	return answers
}

// speak puts a step into words, and completes its record with them.
func (d *Dialog) speak(s step) (position, order.Record, Reply) {
	if s.record.Input.Kind == order.InputEnd {
		return s.after, s.record, Reply{}
	}
	m, state := d.cfg.Agent.menu, s.after.state
	stands, bill := d.cfg.Agent.machine.Stands(state), d.cfg.Agent.machine.Bill(state)
	said := phrase.Compose(phrase.Scene{
		Menu: m, Branch: d.branch.Branch, SoldOut: s.record.Input.SoldOut, Now: s.record.Input.At,
		Before: s.before.state, After: state, Events: s.record.Events, Stands: stands,
		Bill: bill, ByLink: d.cfg.Agent.machine.PaysByLink(state), Lead: d.lead(state.Plan), CanText: d.branch.CanText,
		Answers: s.answers, Last: s.before.last,
	})
	reply := Reply{Phrases: slices.Concat(said.Body, said.Close), Asked: state.Asked.Kind, Unsure: said.Unsure, Joined: s.record.Input.Replaces}
	if s.record.Input.Kind != order.InputSilence {
		s.after.last = said.Body
	}
	s.record.Reply = s.seal(reply.Text())

	lines := state.Cart.Lines()
	reply.Cart = Cart{Lines: order.Ticket(m, lines), Charges: bill.Charges, Total: m.Currency.Format(bill.Total), Currency: string(m.Currency)}
	if stands && state.Placed.Outcome.Status == order.OutcomePlaced {
		reply.Cart.Number = state.Placed.Outcome.Number
	}
	reply.Cart.Pending = stands && state.Placed.Outcome.Status == order.OutcomePending
	if state.Held {
		reply.Then = Hold
	}
	for _, effect := range s.effects {
		switch effect.Kind {
		case orderfsm.EffectHangUp:
			reply.Then = HangUp
		case orderfsm.EffectTransfer:
			reply.Then, reply.StaffNumber = Transfer, d.branch.StaffNumber
		}
	}
	return s.after, s.record, reply
}
