package store_test

import (
	"fmt"
	"testing"
	"time"

	"voiced/internal/store/storetest"
	"voiced/order"
)

func TestMissesKeepTheOfferAndDropAnUnfinishedTurn(t *testing.T) {
	s := storetest.Seeded(t, storetest.Database(t))
	log := storetest.Call(t, s, "main")
	for i, said := range []string{"cherry", "Cherry tart."} {
		words := order.Private{Ref: said, Text: said}
		record := order.Record{
			CallID: log.CallID(), Seq: i + 1, Private: []order.Private{words},
			Input: order.Input{Kind: order.InputTurn, At: time.Now(), Words: words, Replaces: i > 0, Intents: []order.Intent{
				{Kind: order.IntentOffMenu, Words: words},
				{Kind: order.IntentClarify, Readings: []order.Edit{{Lines: []order.Line{{SKU: "PIE", Quantity: 1}}}}},
			}},
			Events: []order.Event{{Kind: order.EventRefused, Refusal: order.Refusal{Reason: order.RefusedOffMenu, Words: words}}},
		}
		storetest.Must(t, log.Append(t.Context(), record))
		storetest.Must(t, log.Append(t.Context(), record)) // as after a lost reply
	}
	misses, err := s.Misses(t.Context(), "main")
	if err != nil || len(misses) != 1 || fmt.Sprintln(misses[0].Words, misses[0].Calls, misses[0].Offered) != "cherry tart 1 PIE\n" {
		t.Errorf("got %+v, %v", misses, err)
	}
}
