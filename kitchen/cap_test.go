package kitchen

import (
	"slices"
	"testing"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/order"
)

// from makes a call come from a number, and give another for its order.
func (c *caller) from(number, given string) *caller {
	c.Phone.Text = given
	start := order.Input{Kind: order.InputStart, At: c.At, Phone: order.Private{Ref: c.CallID + "/from", Text: number}}
	must(c.shop.t, c.log.Append(c.shop.t.Context(), order.Record{CallID: c.CallID, Seq: 1, Actor: order.ActorCaller, Input: start, Private: []order.Private{start.Phone}}))
	c.seq++
	return c
}

func TestCapOnOpenOrders(t *testing.T) {
	const own, other, hotel = "+13125550177", "+13125550188", "+13125550199"
	s := newShop(t)
	must(t, s.store.SaveBranch(t.Context(), branch.Branch{ID: "main", SharedNumbers: []string{hotel}, Counter: branch.Counter{MaxOpen: 2}}))
	callers := make([]*caller, 6)
	for i := range callers {
		callers[i] = s.call(pies(1)).from(own, own)
	}
	together(len(callers), func(i int) {
		if o, err := callers[i].try(); err != nil || o.Status != order.OutcomePlaced && o.Refusal.Reason != order.RefusedTooMany {
			t.Errorf("got %+v, %v", o, err)
		}
		callers[i].seq++
	})
	open := s.wantOrders(2)[0]
	winner := callers[slices.IndexFunc(callers, func(c *caller) bool { return c.OrderID == open.ID })]

	s.call(pies(1)).from(own, other).want(order.OutcomeRefused)
	s.call(pies(1)).from(hotel, "3125550177").want(order.OutcomeRefused)
	s.call(pies(1)).from(other, other).want(order.OutcomePlaced)
	for range 3 {
		s.call(pies(1)).from(hotel, hotel).want(order.OutcomePlaced)
	}
	winner.revise(pies(2)).want(order.OutcomePlaced)
	must(t, winner.advance(open.Version+1, store.StatusCancelled))
	s.call(pies(1)).from(own, own).want(order.OutcomePlaced)
}

func TestHabitsAreThoseOfTheNumberThatCalled(t *testing.T) {
	const own, other = "+13125550177", "+13125550188"
	s := newShop(t)
	delivered := s.call(pies(1)).from(own, own)
	delivered.Handover = order.Handover{Delivery: true, Address: order.Private{Ref: "address", Text: "12 Elm Street, 60614"}}
	delivered.want(order.OutcomePlaced)
	s.call(pies(2)).from(own, own).want(order.OutcomePlaced)
	cancelled := s.call(pies(3)).from(own, own)
	cancelled.want(order.OutcomePlaced)
	cancelled.revise().want(order.OutcomeCancelled)
	s.call(pies(4)).from(other, own).want(order.OutcomePlaced)

	h, err := s.store.Habits(t.Context(), "main", own)
	if err != nil || len(h.Lines) != 1 || h.Lines[0].Quantity != 2 || h.Address != "12 Elm Street, 60614" || h.Open != 2 {
		t.Errorf("got %+v, %v", h, err)
	}
	must(t, delivered.log.Append(t.Context(), order.Record{
		CallID: delivered.CallID, Seq: delivered.seq, Actor: order.ActorSystem,
		Input: order.Input{Kind: order.InputEnd, At: delivered.At}, Events: []order.Event{{Kind: order.EventEnded, Ending: order.EndGoodbye}},
	}))
	must(t, s.store.EraseCalls(t.Context(), "main", "staff:7", []string{delivered.CallID}))
	if h, err = s.store.Habits(t.Context(), "main", own); err != nil || h.Address != "" {
		t.Errorf("after erasure, got %+v, %v", h, err)
	}
}
