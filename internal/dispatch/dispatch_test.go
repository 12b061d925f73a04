package dispatch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"voiced/kitchen/delivery"
)

var start = time.Date(2026, 3, 6, 19, 0, 0, 0, time.UTC)

func TestKeysNeverChange(t *testing.T) {
	r := Route{OrderID: "o", ReceiverID: "r"}
	if got, want := r.key(1, false), "b95044f452b776b658c2f8206b1e1dbf52ef736e"; got != want {
		t.Errorf("the key is %s, want %s", got, want)
	}
}

func TestBackoffDoublesUntilTheDeadline(t *testing.T) {
	r := Route{Policy: Policy{MaxAttempts: 100, Deadline: 2 * time.Minute}}
	r.Queue(1, start)
	now, least := start.Add(2*time.Second), time.Second
	for r.Busy() {
		attempt := r.Next(now, DefaultTiming(), false)
		r.Finish(attempt.Parcel, delivery.Result{Outcome: delivery.Refused}, now, DefaultTiming(), false)
		wait := r.Parcels[0].Due.Sub(now)
		if wait < least || wait > least*5/4 {
			t.Fatalf("after attempt %d it waits %v, want %v and up to a quarter", attempt.Parcel.Attempts, wait, least)
		}
		now, least = now.Add(wait), min(2*least, 30*time.Second)
	}
	if p := r.Parcels[0]; p.State != Dead || p.Attempts < 7 || p.Attempts > 8 {
		t.Errorf("it ended as %+v, want dead after 7 or 8 attempts", p)
	}
}

func TestAskingSettlesAnUnknown(t *testing.T) {
	for has, sends := range map[delivery.Outcome]int{delivery.Accepted: 1, delivery.Refused: 2} {
		r, timing := Route{Policy: Policy{MaxAttempts: 5, Deadline: time.Minute}}, DefaultTiming()
		r.Queue(1, start)
		var states []State
		for now, answers := start, []delivery.Outcome{delivery.Unknown, has, delivery.Accepted}; r.Busy(); {
			a := r.Next(now, timing, true)
			if a.Parcel.Key == "" {
				now = a.Until
				continue
			}
			if a.Parcel.State == Asking && now.Sub(start) < timing.Timeout {
				t.Errorf("it asked after %v, while the send could still land", now.Sub(start))
			}
			r.Finish(a.Parcel, delivery.Result{Outcome: answers[len(states)]}, now, timing, true)
			states = append(states, a.Parcel.State)
		}
		if want := []State{Sending, Asking, Sending}[:sends+1]; !slices.Equal(states, want) || r.Parcels[0].State != Accepted {
			t.Errorf("with the answer %s it went %v to %s, want %v to accepted", has, states, r.Parcels[0].State, want)
		}
	}
}

// world is a receiver that fails in every way, a caller who keeps changing
// their mind, and nodes that die. It keeps its own books.
type world struct {
	*rand.Rand
	route    Route
	canAsk   bool
	now      time.Time
	revision int
	held     bool
	void     bool
	tickets  []Parcel
	alerts   map[string]bool
	// late is the answers of nodes that were paused.
	late []Parcel
}

func (w *world) has(key string) bool {
	return slices.ContainsFunc(w.tickets, func(p Parcel) bool { return p.Key == key })
}

func (w *world) change() {
	switch n := w.IntN(6); {
	case w.void:
	case n == 0:
		w.void, w.held = true, false
		w.route.Void(w.revision, w.now)
	case n == 1:
		w.route.Delay(w.now.Add(time.Duration(w.IntN(100)) * time.Second))
	case n == 2 && w.held:
		w.held = false
		w.route.Queue(w.revision, w.now)
	case n == 3:
		w.revision, w.held = w.revision+1, true
		w.route.Hold(w.revision, w.now)
	default:
		w.revision, w.held = w.revision+1, false
		w.route.Queue(w.revision, w.now)
	}
}

