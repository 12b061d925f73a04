package sms_test

import (
	"testing"
	"time"

	"voiced/internal/branch"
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
	later.orders(1)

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
	s.wantTexts("tickets #4, #5.", "tickets #4, #5.")
}

func TestManagersHearOfTasksThatWait(t *testing.T) {
	s := newShop(t)
	tomorrow := branch.Branch{TimeZone: "America/Chicago"}.Local(time.Now().Add(48 * time.Hour)).Format("Mon")
	closed, err := branch.ParseHours(tomorrow + " 11:00-12:00")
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
