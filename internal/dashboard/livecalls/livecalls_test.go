package livecalls_test

import (
	"slices"
	"testing"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/livecalls"
	"voiced/internal/dashboard/webtest"
	"voiced/order"
)

func TestOnePersonTakesACall(t *testing.T) {
	s := webtest.New(t, livecalls.Mount)
	s.AddBranch("hill", "Hill", s.Menu)
	cook, p, seq := s.As(auth.Kitchen, "quay"), s.Draft("Ana"), 0
	step := func(actor string, in order.Input, reply string, events ...order.Event) {
		t.Helper()
		seq++
		in.At = time.Now()
		if err := p.Log.Append(t.Context(), order.Record{
			CallID: p.CallID, Seq: seq, Actor: order.Actor(actor), MenuVersion: p.MenuVersion,
			Input: in, Events: events, Reply: webtest.Private(reply), Private: []order.Private{in.Words},
		}); err != nil {
			t.Fatal(err)
		}
	}
	live := func(api string) []livecalls.LiveCall {
		return webtest.JSON[struct{ Calls []livecalls.LiveCall }](s.Call("GET", api+"/live-calls", "", 200)).Calls
	}
	step("caller", order.Input{Kind: order.InputStart}, "Hi.", order.Event{Kind: order.EventStarted, OrderID: p.OrderID})
	step("caller", order.Input{Kind: order.InputTurn, Words: webtest.Private("two")}, "Two what?")
	step("caller", order.Input{Kind: order.InputTurn, Words: webtest.Private("two fries"), Replaces: true}, "Okay.")
	want := []livecalls.Utterance{{Speaker: "agent", Text: "Hi."}, {Speaker: "caller", Text: "two fries"}, {Speaker: "agent", Text: "Okay."}}
	if got := live(webtest.API); len(got) != 1 || !slices.Equal(got[0].Transcript, want) || len(live("/api/v1/branches/hill")) > 0 {
		t.Fatalf("the calls are %+v", got)
	}

	take := "/live-calls/" + p.CallID + "/take"
	s.Call("POST", "/api/v1/branches/hill"+take, "", 404)
	cook.Call("POST", webtest.API+take, "", 204)
	cook.Call("POST", webtest.API+take, "", 204)
	s.Call("POST", webtest.API+take, "", 409)
	if claim := webtest.Must(p.Log.Claim(t.Context())); claim.Actor != cook.Actor || live(webtest.API)[0].TakenBy != cook.Actor {
		t.Errorf("the claim is %+v", claim)
	}
	step(cook.Actor, order.Input{Kind: order.InputTake}, "One moment.", order.Event{Kind: order.EventEnded, Ending: order.EndHandoff})
	s.Call("POST", webtest.API+take, "", 409)

	// Nobody answered, and the call that is back is anyone's to take.
	step("system", order.Input{Kind: order.InputReturn}, "Sorry.", order.Event{Kind: order.EventReturned})
	s.Call("POST", webtest.API+take, "", 204)
}
