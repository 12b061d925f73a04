package sim

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

var (
	conversations = flag.Int("conversations", 1000, "how many calls to simulate, at least")
	firstSeed     = flag.Uint64("seed", 1, "the first evening's seed")
)

// inMemory runs under a fake clock, so that the product's own waits cost nothing.
func inMemory(t *testing.T, seed uint64) (r Result) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		defer func() {
			if problem := recover(); problem != nil {
				t.Logf("-seed %d panics", seed)
				panic(problem)
			}
		}()
		r = Run(t.Context(), Memory(), seed)
	})
	return r
}

// story is all that was heard, said and delivered.
func story(r Result) string {
	var b strings.Builder
	const clock = "15:04:05.000"
	for _, phone := range slices.Sorted(maps.Keys(r.Evidence.Calls)) {
		for _, m := range r.Evidence.Calls[phone] {
			switch {
			case m.Dialled:
				fmt.Fprintln(&b, m.At.Format(clock), phone, "dials")
			case m.Said != "":
				fmt.Fprintln(&b, m.At.Format(clock), "  >", m.Said)
			default:
				fmt.Fprintln(&b, m.At.Format(clock), " ", m.Heard)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Evidence.Receivers)) {
		for _, m := range r.Evidence.Receivers[name] {
			fmt.Fprintln(&b, m.At.Format(clock), name, m.Type, m.Order.Number, m.Order.Revision, m.Order.Ticket, m.Order.Total, m.Key)
		}
	}
	for _, o := range r.Evidence.Orders {
		fmt.Fprintln(&b, o)
	}
	fmt.Fprintln(&b, r.Evidence.Left, r.Counts)
	return b.String()
}

func TestSimulation(t *testing.T) {
	counts, seed := map[string]int{}, *firstSeed
	for ; counts["conversations"] < *conversations; seed++ {
		r := inMemory(t, seed)
		if len(r.Findings) > 0 {
			t.Fatalf("%s\n%q\nTo see it again: -run Simulation -seed %d -conversations 1", story(r), r.Findings, seed)
		}
		for name, n := range r.Counts {
			counts[name] += n
		}
	}
	t.Logf("seeds %d to %d", *firstSeed, seed-1)
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%8d %s", counts[name], name)
	}
	for _, name := range []string{
		"crash before an order's commit", "crash after an order's commit", "crash before a delivery's commit", "crash after a delivery's commit",
		"crash after a send", "crash after staff's commit", "fenced", "resumes", "asks", "outcome placed ", "outcome pending ", "outcome cancelled ",
		"outcome unknown ", "outcome refused sold_out", "task approval", "task dead_letter", "task needs_checking",
	} {
		if counts[name] == 0 && *conversations >= 1000 {
			t.Errorf("%q never came up, so the run says nothing of it", name)
		}
	}
}
