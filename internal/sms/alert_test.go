package sms_test

import (
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/store"
)

func TestManagersHearOnceOfTicketsThatNobodySaw(t *testing.T) {
	s := newShop(t)
	s.rules(func(b *branch.Branch) { b.Alerts.Numbers = []string{"+13125550101", "+13125550102"} })
	s.call(false).orders(1)
	must(t, s.Store.NoteScreen(t.Context(), "main", true, time.Now()))
	s.call(false).orders(1).becomes(store.StatusPreparing)
	unseen := s.call(false).orders(1)
	must(t, s.Store.NoteScreen(t.Context(), "main", false, time.Now()))
	later := s.call(false)
	later.Handover.At = time.Now().Add(48 * time.Hour)
	later.orders(1) // which takes #4, and is not overdue

	s.pass(2 * time.Minute)
	s.wantTexts()
	s.pass(time.Minute)
	const first = "Main Street: Nobody has seen or printed ticket #3."
	s.wantTexts(first, first)

	// By the shop's clock these are overdue already.
	unseen.orders(2)
	s.call(false).orders(1)
	s.call(false).orders(1)
	s.pass(4 * time.Minute)
	s.wantTexts()
	s.pass(time.Hour)
	s.wantTexts("tickets #5, #6.", "tickets #5, #6.")
}

func TestManagersHearOfTasksThatWait(t *testing.T) {
	s := newShop(t)
	otherDay := s.zone.Local(time.Now().Add(48 * time.Hour)).Format("Mon")
	closed, err := branch.ParseHours(otherDay + " 11:00-12:00")
	must(t, err)
	s.rules(func(b *branch.Branch) {
		b.Approval.Over, b.Alerts = 500, branch.Alerts{Numbers: []string{"+13125550101"}, TaskMinutes: 2}
	})
	s.call(false).orders(2)
	must(t, s.Store.TakeTask(t.Context(), "main", s.wantTasks("approval ")[0].ID, "maria", ""))
	s.call(false).orders(2)
	s.rules(func(b *branch.Branch) { b.Hours = closed })
	must(t, s.Store.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.Raise(t.Context(), store.Task{Key: "message", Branch: "main", Kind: store.TaskMessage})
	}))
	s.pass(time.Hour)
	s.wantTexts(`1 item is waiting in "Needs you". A caller is waiting`)

	s.rules(func(b *branch.Branch) { b.Hours = nil })
	s.pass(time.Hour)
	s.wantTexts(`1 item is waiting in "Needs you".`)
}

func TestAPrinterCountsOnlyWhileItWorks(t *testing.T) {
	s := newShop(t)
	s.rules(func(b *branch.Branch) { b.Alerts.Numbers = []string{"+13125550101"} })
	_, err := s.courier.AddReceiver(t.Context(), store.Receiver{Branch: "main", Name: "pass", Kind: "print-relay"}, courier.Settings{}, "owner")
	must(t, err)
	for _, c := range []struct {
		state string
		alive bool
	}{{"seen_at = NULL", false}, {"seen_at = now()", false}, {"ready = true", true}, {"seen_at = now() - interval '1 minute'", false}} {
		_, err := s.sql.Exec(t.Context(), `UPDATE print_relays SET `+c.state)
		must(t, err)
		if alive, err := s.Store.KitchenAlive(t.Context(), "main", time.Now()); err != nil || alive != c.alive {
			t.Errorf("after %s the kitchen is alive: %t, %v", c.state, alive, err)
		}
	}

	printed := s.call(false).orders(1)
	s.call(false).orders(1)
	_, err = s.sql.Exec(t.Context(), `UPDATE deliveries SET state = 'accepted' WHERE order_id = $1`, printed.OrderID)
	must(t, err)
	s.pass(time.Hour)
	s.wantTexts("ticket #2.")
}
