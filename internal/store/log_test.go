package store_test

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/order"
)

var noon = time.Date(2026, 3, 6, 12, 0, 0, 0, time.UTC)

func turn(log *store.CallLog, seq int, text string) order.Record {
	words := order.Private{Ref: fmt.Sprintf("%s/%d/words", log.CallID(), seq), Text: text}
	reply := order.Private{Ref: fmt.Sprintf("%s/%d/reply", log.CallID(), seq), Text: "Thanks, " + text}
	return order.Record{
		CallID: log.CallID(), Seq: seq, Actor: order.ActorCaller, MenuVersion: "m", PolicyVersion: 2, MachineVersion: 3,
		Input:  order.Input{Kind: order.InputTurn, At: noon, Words: words, Intents: []order.Intent{{Kind: order.IntentName, Words: words}}},
		Events: []order.Event{{Kind: order.EventRefused, Refusal: order.Refusal{Reason: order.RefusedSKU, SKU: "nul\x00", Words: words}}},
		Reply:  reply, Private: []order.Private{words},
	}
}

func wantRecords(t *testing.T, s *store.Store, log *store.CallLog, want ...order.Record) {
	t.Helper()
	got, err := s.Records(t.Context(), log.CallID())
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestACallBeginsOnce(t *testing.T) {
	s, ctx := storetest.Seeded(t, storetest.Database(t)), t.Context()
	for _, c := range []struct {
		id, branch, line, carrier string
		want                      error
	}{
		{"a", "main", "twilio", "CA1", nil},
		{"b", "main", "twilio", "CA1", store.ErrCallExists},
		{"a", "main", "twilio", "CA2", store.ErrCallExists},
		{"c", "main", "sip", "CA1", nil},
		{"d", "main", "browser", "", nil},
		{"e", "main", "browser", "", nil},
		{"f", "none", "browser", "", branch.ErrUnknown},
	} {
		_, err := s.BeginCall(ctx, store.Call{ID: c.id, Branch: c.branch, Line: c.line, CarrierID: c.carrier, At: noon})
		wantError(t, err, c.want)
	}
	_, err := s.Records(ctx, "b")
	wantError(t, err, store.ErrNoCall)
}

func TestAppend(t *testing.T) {
	s, ctx := storetest.Seeded(t, storetest.Database(t)), t.Context()
	log := storetest.Call(t, s, "main")
	first, second, last := turn(log, 1, "Zoë"), turn(log, 2, "O'Hara"), turn(log, 3, "bye")
	last.Events = []order.Event{{Kind: order.EventHandedOff, Reason: order.HandoffRefund}, {Kind: order.EventEnded, Ending: order.EndHandoff}}

	must(t, log.Append(ctx, first, second))
	must(t, log.Append(ctx, second))
	other := second
	other.Events = nil
	wantError(t, log.Append(ctx, other), store.ErrSeq)
	wantError(t, log.Append(ctx, turn(log, 0, "none")), store.ErrSeq)
	wantError(t, log.Append(ctx, last, turn(log, 5, "gap")), store.ErrSeq)
	reused := turn(log, 3, "someone else")
	reused.Private[0].Ref = first.Private[0].Ref
	wantMessage(t, log.Append(ctx, reused), "already in use")
	wantMessage(t, storetest.Call(t, s, "main").Append(ctx, first), "cannot go in the log")
	wantRecords(t, s, log, first, second)

	heir, err := s.TakeOver(ctx, log.CallID())
	must(t, err)
	wantError(t, log.Append(ctx, last), store.ErrFenced)
	must(t, heir.Append(ctx, last))
	wantRecords(t, s, log, first, second, last)
	if c, err := s.Call(ctx, log.CallID()); err != nil || c.Seq != 3 || c.EndedAt != noon || c.Ending != order.EndHandoff || c.Handoff != order.HandoffRefund {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTextsAreCleanedAndErased(t *testing.T) {
	s, ctx := storetest.Seeded(t, storetest.Database(t)), t.Context()
	log, other := storetest.Call(t, s, "main"), storetest.Call(t, s, "main")
	must(t, log.Append(ctx, turn(log, 1, "a\x00b\xff")))
	must(t, other.Append(ctx, turn(other, 1, "kept")))
	wantRecords(t, s, log, turn(log, 1, "a\uFFFDb\uFFFD"))

	must(t, s.EraseCall(ctx, log.CallID()))
	must(t, log.Append(ctx, turn(log, 1, "a\x00b\xff"))) // a late retry
	erased := turn(log, 1, "")
	erased.Reply.Text = ""
	wantRecords(t, s, log, erased)
	wantRecords(t, s, other, turn(other, 1, "kept"))
}

func TestAppendOverAFaultyLink(t *testing.T) {
	link, ctx := storetest.NewLink(t, storetest.Database(t)), t.Context()
	s := storetest.Seeded(t, link.URL)
	log := storetest.Call(t, s, "main")
	cut := link.Once("lost reply", storetest.CutReply, storetest.Pass)
	must(t, log.Append(ctx, turn(log, 1, "lost reply")))
	if !cut() {
		t.Fatal("no reply was cut")
	}
	wantRecords(t, s, log, turn(log, 1, "lost reply"))

	// The least of a few, since a connection is sometimes checked or prepared first.
	var requests atomic.Int32
	link.Rule(func([]byte) storetest.Fault { requests.Add(1); return storetest.Pass })
	least := int32(100)
	for seq := 2; seq < 12; seq += 2 {
		requests.Store(0)
		must(t, log.Append(ctx, turn(log, seq, "one"), turn(log, seq+1, "two")))
		least = min(least, requests.Load())
	}
	if least != 1 {
		t.Errorf("an append took %d round trips", least)
	}
}

func TestAppendLeavesASilentConnection(t *testing.T) {
	t.Parallel()
	link := storetest.NewLink(t, storetest.Database(t))
	s := storetest.Seeded(t, link.URL)
	log := storetest.Call(t, s, "main")
	hung := link.Once("swallowed", storetest.Hang, storetest.Pass)
	must(t, log.Append(t.Context(), turn(log, 1, "swallowed")))
	if !hung() {
		t.Fatal("no request hung")
	}
	wantRecords(t, s, log, turn(log, 1, "swallowed"))
}

func TestHistoryIsAppendOnly(t *testing.T) {
	db := storetest.Database(t)
	storetest.Seeded(t, db)
	sql := storetest.SQL(t, db)
	for table, column := range map[string]string{
		"call_records": "actor", "order_events": "actor", "order_revisions": "digest",
		"menus": "content", "branch_menus": "saved_at", "branch_policies": "settings",
	} {
		for _, statement := range []string{"UPDATE " + table + " SET " + column + " = " + column, "DELETE FROM " + table, "TRUNCATE " + table + " CASCADE"} {
			_, err := sql.Exec(t.Context(), statement)
			wantMessage(t, err, table+" is append-only")
		}
	}
}
