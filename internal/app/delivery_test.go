package app_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/dispatch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
)

// startWithWebhook runs a server whose demo branch has a webhook. Its tickets come as "type total".
func startWithWebhook(t *testing.T, db string, grace time.Duration) (s *server, nextTicket func() string) {
	settings := app.DeliverySettings{SecretKey: "a key that is only for tests", AllowPrivate: []string{"127.0.0.1"}}
	tickets := make(chan string, 10)
	pos := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var m struct {
			Type string
			Data delivery.Order
		}
		if err := json.NewDecoder(r.Body).Decode(&m); err != nil {
			t.Error(err)
		}
		tickets <- m.Type + " " + m.Data.Total
	}))
	t.Cleanup(pos.Close)
	s = startServer(t, func(c *app.Config) {
		c.DatabaseURL, c.DeliverySettings, c.DeliveryTiming = db, settings, dispatch.DefaultTiming()
		c.DeliveryTiming.Grace, c.DeliveryTiming.MaxDelay = grace, time.Minute
	})
	cfg, err := settings.Courier(nil)
	must(t, err)
	_, err = courier.New(s.Store, cfg).AddReceiver(t.Context(), store.Receiver{Branch: "demo", Name: "pos", Kind: "webhook"}, courier.Settings{Address: pos.URL}, "owner")
	must(t, err)
	return s, func() string {
		select {
		case ticket := <-tickets:
			return ticket
		case <-time.After(time.Minute):
			return "nothing"
		}
	}
}

// awaitTask returns the branch's newest task, once it is of a kind.
func (s *server) awaitTask(t *testing.T, kind store.TaskKind) store.Task {
	t.Helper()
	changed, stop := s.Store.WatchTasks("demo")
	defer stop()
	for {
		tasks, err := s.Store.Tasks(t.Context(), "demo")
		if len(tasks) > 0 && tasks[0].Kind == kind {
			return tasks[0]
		}
		select {
		case <-changed:
		case <-time.After(time.Minute):
			t.Fatalf("the tasks are %+v, %v, want a %s", tasks, err, kind)
		}
	}
}

func TestATicketIsHeldWhileAChangeIsReadBack(t *testing.T) {
	db := storetest.Database(t)
	s, _ := startWithWebhook(t, db, time.Minute)
	conn := storetest.SQL(t, db)
	awaitHeld := func(want bool) {
		t.Helper()
		for held, giveUp := !want, time.Now().Add(20*time.Second); held != want; {
			must(t, conn.QueryRow(t.Context(), `SELECT due > now() FROM deliveries WHERE state = 'waiting'`).Scan(&held))
			if time.Now().After(giveUp) {
				t.Fatalf("the ticket's being held is not %t", want)
			}
		}
	}
	c := s.typist(t)
	c.types("a BLT", "that's all", "Ana", "yes", "oh, and a brownie")
	awaitHeld(true)
	c.HangUp()
	awaitHeld(false)
	if task := s.awaitTask(t, store.TaskDropped); task.Name != "Ana" || task.Number != 1 {
		t.Errorf("the change that was dropped is %+v", task)
	}
}

func TestALargeOrderReachesTheWebhookOnceApproved(t *testing.T) {
	s, nextTicket := startWithWebhook(t, storetest.Database(t), time.Millisecond)
	must(t, s.Store.EditBranch(t.Context(), "demo", "owner", func(b *branch.Branch) error {
		b.Approval = branch.Approval{Over: 1000, Managers: []string{"maria"}}
		return nil
	}))
	wantWords(t, s.typist(t).types("two BLTs", "that's all", "Ana", "yes"), "manager")
	task := s.awaitTask(t, store.TaskApproval)
	if orders, status := s.orders(t), s.get(t, "/api/v1/branches/demo/orders/"+task.OrderID, nil); len(orders) != 0 || status == http.StatusOK {
		t.Errorf("before the approval the API lists %+v, and answers %d for the order", orders, status)
	}
	must(t, kitchen.New(s.Store).Approve(t.Context(), "demo", task.ID, "maria"))
	if ticket := nextTicket(); ticket != "order.placed 17.50" || len(s.orders(t)) != 1 {
		t.Errorf("the webhook got %s, and the API lists %+v", ticket, s.orders(t))
	}
}
