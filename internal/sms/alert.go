package sms

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
)

const (
	// alertGap is the least time between a branch's alerts. What comes due meanwhile goes into the next.
	alertGap = 5 * time.Minute
	// recheck is how soon an alert that is far off looks again at the hours and the rules.
	recheck    = 15 * time.Minute
	maxTickets = 6
)

// alert texts the managers once the timer's subject has waited too long, and tells them of all else that has.
func (s *Service) alert(ctx context.Context, timer store.Timer) (next time.Time, err error) {
	err = s.transact(ctx, func(ctx context.Context, tx *store.Tx) error {
		branchID, err := tx.AlertBranch(ctx, timer)
		if err != nil || branchID == "" {
			return err
		}
		b, err := tx.Snapshot(ctx, branchID)
		if err != nil || !b.CanText || len(b.Alerts.Numbers) == 0 {
			return err
		}
		if err := tx.LockBranch(ctx, branchID); err != nil {
			return err
		}
		all, last, err := tx.Unattended(ctx, branchID)
		own := slices.IndexFunc(all, func(u store.Unattended) bool { return u.Subject == timer.OrderID+timer.Part })
		if err != nil || own < 0 {
			return err
		}
		now := s.Now()
		if due := slices.MaxFunc([]time.Time{dueAt(b.Branch, all[own], now), last.Add(alertGap)}, time.Time.Compare); now.Before(due) {
			next = slices.MinFunc([]time.Time{due, now.Add(recheck)}, time.Time.Compare)
			return nil
		}
		overdue := slices.DeleteFunc(all, func(u store.Unattended) bool { return now.Before(dueAt(b.Branch, u, now)) })
		return textManagers(ctx, tx, b.Branch, overdue, now)
	})
	return next, err
}

// dueAt is when something has waited too long. While the branch is closed a
// task waits for it to open, unless a caller has been promised an answer.
func dueAt(b branch.Branch, u store.Unattended, now time.Time) time.Time {
	if u.Task == "" {
		return u.Since.Add(b.Alerts.TicketWait())
	}
	if open, _ := b.DoorsAt(now); !open && u.Task != store.TaskApproval {
		return now.Add(recheck)
	}
	return u.Since.Add(b.Alerts.TaskWait())
}

func textManagers(ctx context.Context, tx *store.Tx, b branch.Branch, overdue []store.Unattended, now time.Time) error {
	var subjects []string
	for _, u := range overdue {
		subjects = append(subjects, u.Subject)
	}
	if err := tx.MarkAlerted(ctx, b.ID, subjects, now); err != nil {
		return err
	}
	for i, number := range b.Alerts.Numbers {
		if err := tx.QueueSMS(ctx, store.SMS{
			Key: fmt.Sprintf("alert/%s/%d/%d", b.ID, now.Unix(), i), Branch: b.ID, Purpose: store.SMSAlert,
			To: number, Body: alertWords(b, overdue), Expires: now.Add(life),
		}); err != nil {
			return err
		}
	}
	return nil
}

// alertWords name no caller.
func alertWords(b branch.Branch, overdue []store.Unattended) string {
	var tickets, says []string
	for _, u := range overdue {
		if u.Task == "" {
			tickets = append(tickets, fmt.Sprint("#", u.Number))
		}
	}
	switch n := len(tickets); {
	case n == 1:
		says = append(says, "Nobody has seen or printed ticket "+tickets[0]+".")
	case n > maxTickets:
		says = append(says, fmt.Sprintf("Nobody has seen or printed tickets %s and %d more.", strings.Join(tickets[:maxTickets], ", "), n-maxTickets))
	case n > 1:
		says = append(says, "Nobody has seen or printed tickets "+strings.Join(tickets, ", ")+".")
	}
	switch n := len(overdue) - len(tickets); {
	case n == 1:
		says = append(says, `1 item is waiting in "Needs you".`)
	case n > 1:
		says = append(says, fmt.Sprintf(`%d items are waiting in "Needs you".`, n))
	}
	if slices.ContainsFunc(overdue, func(u store.Unattended) bool { return u.Task == store.TaskApproval }) {
		says = append(says, "A caller is waiting for an order to be approved.")
	}
	return signed(b, says...)
}
