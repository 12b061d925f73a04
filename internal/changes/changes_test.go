package changes_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/changes"
	"voiced/internal/demo"
	"voiced/internal/store"
	"voiced/internal/testenv"
	"voiced/order"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheStreamIsOrderedResumableAndImpersonal(t *testing.T) {
	ctx := t.Context()
	s, err := store.Open(ctx, testenv.OwnPostgres(t).URL()) // a slot outlives its database's users
	must(t, err)
	defer s.Close()
	must(t, s.SaveBranchAndMenu(ctx, branch.Branch{ID: "b"}, demo.Menu()))
	db, config := s.Changes()
	if slots, err := changes.Slots(ctx, db); err != nil || len(slots) != 0 {
		t.Fatalf("before opting in: %v, %v", slots, err)
	}
	must(t, changes.Subscribe(ctx, db, "reader"))
	must(t, changes.Subscribe(ctx, db, "reader"))

	begin := func(id string) (*store.CallLog, order.Record) {
		log, err := s.BeginCall(ctx, store.Call{ID: id, Branch: "b", Line: "test", At: time.Now()})
		must(t, err)
		words := order.Private{Ref: id + "/1", Text: "Zebulon"}
		input := order.Input{Kind: order.InputTurn, At: time.Now(), Words: words}
		return log, order.Record{CallID: id, Seq: 1, Actor: order.ActorCaller, MenuVersion: demo.Menu().Version(), Input: input, Private: []order.Private{words}}
	}
	// "slow" writes first and commits second.
	slow, slowStep := begin("slow")
	quick, quickStep := begin("quick")
	must(t, s.Transact(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.Append(ctx, slow, slowStep), quick.Append(ctx, quickStep))
	}))

	// next follows until one transaction has been taken, or refused.
	next := func(answer error) (got string) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		err := changes.Follow(ctx, config, "reader", func(rows []changes.Change) error {
			data, err := json.Marshal(rows)
			if err != nil || strings.Contains(string(data), "Zebulon") || !strings.Contains(string(data), `"kind":"turn"`) {
				t.Errorf("got %s, %v", data, err)
			}
			if got = fmt.Sprint(rows[0].Table, " ", rows[0].Row["call_id"]); answer == nil {
				stop()
			}
			return answer
		})
		if !errors.Is(err, answer) {
			t.Fatal(err)
		}
		return got
	}
	got := []string{next(errors.New("the output is full")), next(nil), next(nil)}
	if want := "call_records quick,call_records quick,call_records slow"; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %s", got, want)
	}

	var warnings strings.Builder
	watching, stop := context.WithCancel(ctx)
	changes.Watch(watching, db, 1, slog.New(slog.NewTextHandler(&warnings, nil)), func(held int64) {
		if stop(); held == 0 || !strings.Contains(warnings.String(), "slot=reader") {
			t.Errorf("an idle slot holds %d bytes, and the log says %q", held, &warnings)
		}
	})
	must(t, changes.Drop(ctx, db, "reader"))
	if changes.Drop(ctx, db, "reader") == nil {
		t.Error("the slot is still there")
	}
}
