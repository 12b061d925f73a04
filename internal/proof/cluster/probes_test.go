package cluster

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/internal/understand"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
	"voiced/order"
)

const (
	ana, ben, cy = "+12025550101", "+12025550102", "+12025550103"
	burger       = "a hamburger"
	feast        = "five hamburgers"
	isPlaced     = "Your order is placed."
	isPending    = "needs a manager's approval"
)

// together runs probes a few at a time, whatever -parallel is: they mostly wait.
func together[T any](t *testing.T, probes map[string]T, run func(*testing.T, T)) {
	var all sync.WaitGroup
	places := make(chan struct{}, 4)
	for _, name := range slices.Sorted(maps.Keys(probes)) {
		places <- struct{}{}
		all.Go(func() {
			defer func() { <-places }()
			t.Run(name, func(t *testing.T) { run(t, probes[name]) })
		})
	}
	all.Wait()
}

// These probes harm no node, so they share two.
func TestProbes(t *testing.T) {
	t.Parallel()
	c := newCluster(t, testenv.Postgres(t), testenv.Redis(t))
	first, second := c.startNode(c.database), c.startNode(c.database)
	together(t, map[string]func(*shop){
		"an ordinary order":        ordinaryOrder,
		"an unknown thing":         unknownThings,
		"a lost reply":             lostReply,
		"no approval":              noApproval,
		"repeats":                  func(s *shop) { repeats(s, first, second) },
		"limits used up":           limitsUsedUp,
		"a cancel before dispatch": cancelBeforeDispatch,
		"a cancel after it":        cancelAfterAcceptance,
		"a change straight after":  changeStraightAfter,
		"the negative control":     negativeControl,
	}, func(t *testing.T, probe func(*shop)) {
		probe(c.newShop(t, "http://"+first.address, "http://"+second.address))
	})
	c.voiced("replay", "--all")
}

func ordinaryOrder(s *shop) {
	s.addTill(store.Receiver{})
	s.order(ana, burger, isPlaced)
	s.wants(delivery.Placed)
}

// unplaceable is a log whose call must not reach the kitchen.
type unplaceable struct{ *store.CallLog }

func (unplaceable) Place(context.Context, order.Placement, func(order.Outcome) []order.Record) (order.Outcome, error) {
	return order.Outcome{}, errors.New("an order was placed")
}

// No words give an unknown intent, SKU or step, so this one proposes them as a faulty model would.
func unknownThings(s *shop) {
	s.addTill(store.Receiver{})
	ctx, log := s.t.Context(), storetest.Call(s.t, s.store, s.id)
	snapshot, err := s.store.Snapshot(ctx, s.id)
	must(s.t, err)
	d := dialog.New(dialog.Config{
		Agent: dialog.NewAgent(diner.Menu(0)), Ledger: unplaceable{log}, Branches: s.store, Branch: snapshot,
		Now: time.Now, Log: slog.New(slog.DiscardHandler), CallID: log.CallID(), OrderID: log.CallID(),
	})
	act := func(i order.Intent) func(context.Context) (dialog.Reply, error) {
		return func(ctx context.Context) (dialog.Reply, error) {
			return d.Act(ctx, "", understand.Hearing{Intents: []order.Intent{i}})
		}
	}
	caviar := order.Intent{Kind: order.IntentEdit, Edit: order.Edit{Lines: []order.Line{{SKU: "CAVIAR", Quantity: 1}}}}
	for _, step := range []func(context.Context) (dialog.Reply, error){d.Silence, d.Greet, act(order.Intent{Kind: "refund"}), act(caviar)} {
		_, err := step(ctx)
		must(s.t, err)
	}
	records, err := s.store.Records(ctx, log.CallID())
	must(s.t, err)
	var refusals []order.RefusalReason
	for _, r := range records {
		for _, e := range r.Events {
			if e.Kind == order.EventRefused {
				refusals = append(refusals, e.Refusal.Reason)
			}
		}
	}
	if want := []order.RefusalReason{order.RefusedStep, order.RefusedInvalid, order.RefusedSKU}; !slices.Equal(refusals, want) || len(dialog.Fold(records).Cart) > 0 {
		s.t.Errorf("the log has the refusals %q and the cart %v, want %q and none", refusals, dialog.Fold(records).Cart, want)
	}
	s.wants()
}

func lostReply(s *shop) {
	deduplicating, plain := s.addTill(store.Receiver{Deduplicates: true}), s.addTill(store.Receiver{})
	deduplicating.once(func() {})
	plain.once(func() {})
	s.order(ana, burger, isPlaced)
	s.wants(delivery.Placed)
	if task := s.task(store.TaskCheck); task.Receiver != "till-2" || plain.requests.Load() != 1 || deduplicating.requests.Load() != 2 {
		s.t.Errorf("the tills had %d and %d requests, and %s needs checking", deduplicating.requests.Load(), plain.requests.Load(), task.Receiver)
	}
}

func noApproval(s *shop) {
	s.addTill(store.Receiver{})
	ctx, k := s.t.Context(), kitchen.New(s.store)
	c := s.toReadBack(ana, feast)
	c.says("yes", isPending)
	stale := s.task(store.TaskApproval)
	if err := k.Approve(ctx, s.id, stale.ID, "cook"); !errors.Is(err, kitchen.ErrForbidden) {
		s.t.Errorf("a cook's approval gave %v", err)
	}
	c.says("add a brownie", "Shall I update")
	c.says("yes", isPending)
	if err := k.Approve(ctx, s.id, stale.ID, manager); !errors.Is(err, kitchen.ErrConflict) {
		s.t.Errorf("an approval of the cart as it was gave %v", err)
	}
	must(s.t, k.Reject(ctx, s.id, s.task(store.TaskApproval).ID, manager))
	s.task(store.TaskTellCaller)
	s.wants()
}