func (w *world) step(changing bool) error {
	a := w.route.Next(w.now, DefaultTiming(), w.canAsk)
	p, result := a.Parcel, delivery.Result{Outcome: delivery.Refused}
	switch n := w.IntN(7); {
	case p.Key == "":
		w.now = latest(w.now, a.Until)
		return nil
	case p.State == Asking && w.has(p.Key):
		result.Outcome = delivery.Accepted
	case p.State == Asking:
	case w.void != p.Void && w.void, p.Revision == w.revision && w.held, p.Attempts == 1 && p.Revision != w.revision:
		return fmt.Errorf("it sent %+v, which is out of date or not approved", p)
	case n < 3 && w.has(p.Key) && !w.route.Policy.Deduplicates:
		return fmt.Errorf("it sent %+v twice", p)
	case n < 3:
		if result.Outcome = delivery.Accepted; !w.has(p.Key) {
			w.tickets = append(w.tickets, p)
		}
	case n == 3:
		result.Final = true
	}
	if changing && w.IntN(4) == 0 {
		w.change()
	}
	switch w.IntN(6) {
	case 0:
		w.late = append(w.late, p)
		w.now = a.Until.Add(DefaultTiming().Slack)
		return nil
	case 1:
		result = delivery.Result{Outcome: delivery.Unknown}
	}
	w.route.Finish(p, result, w.now, DefaultTiming(), w.canAsk)
	for _, old := range w.late {
		if w.route.Finish(old, delivery.Result{Outcome: delivery.Refused}, w.now, DefaultTiming(), w.canAsk) {
			return fmt.Errorf("a paused node's answer to %+v counted", old)
		}
	}
	return nil
}

func (w *world) run() error {
	w.route.Queue(1, w.now)
	for n := 0; w.route.Busy() || n < 8; n++ {
		if n < 8 && w.IntN(4) == 0 {
			w.change()
		}
		if err := w.step(n < 8); err != nil || n > 500 {
			return fmt.Errorf("at step %d: %w", n, err)
		}
		for i := 0; i < len(w.route.Effects); i++ {
			e := w.route.Effects[i]
			if w.alerts[e.Parcel.Key] = e.Kind == Alert; e.Kind == Cancel {
				w.void = true
				w.route.Void(w.revision, w.now)
			}
		}
		w.route.Effects = nil
	}
	for i := 1; i < len(w.tickets); i++ {
		if before, p := w.tickets[i-1], w.tickets[i]; before.Void || p.Type == delivery.Placed || !p.Void && p.Revision <= before.Revision {
			return fmt.Errorf("%+v came after %+v", p, before)
		}
	}
	last := w.route.key(w.revision, w.void)
	if settled := w.has(last) || w.held || w.void && len(w.tickets) == 0; !settled && !w.alerts[last] {
		return fmt.Errorf("the receiver has only %+v, and nobody was told", w.tickets)
	}
	return nil
}

func TestEachMessageArrivesOnceInOrderOrAPersonIsTold(t *testing.T) {
	ends := map[State]int{}
	for seed := range uint64(5000) {
		w := world{Rand: rand.New(rand.NewPCG(seed, 0)), now: start, revision: 1, alerts: map[string]bool{}, canAsk: seed&1 != 0}
		w.route.Policy = Policy{Deduplicates: seed&2 != 0, CancelOnRefusal: seed&4 != 0, MaxAttempts: 1 + w.IntN(8), Deadline: time.Minute}
		if err := w.run(); err != nil {
			t.Fatalf("seed %d: %v\n%+v", seed, err, w.route)
		}
		for _, p := range w.route.Parcels {
			ends[p.State]++
		}
	}
	for _, state := range []State{Accepted, Skipped, Declined, Dead, Unsure, Held} {
		if ends[state] == 0 {
			t.Errorf("no parcel ended %s", state)
		}
	}
}

func TestNothingOvertakesATicketInDoubt(t *testing.T) {
	for name, follow := range map[string]func(*Route, int, time.Time){"a void": (*Route).Void, "a change": (*Route).Queue} {
		r, timing := Route{Policy: Policy{MaxAttempts: 5, Deadline: time.Minute}}, DefaultTiming()
		r.Queue(1, start)
		sent := start.Add(timing.Grace)
		r.Finish(r.Next(sent, timing, false).Parcel, delivery.Result{Outcome: delivery.Unknown, RetryAfter: delivery.Never}, sent, timing, false)
		follow(&r, 2, sent)
		lapsed := sent.Add(timing.Timeout + timing.Slack)
		if early, late := r.Next(lapsed.Add(-time.Second), timing, false), r.Next(lapsed, timing, false); early.Parcel.Key != "" || late.Parcel.Revision != 2 {
			t.Errorf("%s: got %+v while the ticket could still land, and %+v after", name, early, late)
		}
	}
}
