package courier_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/courier"
	"voiced/internal/dispatch"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/order"
)

const (
	placed    = order.OutcomePlaced
	pending   = order.OutcomePending
	cancelled = order.OutcomeCancelled
)

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

func (s *shop) receiverID() string { return s.column(`SELECT id FROM receivers`)[0] }

func TestARepeatedYesOrJobMakesOneTicket(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{})
	c, receiverID := s.call().orders(2, placed).repeats(placed), s.receiverID()

	next, err := s.courier(s.Service).Work(t.Context(), c.OrderID, receiverID)
	if must(t, err); time.Since(c.At) < 2*time.Second {
		if p.want(0, 0); next.Before(c.At.Add(2 * time.Second)) {
			t.Errorf("it is due %v after the yes, want 2 s", next.Sub(c.At))
		}
	}
	s.ahead = 3 * time.Second
	var jobs sync.WaitGroup
	for range 6 {
		jobs.Go(func() {
			if _, err := s.courier(s.Service).Work(t.Context(), c.OrderID, receiverID); err != nil {
				t.Error(err)
			}
		})
	}
	jobs.Wait()
	c.repeats(placed)
	s.deliver()
	p.want(1, 1, "order.placed #1 2")
	s.wantTasks()

	// The control: the same cart under a new key is two tickets, and the count shows it.
	s.call().orders(2, placed)
	s.deliver()
	p.want(2, 2, "order.placed #1 2", "order.placed #2 2")
}

func TestALostReplyIsRetriedWhereKeysAreDeduplicated(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{Deduplicates: true}, loseReply, 503, 500)
	s.call().orders(2, placed)
	s.deliver()
	p.want(4, 1, "order.placed #1 2")
	s.wantTasks()
}

func TestALostReplyOtherwiseNeedsChecking(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{}, loseReply)
	c := s.call().orders(2, placed)
	s.deliver()
	s.deliver()
	p.want(1, 1, "order.placed #1 2")
	task := s.wantTasks("needs_checking ticket")
	if task.Receiver != "pos" || task.Number != 1 || task.Name != "Zebulon" {
		t.Errorf("the task is %+v", task)
	}

	c.orders(3, placed)
	s.deliver()
	wantError(t, s.Retry(t.Context(), "main", task.ID, "ana"), dispatch.ErrOvertaken)
	must(t, s.Resolve(t.Context(), "main", task.ID, "ana"))
	s.deliver()
	p.want(2, 2, "order.placed #1 2", "order.revised #1 3")
	s.wantTasks()
}

// dying is a Book whose node is killed once an attempt is committed.
type dying struct{ courier.Book }

var errKilled = errors.New("killed")

func (d dying) Change(ctx context.Context, orderID, receiverID string, change func(*dispatch.Route) int) (delivery.Order, error) {
	_, err := d.Book.Change(ctx, orderID, receiverID, change)
	return delivery.Order{}, errors.Join(err, errKilled)
}

func TestAnAttemptThatNeverFinishedIsUnknown(t *testing.T) {
	for _, deduplicates := range []bool{true, false} {
		t.Run("", func(t *testing.T) {
			s := newShop(t)
			p := s.pos(store.Receiver{Deduplicates: deduplicates})
			c := s.call().orders(2, placed)
			s.ahead = 3 * time.Second
			_, err := s.courier(dying{s.Service}).Work(t.Context(), c.OrderID, s.receiverID())
			wantError(t, err, errKilled)
			s.deliver()
			if !deduplicates {
				p.want(0, 0)
				must(t, s.Retry(t.Context(), "main", s.wantTasks("needs_checking ticket").ID, "ana"))
				s.deliver()
			}
			p.want(1, 1, "order.placed #1 2")
			s.wantTasks()
		})
	}
}

func TestUsedUpAttemptsMakeADeadLetterThatCanBeRetried(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{MaxAttempts: 3, CancelOnRefusal: true}, 503, 404, 429, 503, 503, 401)
	s.call().orders(2, placed)
	for _, requests := range []int{3, 6} {
		s.deliver()
		p.want(requests, 1)
		s.wantBoard(store.StatusNew)
		task := s.wantTasks("dead_letter ticket")
		must(t, s.Retry(t.Context(), "main", task.ID, "ana"))
		wantError(t, s.Retry(t.Context(), "main", task.ID, "ana"), store.ErrTaskClosed)
	}
	s.deliver()
	p.want(7, 1, "order.placed #1 2")
	s.wantTasks()
}

func TestATicketPastItsDeadlineIsNotSent(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{DeadlineMinutes: 2})
	c := s.call().orders(2, placed)
	s.ahead = 2 * time.Minute
	_, err := s.courier(s.Service).Work(t.Context(), c.OrderID, s.receiverID())
	must(t, err)
	p.want(0, 0)
	s.wantTasks("dead_letter ticket")

	c.orders(0, cancelled)
	s.deliver()
	p.want(0, 0)
	s.wantTasks()
}

func TestAChangeBeforeDispatchReplacesTheTicket(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{})
	s.call().orders(2, placed).orders(3, placed)
	s.call().orders(1, placed).orders(0, cancelled)
	s.deliver()
	p.want(1, 1, "order.placed #1 3")
	s.wantPies(7)
	s.wantTasks()
}