func repeats(s *shop, first, second *node) {
	till, front := s.addTill(store.Receiver{}), newFront(s.t, first)
	front.alsoTo.Store(second)
	s.nodes = []string{front.url}
	c := s.toReadBack(ana, burger)
	c.Cut()
	c.hears("Shall I place the order?")
	c.says("yes", isPlaced)
	c.says("yes", "")
	if n := front.repeats.Load(); n != 2 {
		s.t.Errorf("%d of the 2 webhooks got the same answer twice", n)
	}
	c.HangUp()
	var timer store.Timer
	must(s.t, s.sql.QueryRow(s.t.Context(), `SELECT 'delivery', order_id, receiver_id FROM deliveries d JOIN orders o ON o.id = order_id WHERE branch_id = $1`, s.id).
		Scan(&timer.What, &timer.OrderID, &timer.Part))
	wake := func() {
		must(s.t, s.store.Transact(s.t.Context(), func(tx *store.Tx) error { return tx.Wake(s.t.Context(), timer) }))
	}
	await(s.t, "the till has the ticket", func() bool { wake(); return till.requests.Load() > 0 })
	s.settle()
	wake()
	await(s.t, "the jobs have run", func() bool { return s.count(`timers WHERE order_id = $1`, timer.OrderID) == 0 })
	s.wants(delivery.Placed)
}

func limitsUsedUp(s *shop) {
	tried, late := s.addTill(store.Receiver{MaxAttempts: 2}), s.addTill(store.Receiver{DeadlineMinutes: 1})
	tried.refuse("0")
	late.refuse("90")
	s.order(ana, burger, isPlaced)
	s.wants()
	if n := s.count(`tasks WHERE branch_id = $1 AND kind = 'dead_letter'`, s.id); n != 2 || tried.requests.Load() != 2 || late.requests.Load() != 1 {
		s.t.Fatalf("%d dead letters after %d and %d requests, want 2 after 2 and 1", n, tried.requests.Load(), late.requests.Load())
	}
	for _, t := range s.tills {
		t.mend()
	}
	for range 2 {
		must(s.t, s.courier.Retry(s.t.Context(), s.id, s.task(store.TaskDeadLetter).ID, "cook"))
	}
	s.wants(delivery.Placed)
}

// The till is down until the cancel, so that the ticket cannot win the race.
func cancelBeforeDispatch(s *shop) {
	till := s.addTill(store.Receiver{})
	till.refuse("0")
	c := s.toReadBack(ana, burger)
	c.says("yes", isPlaced)
	c.says("cancel my order", "cancel the whole order?")
	c.says("yes", "is cancelled")
	till.mend()
	s.wants()
}

func cancelAfterAcceptance(s *shop) {
	s.addTill(store.Receiver{})
	s.order(ana, burger, isPlaced)
	s.settle()
	c := s.ring(ana, "is placed")
	c.says("cancel my order", "What name")
	c.says("Ana", "cancel the whole order?")
	c.says("yes", "is cancelled")
	s.wants(delivery.Placed, delivery.Voided)
}

// A ticket waits while its change is read back. On a busy machine the words may come after the 2 s, so there are three tries.
func changeStraightAfter(s *shop) {
	till := s.addTill(store.Receiver{})
	for _, from := range []string{ana, ben, cy} {
		before := len(till.Taken())
		c := s.toReadBack(from, burger)
		c.says("yes", isPlaced)
		c.says("add a brownie", "Shall I update")
		await(s.t, "the ticket would have gone", func() bool {
			return s.count(`orders WHERE branch_id = $1 AND changed_at > now() - interval '3 seconds'`, s.id) == 0
		})
		c.says("yes", "is updated")
		c.HangUp()
		if findings := s.audit(); len(findings) > 0 {
			s.t.Fatalf("the auditor found %q", findings)
		} else if len(till.Taken()) == before+1 {
			return
		}
	}
	s.t.Error("each ticket went before its change")
}

func negativeControl(s *shop) {
	till := s.addTill(store.Receiver{Deduplicates: true})
	s.order(ana, burger, isPlaced)
	s.wants(delivery.Placed)

	o, log := till.Taken()[0].Order, storetest.Call(s.t, s.store, s.id)
	_, err := kitchen.New(s.store).Place(s.t.Context(), log, order.Placement{
		OrderID: "again-" + o.ID, Revision: 1, Digest: "again", Branch: s.id, CallID: log.CallID(), MenuVersion: diner.Menu(0).Version(), At: time.Now(),
		Lines: o.Lines, Ticket: o.Ticket, Total: 850, Currency: "USD", Phone: order.Private{Ref: log.CallID() + "/phone", Text: o.Phone},
	}, func(order.Outcome) []order.Record { return nil })
	must(s.t, err)
	if findings := s.audit(); len(till.Taken()) != 2 || len(findings) != 1 || findings[0].Rule != audit.Doubled {
		s.t.Errorf("with %d tickets the auditor found %q", len(till.Taken()), findings)
	}
}
