package sim

import (
	"flag"
	"slices"
	"testing"

	"voiced/internal/proof/audit"
)

var laterEvenings = flag.Uint64("later-evenings", 12, "how many evenings with orders for later to simulate")

func TestOrdersForLater(t *testing.T) {
	timed, caught := 0, false
	for seed := uint64(LaterSeeds); seed < LaterSeeds+*laterEvenings; seed++ {
		r := inMemory(t, seed)
		if len(r.Findings) > 0 {
			t.Fatalf("%s\n%q\nTo see it again: -run Simulation -seed %d -conversations 1", story(r), r.Findings, seed)
		}
		for _, taken := range r.Evidence.Receivers {
			for _, m := range taken {
				if !m.Order.WantedAt.IsZero() {
					timed++
				}
			}
		}
		r.Evidence.Lead = wait / 2
		caught = caught || slices.ContainsFunc(audit.Check(r.Evidence), func(f audit.Finding) bool { return f.Rule == audit.Early })
	}
	if t.Logf("%d tickets for later", timed); timed == 0 || !caught {
		t.Error("the run says nothing of tickets that come early")
	}
}
