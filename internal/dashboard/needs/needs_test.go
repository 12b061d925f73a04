package needs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/livecalls"
	"voiced/internal/dashboard/needs"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/order"
)

func newSite(t *testing.T) *webtest.Site {
	s := webtest.New(t, board.Mount, livecalls.Mount, needs.Mount)
	setRules(t, s, branch.Approval{Over: 20_00})
	return s
}

func setRules(t *testing.T, s *webtest.Site, rules branch.Approval) {
	t.Helper()
	if err := s.Store.EditBranch(t.Context(), "quay", "owner", func(b *branch.Branch) error { b.Approval = rules; return nil }); err != nil {
		t.Fatal(err)
	}
}

// newest returns the path of the newest task.
func newest(s *webtest.Site) string {
	tasks := webtest.JSON[struct{ Tasks []struct{ ID int } }](s.Call("GET", webtest.API+"/tasks", "", 200)).Tasks
	return fmt.Sprint(webtest.API, "/tasks/", tasks[len(tasks)-1].ID)
}

// call logs a call with fries in its cart, which ends with some events.
func call(t *testing.T, s *webtest.Site, words string, events ...order.Event) {
	t.Helper()
	p, said := s.Draft("Bo"), webtest.Private(words)
	private := []order.Private{p.Name, p.Phone, said}
	for _, e := range events {
		private = append(private, e.Words)
	}
	err := p.Log.Append(t.Context(), order.Record{
		CallID: p.CallID, Seq: 1, Actor: order.ActorCaller, MenuVersion: p.MenuVersion, Private: private,
		Input: order.Input{Kind: order.InputTurn, At: time.Now(), Words: said}, Reply: webtest.Private("One moment."),
		Events: append([]order.Event{
			{Kind: order.EventStarted, OrderID: p.OrderID, Words: p.Phone},
			{Kind: order.EventNamed, Words: p.Name},
			{Kind: order.EventEdited, Entries: []order.Entry{{ID: 1, Line: webtest.Fries}}},
		}, events...),
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhoMayAct(t *testing.T) {
	s := newSite(t)
	s.AddBranch("hill", "Hill", s.Menu)
	cook, manager := s.As(auth.Kitchen, "quay"), s.As(auth.Manager, "quay")
	s.Place("Ana", webtest.Burgers)
	task := newest(s)
	cook.Call("POST", task+"/take", "{}", 403)
	cook.Call("POST", task+"/approve", "", 403)
	manager.Call("POST", task+"/resolve", "", 409)
	s.Call("POST", strings.Replace(task, "quay", "hill", 1)+"/approve", "", 404)
	s.Call("POST", webtest.API+"/tasks/first/approve", "", 404)
	manager.Call("POST", task+"/approve", "", 204)
	if last := webtest.Must(s.Store.Actions(t.Context(), "quay"))[0]; last.Actor != manager.Actor || last.Action != "approve" {
		t.Errorf("the last action is %+v", last)
	}

	tell := newest(s)
	manager.Call("POST", tell+"/approve", "", 409)
	manager.Call("POST", tell+"/retry", "", 409)
	cook.Call("POST", tell+"/take", "{}", 204)
	manager.Call("POST", tell+"/take", "{}", 409)
	manager.Call("POST", tell+"/resolve", "", 409)
	manager.Call("POST", tell+"/take", `{"from": "`+cook.Actor+`"}`, 204)
	manager.Call("POST", tell+"/resolve", "", 204)

	setRules(t, s, branch.Approval{Over: 20_00, Managers: []string{manager.Actor}})
	s.Place("Cy", webtest.Burgers)
	s.Call("POST", newest(s)+"/reject", "", 403)
	manager.Call("POST", newest(s)+"/reject", "", 204)
	if open := webtest.Must(s.Store.OpenOrders(t.Context(), "quay")); len(open) != 1 || open[0].Name != "Ana" {
		t.Errorf("the kitchen has %+v", open)
	}
}

func TestAStuckTicketIsSentAgain(t *testing.T) {
	s := newSite(t)
	var tries atomic.Int32
	accepted := make(chan struct{})
	till := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusGone)
		} else {
			close(accepted)
		}
	}))
	t.Cleanup(till.Close)
	webtest.Must(s.Courier.AddReceiver(t.Context(), store.Receiver{Branch: "quay", Name: "till", Kind: "webhook"}, courier.Settings{Address: till.URL}, "owner"))
	var running sync.WaitGroup
	running.Go(func() {
		if err := s.Courier.Run(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	next := s.Follow("/live/tasks?branch=quay")
	s.Place("Ana", webtest.Fries)
	if card := next("till does not have ticket #1"); !strings.Contains(card, "Send again") || !strings.Contains(card, "fries") {
		t.Errorf("the card is %s", card)
	}
	s.As(auth.Kitchen, "quay").Call("POST", newest(s)+"/retry", "", 204)
	<-accepted
	next("Nothing needs you")
}

func TestEveryScreenAlertsUntilSomeoneTakesIt(t *testing.T) {
	s := newSite(t)
	manager := s.As(auth.Manager, "quay")
	tab := manager.Open(browsertest.Open(t), "/kitchen")
	call(t, s, webtest.Markup, order.Event{Kind: order.EventHandedOff, Reason: order.HandoffReaction}, order.Event{Kind: order.EventEnded, Ending: order.EndHandoff})
	tab.WaitFor(".calling", "allergic reaction")
	s.Call("POST", newest(s)+"/take", "{}", 204)
	tab.Wait(`!document.querySelector(".calling")`)

	p := s.Place("Ana", webtest.Burgers)
	call(t, s, "Yes", order.Event{Kind: order.EventMessage, Words: webtest.Private("I left my umbrella by the door.")})
	call(t, s, "Bo", order.Event{Kind: order.EventAsked, Question: order.Question{Kind: order.AskConfirm}}, order.Event{Kind: order.EventEnded, Ending: order.EndHangup})
	if err := s.Store.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.Raise(t.Context(), store.Task{Key: "k", Branch: "quay", Kind: store.TaskUncertain, Reason: store.ReasonCommitted, Detail: "the order", OrderID: p.OrderID})
	}); err != nil {
		t.Fatal(err)
	}
	tab.WaitFor(".calling", "and 3 more")
	manager.Open(tab, "/needs-you")
	webtest.WantTexts(t, tab, ".task h2",
		"A caller reported an allergic reaction", "Order #1 needs approval", "A caller left a message", "A call ended at the read-back", "Tell the caller: the order went through")
	webtest.WantTexts(t, tab, ".theirs :is(.item, .by-caller bdi, .take)", "fries", `<i class=leak>Al</i> data: "&amp;`, "Take over")
	tab.Click(".theirs summary")
	tab.Click(`[data-kind="message"] .take`)
	tab.WaitFor(".mine .holder", "The manager has this")
	webtest.Look(t, tab, "needs")
	browsertest.Eval[bool](tab, `new Promise(done => setTimeout(done, 450, true))`) // or it would be a double tap
	tab.Click(".mine .resolve")
	tab.Wait(`document.querySelectorAll(".task").length === 4 && document.querySelector(".theirs details").open`)
}