func TestAVoidFollowsTheTicketWhereItMayBe(t *testing.T) {
	s := newShop(t)
	took, unsure := s.pos(store.Receiver{Name: "took"}), s.pos(store.Receiver{Name: "unsure"}, loseReply)
	down := s.pos(store.Receiver{Name: "down"}, 410)
	c := s.call().orders(2, placed)
	s.deliver()
	for range 2 {
		o, err := s.store.Order(t.Context(), "main", c.OrderID)
		must(t, err)
		must(t, s.kitchen.Advance(t.Context(), "main", c.OrderID, o.Version, store.StatusCancelled, "ana"))
		s.deliver()
	}
	took.want(2, 2, "order.placed #1 2", "order.voided #1 2")
	unsure.want(2, 2, "order.placed #1 2", "order.voided #1 2")
	down.want(1, 1)
	s.wantPies(10)
	if task := s.wantTasks("tell_caller cancelled"); task.Phone != "3125550177" {
		t.Errorf("the task is %+v, want the caller's number on it", task)
	}
}

func TestARefusalCancelsOnlyIfTheOwnerChoseThat(t *testing.T) {
	s := newShop(t)
	printer := s.pos(store.Receiver{Name: "printer"}, 200, 200, 422)
	till := s.pos(store.Receiver{Name: "till", CancelOnRefusal: true}, 422, 200, 422)
	c := s.call().orders(2, placed)
	s.ahead = 3 * time.Second
	for _, id := range s.column(`SELECT id FROM receivers ORDER BY name`) {
		_, err := s.courier(s.Service).Work(t.Context(), c.OrderID, id)
		must(t, err)
	}
	s.deliver()
	printer.want(2, 2, "order.placed #1 2", "order.voided #1 2")
	till.want(1, 1)
	s.wantPies(10)
	s.wantTasks("tell_caller refused")

	c = s.call().orders(1, placed)
	s.deliver()
	s.wantTasks("tell_caller refused", "dead_letter ticket")
	c.orders(4, placed) // the till refuses the change, and still has the ticket
	s.deliver()
	s.wantTasks("tell_caller refused", "dead_letter change")
	s.wantBoard(store.StatusCancelled, store.StatusNew)
}

func TestADelayIsBoundedAndCanBeLifted(t *testing.T) {
	s := newShop(t)
	s.pos(store.Receiver{})
	c := s.call().orders(2, placed)
	s.ahead = -time.Hour
	due := func(d time.Duration) time.Time {
		if unsent, err := s.Delay(t.Context(), c.OrderID, d); err != nil || !unsent {
			t.Fatalf("Delay gave %t, %v", unsent, err)
		}
		next, err := s.courier(s.Service).Work(t.Context(), c.OrderID, s.receiverID())
		must(t, err)
		return next
	}
	if longest, lifted := due(time.Hour), due(-time.Minute); longest.Sub(lifted) != 43*time.Second {
		t.Errorf("it is due at %v delayed and at %v not, want 45 s and 2 s after the commit", longest, lifted)
	}
	s.deliver()
	if unsent, err := s.Delay(t.Context(), c.OrderID, time.Second); err != nil || unsent {
		t.Errorf("once it was sent, Delay gave %t, %v", unsent, err)
	}
}

func TestAReceiverThatCannotBeUsedEndsWithAPerson(t *testing.T) {
	for detail, spoil := range map[string]func(*shop){
		"VOICED_ALLOW_PRIVATE": func(s *shop) { s.cfg.Guard = nil },
		"VOICED_SECRET_KEY":    func(s *shop) { s.cfg.Key += " and more" },
		"removed":              func(s *shop) { must(s.t, s.store.RemoveReceiver(s.t.Context(), "main", "pos", "owner")) },
	} {
		t.Run(detail, func(t *testing.T) {
			s := newShop(t)
			p := s.pos(store.Receiver{MaxAttempts: 2, CancelOnRefusal: true})
			s.call().orders(2, placed)
			spoil(s)
			s.Service = courier.New(s.store, s.cfg)
			s.deliver()
			p.want(0, 0)
			if task := s.wantTasks("dead_letter ticket"); !strings.Contains(task.Detail, detail) {
				t.Errorf("staff are told %q", task.Detail)
			}
		})
	}
}

func TestNoSecretOrPersonalDataIsStoredInTheClear(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{}, loseReply)
	s.call().orders(2, placed)
	s.deliver()
	stored := s.column(`SELECT encode(sealed, 'escape') FROM receivers`)
	for _, table := range []string{"receivers", "deliveries", "delivery_events", "timers", "tasks", "staff_actions", "river_job"} {
		rows := s.column(`SELECT t::text FROM ` + table + ` t`)
		if stored = append(stored, rows...); len(rows) == 0 {
			t.Errorf("%s is empty", table)
		}
	}
	for _, text := range []string{strings.TrimPrefix(p.secret, "whsec_"), "hidden-path", "Zebulon", "5550177"} {
		if strings.Contains(strings.Join(stored, " "), text) {
			t.Errorf("%q is stored", text)
		}
	}
}

func TestNodesShareTheJobs(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{Deduplicates: true}, 503, loseReply, 503)
	s.run()
	s.run()
	var callers []*caller
	for range 8 {
		callers = append(callers, s.call().orders(1, placed))
	}
	for range callers {
		await(t, p.made)
	}
	for _, c := range callers {
		c.orders(0, cancelled)
	}
	for range callers {
		if ticket := await(t, p.made); !strings.HasPrefix(ticket, "order.voided") {
			t.Errorf("got %s, want a void", ticket)
		}
	}
	s.wantTasks()
}

func TestADeadNodesJobIsTakenOver(t *testing.T) {
	s := newShop(t)
	p := s.pos(store.Receiver{})
	s.call().orders(2, placed)
	// This is how a node that was killed leaves a job that it had fetched.
	if held := s.column(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() RETURNING kind`); len(held) != 1 {
		t.Fatalf("the order has the jobs %q, want one", held)
	}
	s.run()
	await(t, p.made)
	p.want(1, 1, "order.placed #1 2")
}
