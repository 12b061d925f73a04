package courier_test

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/store"
	"voiced/kitchen"
)

// strictShop has ana approve more than two pies.
func strictShop(t *testing.T) (*shop, *pos) {
	s := newShop(t)
	s.rules(branch.Approval{Over: 800, Managers: []string{"ana"}})
	return s, s.pos(store.Receiver{})
}

func (s *shop) approve(task store.Task, manager string) error {
	return s.kitchen.Approve(s.t.Context(), "main", task.ID, manager)
}

// wantDecisions checks the log of approvals and rejections, as "actor action refusal".
func (s *shop) wantDecisions(want ...string) {
	s.t.Helper()
	actions, err := s.store.Actions(s.t.Context(), "main")
	must(s.t, err)
	var got []string
	for _, a := range slices.Backward(actions) {
		if a.Action == "approve" || a.Action == "reject" {
			got = append(got, a.Actor+" "+a.Action+" "+a.Refusal)
		}
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("the log has %q, want %q", got, want)
	}
}

func TestALargeOrderWaitsForANamedManager(t *testing.T) {
	s, p := strictShop(t)
	c := s.call().orders(3, pending).repeats(pending)
	task := s.wantTasks("approval ")
	for _, actor := range []string{"ben", "system", "caller", ""} {
		wantError(t, s.approve(task, actor), kitchen.ErrForbidden)
	}
	wantError(t, s.kitchen.Advance(t.Context(), "main", c.OrderID, 1, store.StatusNew, "ben"), kitchen.ErrConflict)
	wantError(t, s.Resolve(t.Context(), "main", task.ID, "ben"), courier.ErrWrongAction)
	wantError(t, s.kitchen.Approve(t.Context(), "other", task.ID, "ana"), store.ErrNoTask)
	s.deliver()
	p.want(0, 0)
	s.wantBoard()
	s.wantPies(7)

	must(t, s.approve(task, "ana"))
	must(t, s.approve(task, "ana"))
	wantError(t, s.kitchen.Reject(t.Context(), "main", task.ID, "ana"), kitchen.ErrConflict)
	s.deliver()
	p.want(1, 1, "order.placed #1 3")
	s.wantBoard(store.StatusNew)
	s.wantPies(7)
	s.wantTasks("tell_caller approved")
	s.wantDecisions("ben approve not_a_manager", "system approve not_a_manager", "caller approve not_a_manager", " approve not_a_manager",
		"ana approve ", "ana reject already_decided")
}

func TestARejectedOrWithdrawnOrderNeverReachesTheKitchen(t *testing.T) {
	s, p := strictShop(t)
	s.call().orders(4, pending).orders(0, cancelled)
	s.call().orders(3, pending)
	must(t, s.kitchen.Reject(t.Context(), "main", s.wantTasks("approval ").ID, "ana"))
	s.deliver()
	p.want(0, 0)
	s.wantBoard()
	s.wantPies(10)
	s.wantTasks("tell_caller rejected")
}

func TestAnApprovalBindsTheCart(t *testing.T) {
	s, p := strictShop(t)
	c := s.call().orders(3, pending)
	first := s.wantTasks("approval ")
	c.orders(4, pending)
	wantError(t, s.approve(first, "ana"), kitchen.ErrConflict)
	must(t, s.approve(s.wantTasks("approval "), "ana"))
	c.orders(5, pending)
	s.deliver()
	p.want(0, 0)
	s.wantBoard()
	s.wantDecisions("ana approve cart_changed", "ana approve ")

	c.orders(2, placed) // which is at the threshold, not over it
	s.deliver()
	p.want(1, 1, "order.placed #1 2")
	s.wantTasks()
}

func TestRejectingAChangeVoidsTheEarlierTicket(t *testing.T) {
	s, p := strictShop(t)
	c := s.call().orders(1, placed)
	s.deliver()
	c.orders(6, pending)
	s.deliver()
	p.want(1, 1, "order.placed #1 1")
	must(t, s.kitchen.Reject(t.Context(), "main", s.wantTasks("approval ").ID, "ana"))
	s.deliver()
	p.want(2, 2, "order.placed #1 1", "order.voided #1 6")
	s.wantBoard(store.StatusCancelled)
	s.wantPies(10)
}

func TestAnApprovalBindsTheRules(t *testing.T) {
	for name, rules := range map[string]branch.Approval{"other manager": {Over: 800, Managers: []string{"ben"}}, "turned off": {}} {
		t.Run(name, func(t *testing.T) {
			s, p := strictShop(t)
			s.call().orders(3, pending)
			old := s.wantTasks("approval ")
			s.rules(rules)
			wantError(t, s.approve(old, "ben"), kitchen.ErrConflict)
			wantError(t, s.approve(old, "ben"), kitchen.ErrConflict)
			s.deliver()
			p.want(0, 0)

			fresh := s.wantTasks("approval ")
			if !fresh.DueAt.Equal(old.DueAt) {
				t.Errorf("the caller was to hear by %v, and the new task says %v", old.DueAt, fresh.DueAt)
			}
			must(t, s.approve(fresh, "ben"))
			s.deliver()
			p.want(1, 1, "order.placed #1 3")
			s.wantDecisions("ben approve rules_changed", "ben approve rules_changed", "ben approve ")
		})
	}
}

func TestTheTimerEscalatesAndDoesNotDecide(t *testing.T) {
	s, p := strictShop(t)
	s.call().orders(3, pending)
	late := s.call()
	late.At = time.Now().Add(300*time.Millisecond - 10*time.Minute)
	late.orders(3, pending)
	task := s.wantTasks("approval ", "approval ")
	must(t, s.store.TakeTask(t.Context(), "main", task.ID, "ana", ""))

	changed, stop := s.store.WatchTasks("main")
	defer stop()
	s.run()
	var tasks []store.Task
	for len(tasks) < 3 {
		await(t, changed)
		tasks, _ = s.store.Tasks(t.Context(), "main")
	}
	s.wantTasks("approval ", "approval ", "tell_caller undecided")
	if overdue, early := tasks[1], tasks[2]; !overdue.Escalated || overdue.State != store.TaskOpen || early.Escalated {
		t.Errorf("the tasks are %+v, want only the late one escalated and open again", tasks)
	}
	s.wantBoard()

	must(t, s.approve(task, "ana"))
	await(t, p.made)
	p.want(1, 1, "order.placed #2 3")
	s.wantTasks("approval ", "tell_caller approved")
}

func TestOnePersonGetsATask(t *testing.T) {
	s, _ := strictShop(t)
	s.call().orders(3, pending)
	must(t, s.approve(s.wantTasks("approval "), "ana"))
	id := s.wantTasks("tell_caller approved").ID

	people, errs := []string{"a", "b", "c", "d"}, make([]error, 4)
	var all sync.WaitGroup
	for i, person := range people {
		all.Go(func() { errs[i] = s.store.TakeTask(t.Context(), "main", id, person, "") })
	}
	all.Wait()
	holder := s.wantTasks("tell_caller approved").TakenBy
	for i, err := range errs {
		if people[i] == holder && err != nil || people[i] != holder && !errors.Is(err, store.ErrTaskTaken) {
			t.Errorf("%s has the task, and %s got %v", holder, people[i], err)
		}
	}
	wantError(t, s.Resolve(t.Context(), "main", id, "eve"), store.ErrTaskTaken)
	must(t, s.store.TakeTask(t.Context(), "main", id, "eve", holder))
	must(t, s.Resolve(t.Context(), "main", id, "eve"))
	s.wantTasks()
}
