package events_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"voiced/internal/dashboard/events"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
)

type event struct {
	ID   int
	Type string
	Data struct {
		OrderID string `json:"order_id"`
		Version int
	}
}

func TestAStreamThatKeepsBreakingMissesAndDoublesNothing(t *testing.T) {
	s := webtest.New(t, events.Mount)
	s.AddBranch("hill", "Hill", s.Menu)
	const cooks, orders, versions = 4, 3, 5
	var busy sync.WaitGroup
	defer busy.Wait()
	for range cooks {
		busy.Go(func() {
			for range orders {
				p := s.Place("Ana", webtest.Fries)
				for version := 1; version < versions; version++ {
					status := []store.Status{store.StatusReady, store.StatusPreparing}[version%2]
					if err := s.Kitchen.Advance(t.Context(), "quay", p.OrderID, version, status, "cook"); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	next := s.Follow(webtest.API + "/events?after=0")
	latest := map[string]int{}
	for id := 1; id <= 2+cooks*orders*versions; id++ {
		line := next("data: ")
		e := webtest.JSON[event](strings.TrimPrefix(line, "data: "))
		if e.ID != id || (e.Type == "order.changed") != (id > 2) || strings.Contains(line, "Ana") {
			t.Fatalf("event %d is %s", id, line)
		}
		if latest[e.Data.OrderID]++; id > 2 && e.Data.Version != latest[e.Data.OrderID] {
			t.Fatalf("out of order: %s", line)
		}
		if id%7 == 0 { // The header outranks the query, which a browser sends again.
			next = s.Follow(webtest.API+"/events?after=0", "Last-Event-ID", fmt.Sprint(id))
		}
	}

	next = s.Follow("/api/v1/branches/hill/events")
	if err := s.Store.SetStock(t.Context(), "hill", store.Stock{Entry: "FRIES"}); err != nil {
		t.Fatal(err)
	}
	if line := next("data: "); !strings.Contains(line, `"id":3,`) || !strings.Contains(line, `"stock.changed","data":{"entry":"FRIES","left":0}`) {
		t.Errorf("another branch, from now, gets %s", line)
	}
	s.Call("GET", webtest.API+"/events", "", 410, "Last-Event-ID", "9999")
	s.Call("GET", webtest.API+"/events", "", 400, "Last-Event-ID", "soon")
}
