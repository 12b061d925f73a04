package load

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"voiced/internal/load/guest"
	"voiced/menu"
	"voiced/order"
)

// Tickets counts the calls by what the kitchen has for them. A call with no order and no ticket is in none.
type Tickets struct {
	Right int `json:"right"`
	// Wrong differs from what the caller wanted, or is one that they did not agree to.
	Wrong int `json:"wrong"`
	// Lost is a yes to the read-back with no ticket.
	Lost    int `json:"lost"`
	Doubled int `json:"doubled"`
}

// Faulty is how many are not right.
func (t Tickets) Faulty() int { return t.Wrong + t.Lost + t.Doubled }

type ticket struct {
	ID     string       `json:"id"`
	Status string       `json:"status"`
	Phone  string       `json:"phone"`
	Lines  []order.Line `json:"lines"`
}

// count judges one guest's tickets, and says what is wrong with them.
func (t *Tickets) count(m *menu.Menu, g *guest.Guest, has []ticket) (fault string) {
	switch {
	case len(has) == 0 && !g.Agreed:
	case len(has) == 0:
		t.Lost++
		return "the caller agreed to an order, and there is no ticket"
	case len(has) > 1:
		t.Doubled++
		return fmt.Sprintf("one call made %d tickets", len(has))
	case !g.Agreed:
		t.Wrong++
		return "there is a ticket that the caller did not agree to"
	case has[0].Status == "cancelled":
		t.Lost++
		return "the ticket is cancelled"
	case !order.Equal(m, g.Want, has[0].Lines):
		t.Wrong++
		want, _ := json.Marshal(g.Want) // plain data cannot fail
		got, _ := json.Marshal(has[0].Lines)
		return fmt.Sprintf("the ticket has %s, and the caller wanted %s", got, want)
	default:
		t.Right++
	}
	return ""
}

// audit adds what only the server knows: the tickets, and its stages' times.
func (r *run) audit(ctx context.Context, result *Result) error {
	byPhone := map[string][]ticket{}
	for _, b := range r.site.branches {
		if err := r.site.tickets(ctx, b, byPhone); err != nil {
			return err
		}
	}
	result.Tickets = &Tickets{}
	for _, c := range r.calls {
		if fault := result.Tickets.count(r.site.menu, c.guest, byPhone[c.from]); fault != "" {
			result.note(c, fault)
		}
	}
	return r.stages(ctx, result)
}

func (s *site) lastOrder(ctx context.Context, b testBranch) (id string, err error) {
	var page struct{ Orders []ticket }
	if err = s.do(ctx, http.MethodGet, b.path()+"/orders?limit=1", nil, &page); len(page.Orders) > 0 {
		id = page.Orders[0].ID
	}
	return id, err
}

// tickets adds the orders that a branch has gained, by their phone numbers.
func (s *site) tickets(ctx context.Context, b testBranch, byPhone map[string][]ticket) error {
	for path := b.path() + "/orders?limit=200"; path != ""; {
		var page struct {
			Orders []ticket
			Next   string
		}
		if err := s.do(ctx, http.MethodGet, path, nil, &page); err != nil {
			return err
		}
		for _, t := range page.Orders {
			if t.ID == b.lastOrder {
				return nil
			}
			byPhone[t.Phone] = append(byPhone[t.Phone], t)
		}
		path = page.Next
	}
	return nil
}

// stageCalls is how many of the latest calls have their stages read.
const stageCalls = 200

func (r *run) stages(ctx context.Context, result *Result) error {
	ours := map[string]bool{}
	for _, c := range r.calls {
		ours[c.from] = true
	}
	sleep(ctx, 1100*time.Millisecond) // the server stores its timings once a second
	samples := map[string][]time.Duration{}
	for _, b := range r.site.branches {
		calls, err := r.site.calls(ctx, b, stageCalls/len(r.site.branches))
		if err != nil {
			return err
		}
		for _, c := range calls {
			if !ours[c.Phone] {
				continue
			}
			var detail struct {
				Steps []struct{ Latency map[string]any }
			}
			if err := r.site.do(ctx, http.MethodGet, b.path()+"/calls/"+c.ID, nil, &detail); err != nil {
				return err
			}
			for _, step := range detail.Steps {
				for _, stage := range Stages {
					if ms, ok := step.Latency[stage+"_ms"].(float64); ok {
						samples[stage] = append(samples[stage], time.Duration(ms)*time.Millisecond)
					}
				}
			}
		}
	}
	result.addFigures(samples)
	return nil
}
