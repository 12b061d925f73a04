package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/order"
)

func TestCallsRaiseTasks(t *testing.T) {
	s := storetest.Seeded(t, storetest.Database(t))
	steps := func(log *store.CallLog, seq int, events ...order.Event) {
		t.Helper()
		for i, e := range events {
			r := order.Record{CallID: log.CallID(), Seq: seq + i, Input: order.Input{At: time.Now()}, Events: []order.Event{e}, Private: []order.Private{e.Words}}
			storetest.Must(t, log.Append(t.Context(), r))
			storetest.Must(t, log.Append(t.Context(), r)) // as after a lost reply
		}
	}
	want := func(want ...string) {
		t.Helper()
		tasks, err := s.Tasks(t.Context(), "main")
		var got []string
		for _, task := range slices.Backward(tasks) {
			got = append(got, fmt.Sprintf("%s/%s/%s/%s", task.Kind, task.Reason, task.Phone, task.Words))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("the tasks are %q, %v, want %q", got, err, want)
		}
	}
	ask := func(kind order.QuestionKind) order.Event {
		return order.Event{Kind: order.EventAsked, Question: order.Question{Kind: kind}}
	}
	hangUp, resume := order.Event{Kind: order.EventEnded, Ending: order.EndHangup}, order.Event{Kind: order.EventResumed}

	first := storetest.Call(t, s, "main")
	steps(first, 1, order.Event{Kind: order.EventStarted, OrderID: "cart", Words: order.Private{Ref: "a", Text: "0101"}}, ask(order.AskConfirm), ask(order.AskMore), hangUp)
	want()
	steps(first, 5, resume, ask(order.AskConfirm), hangUp)
	want("dropped_cart/hangup/0101/")
	steps(first, 8, resume)
	want()
	steps(first, 9, order.Event{Kind: order.EventEnded, Ending: order.EndSilence})
	want("dropped_cart/silence/0101/")

	second := storetest.Call(t, s, "main")
	steps(second, 1, order.Event{Kind: order.EventStarted, OrderID: "other", Earlier: &order.Earlier{OrderID: "cart"}}, order.Event{Kind: order.EventAdopted},
		order.Event{Kind: order.EventHandedOff, Reason: order.HandoffRefund},
		order.Event{Kind: order.EventMessage, Words: order.Private{Ref: "b", Text: "ring me"}},
		order.Event{Kind: order.EventPhoned, Words: order.Private{Ref: "c", Text: "0102"}})
	want("transfer/refund/0102/", "message//0102/ring me")
	storetest.Must(t, s.EraseCall(t.Context(), second.CallID()))
	want("transfer/refund//", "message///")
}
