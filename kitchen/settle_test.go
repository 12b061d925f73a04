package kitchen

import (
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

func TestSettleTellsStaffHowACommitInDoubtEnded(t *testing.T) {
	for orders, fault := range []storetest.Fault{storetest.CutRequest, storetest.CutReply} {
		s := newShop(t)
		s.deadline = 2 * time.Second
		c := s.call(pies(1))
		s.link.Once(commit, fault, storetest.CutRequest)
		_, err := c.try()
		wantError(t, err, ErrUnknown)
		if s.Settle(t.Context(), c.Placement) == nil {
			t.Error("it was settled with the database away")
		}

		s.store = storetest.Open(t, s.db)
		back := New(s.store)
		must(t, back.Settle(t.Context(), c.Placement))
		must(t, back.Settle(t.Context(), c.Placement))
		s.wantOrders(orders)
		want := []string{store.ReasonNotCommitted, store.ReasonCommitted}[orders]
		if tasks, err := s.store.Tasks(t.Context(), "main"); err != nil || len(tasks) != 1 || tasks[0].Kind != store.TaskUncertain || tasks[0].Reason != want {
			t.Errorf("the tasks are %+v, %v, want one that says %s", tasks, err, want)
		}
	}
}
