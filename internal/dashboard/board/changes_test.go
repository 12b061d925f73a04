package board_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/webtest"
	"voiced/order"
)

func TestARevisedTicketShowsWhatChanged(t *testing.T) {
	line := func(n int, name string, details ...string) order.TicketLine {
		l := order.TicketLine{Quantity: n, Name: name}
		for _, text := range details {
			l.Details = append(l.Details, order.Detail{Text: text})
		}
		return l
	}
	var got []string
	for _, l := range board.Lines(
		[]order.TicketLine{line(1, "burger", "bacon", "egg"), line(3, "fries"), line(1, "soup", "no salt"), line(1, "pie")},
		[]order.TicketLine{line(1, "burger", "egg", "bacon"), line(2, "fries"), line(1, "soup"), line(1, "tea")},
		[]order.TicketLine{line(1, "burger", "egg", "bacon"), line(3, "fries"), line(1, "soup"), line(1, "pie")},
	) {
		got = append(got, fmt.Sprint(l.Name, " ", l.Added, l.Removed, l.Was))
	}
	want := []string{"burger false false 0", "fries false false 2", "soup true false 0", "pie true false 0", "soup false true 0", "tea false true 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPostponeAndPrint(t *testing.T) {
	s := newSite(t)
	s.AddBranch("hill", "Hill", s.Menu)
	p := s.Place("Ana", webtest.Burgers)
	path := "/orders/" + url.PathEscape(p.OrderID)
	due := webtest.JSON[struct {
		At time.Time `json:"ready_at"`
	}](s.Call("POST", webtest.API+path+"/postpone", `{"minutes": 10, "version": 1}`, 200))
	if got := due.At.Sub(p.At).Round(time.Second); got != 25*time.Minute {
		t.Errorf("it is due after %s", got)
	}
	s.Call("POST", webtest.API+path+"/postpone", `{"minutes": 10, "version": 1}`, 409)
	s.Call("POST", "/api/v1/branches/hill"+path+"/postpone", `{"minutes": 10, "version": 2}`, 404)
	s.Call("POST", webtest.API+path+"/advance", `{"status": "ready", "version": 2}`, 200)
	s.Call("POST", webtest.API+path+"/postpone", `{"minutes": 10, "version": 3}`, 409)

	paper := s.Send("GET", "/kitchen/print?branch=quay&order="+p.OrderID, "").Body
	for _, text := range []string{"#1", "Ana", "312-555-0142", "no onions", "Pickup", "$28.00"} {
		if !strings.Contains(paper, text) {
			t.Errorf("the print view lacks %q", text)
		}
	}
	if got := s.Send("GET", "/kitchen/print?branch=hill&order="+p.OrderID, ""); got.Status != 404 {
		t.Errorf("another branch prints it: %d", got.Status)
	}
}
