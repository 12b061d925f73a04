package cluster

import (
	"syscall"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/proof/audit"
	"voiced/internal/store"
	"voiced/internal/testenv"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
)

// The texts that tell a transaction on the wire.
const (
	placing    = "INSERT INTO order_revisions"
	attempting = "sending"
)

// victim is a shop whose one node reaches the database by a link.
type victim struct {
	*shop
	node  *node
	db    *link
	front *front
}

func newVictim(t *testing.T) victim {
	t.Helper()
	c := newCluster(t, testenv.Postgres(t), testenv.Redis(t))
	v := victim{db: newLink(t, c.database)}
	v.node = c.startNode(v.db.url)
	v.front = newFront(t, v.node)
	v.shop = c.newShop(t, v.front.url)
	return v
}

func (v victim) wait(done <-chan struct{}) {
	v.t.Helper()
	select {
	case <-done:
	case <-time.After(time.Minute):
		v.t.Fatal("the moment for the fault never came")
	}
}

func TestKills(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(victim){
		"before the commit":            func(v victim) { killAtCommit(v, false) },
		"after the commit":             func(v victim) { killAtCommit(v, true) },
		"a delivery in flight":         killDuringDelivery,
		"after an approval":            killAfterApproval,
		"new rules after an approval":  newRulesAfterApproval,
		"a caller who gives up":        callerGivesUp,
		"a frozen node":                frozenNode,
		"a commit with no reply":       commitWithNoReply,
		"a restore to an earlier time": restore,
	}, func(t *testing.T, probe func(victim)) {
		v := newVictim(t)
		probe(v)
		v.voiced("replay", "--all")
	})
}

func killAtCommit(v victim, commits bool) {
	v.addTill(store.Receiver{})
	heir := v.startNode(v.database)
	c := v.toReadBack(ana, burger)
	killed := v.db.atCommit(placing, func() bool {
		v.front.to.Store(heir)
		v.node.kill()
		return commits
	})
	if commits {
		c.says("yes", "Sorry, I lost you. "+isPlaced)
	} else {
		c.says("yes", "Sorry, I lost you. Here's your order.")
		if n := v.count(`orders`); n != 0 {
			v.t.Errorf("%d orders before the second yes", n)
		}
		c.says("yes", isPlaced)
	}
	v.wait(killed)
	v.wants(delivery.Placed)
}

// The node dies at the read-back, and nothing brings the call back.
func callerGivesUp(v victim) {
	v.addTill(store.Receiver{})
	c := v.toReadBack(ana, burger)
	v.node.kill()
	c.HangUp()
	_, err := v.sql.Exec(v.t.Context(), `
		SET LOCAL session_replication_role = replica;
		UPDATE calls SET started_at = started_at - interval '6 minutes';
		UPDATE call_records SET at = at - interval '6 minutes'`)
	must(v.t, err)
	v.redis = testenv.Redis(v.t) // in which the call's lease has lapsed
	v.startNode(v.database)
	if task := v.task(store.TaskDropped); task.Phone != ana {
		v.t.Errorf("staff are to call %q back", task.Phone)
	}
	v.wants()
}

// The node dies once both tills have the ticket, and before it has either's reply.
func killDuringDelivery(v victim) {
	deduplicating, plain := v.addTill(store.Receiver{Deduplicates: true}), v.addTill(store.Receiver{})
	arrived, killed := make(chan struct{}), make(chan struct{})
	plain.once(func() {
		close(arrived)
		select {
		case <-killed:
		case <-v.t.Context().Done():
		}
	})
	deduplicating.once(func() {
		select {
		case <-arrived:
			v.node.kill()
			close(killed)
		case <-v.t.Context().Done():
		}
	})
	v.order(ana, burger, isPlaced)
	v.wait(killed)
	v.node.start()
	v.wants(delivery.Placed)
	if task := v.task(store.TaskCheck); task.Receiver != "till-2" || plain.requests.Load() != 1 || deduplicating.requests.Load() != 2 {
		v.t.Errorf("the tills had %d and %d requests, and %s needs checking", deduplicating.requests.Load(), plain.requests.Load(), task.Receiver)
	}
}

func (s *shop) approve() {
	s.t.Helper()
	task := s.task(store.TaskApproval)
	s.evidence.Approvals = append(s.evidence.Approvals, audit.Approval{At: time.Now(), OrderID: task.OrderID, Revision: task.Revision})
	must(s.t, kitchen.New(s.store).Approve(s.t.Context(), s.id, task.ID, manager))
}

func killAfterApproval(v victim) {
	v.addTill(store.Receiver{})
	v.order(ana, feast, isPending)
	killed := v.db.atCommit(attempting, func() bool {
		v.node.kill()
		return false
	})
	v.approve()
	v.wait(killed)
	v.node.start()
	v.wants(delivery.Placed)
	v.task(store.TaskTellCaller)
}

func newRulesAfterApproval(v victim) {
	v.addTill(store.Receiver{})
	v.order(ana, feast, isPending)
	v.node.kill()
	v.approve()
	must(v.t, v.store.EditBranch(v.t.Context(), v.id, manager, func(b *branch.Branch) error {
		b.Approval.Over = approvalOver / 2
		return nil
	}))
	v.node.start()
	v.wants()
	v.approve()
	v.wants(delivery.Placed)
}

// The node freezes in the order's transaction, holding its locks, and wakes once another has placed the order.
func frozenNode(v victim) {
	v.addTill(store.Receiver{})
	heir := v.startNode(v.database)
	c := v.toReadBack(ana, burger)
	thaw := make(chan struct{})
	v.db.atCommit(placing, func() bool {
		v.node.signal(syscall.SIGSTOP)
		v.front.to.Store(heir)
		c.Cut()
		select {
		case <-thaw:
		case <-v.t.Context().Done():
		}
		return true
	})
	c.says("yes", "Sorry, I lost you. Here's your order.")
	c.says("add a brownie", "Shall I place")
	c.says("yes", isPlaced)
	close(thaw)
	v.node.signal(syscall.SIGCONT)
	await(v.t, "the old node has let go", func() bool { return v.node.said(`"call ended"`) > 0 })
	c.says("goodbye", "Goodbye")
	v.wants(delivery.Placed)
	if n := v.count(`call_records WHERE epoch = 1`); n != 3 {
		v.t.Errorf("the old node wrote %d steps, want only the 3 up to the read-back", n)
	}
}

func commitWithNoReply(v victim) {
	v.addTill(store.Receiver{})
	c := v.toReadBack(ana, burger)
	v.db.atCommit(placing, func() bool {
		v.db.cut()
		return true
	})
	c.says("yes", "I can't tell whether that went through")
	v.db.mend()
	if task := v.task(store.TaskUncertain); task.Reason != store.ReasonCommitted {
		v.t.Errorf("staff were told %q", task.Reason)
	}
	v.wants(delivery.Placed)
}
