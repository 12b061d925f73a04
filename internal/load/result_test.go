package load

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/demo"
	"voiced/internal/load/guest"
	"voiced/order"
)

func TestEveryKindOfBadTicketIsCounted(t *testing.T) {
	want := []order.Line{{SKU: "BLT", Quantity: 2}}
	right, short := ticket{Lines: want}, ticket{Lines: []order.Line{{SKU: "BLT", Quantity: 1}}}
	for _, c := range []struct {
		agreed bool
		has    []ticket
		want   Tickets
	}{
		{true, []ticket{right}, Tickets{Right: 1}},
		{false, nil, Tickets{}},
		{true, []ticket{short}, Tickets{Wrong: 1}},
		{false, []ticket{right}, Tickets{Wrong: 1}},
		{true, nil, Tickets{Lost: 1}},
		{true, []ticket{{Lines: want, Status: "cancelled"}}, Tickets{Lost: 1}},
		{true, []ticket{right, right}, Tickets{Doubled: 1}},
	} {
		var got Tickets
		fault := got.count(demo.Menu(), &guest.Guest{Want: want, Agreed: c.agreed}, c.has)
		if got != c.want || (fault != "") != (c.want.Faulty() > 0) {
			t.Errorf("%+v: %+v, %q", c, got, fault)
		}
	}
}

// finishedRun has ten calls for 100 s, with a turn a second whose gap rises from 101 to 200 ms.
func finishedRun() *run {
	r := &run{cfg: Config{Calls: 10, Duration: 100 * time.Second}, window: span{10 * time.Second, 110 * time.Second}, idle: Usage{Bytes: 50e6}}
	c := &call{caller: &caller{guest: &guest.Guest{Finished: true}}}
	for second := range 111 {
		gap := time.Duration(91+second) * ms
		c.turns = append(c.turns, turn{kind: guest.Item, ended: time.Duration(second) * time.Second, sound: gap, content: gap, stop: none})
		r.timeline = append(r.timeline, Sample{Seconds: float64(second), CPUSeconds: float64(second) / 50, MB: 54, StoreMB: float64(100 + second/60), measured: second >= 10})
	}
	c.turns = append(c.turns, turn{kind: guest.Model, ended: time.Minute, sound: time.Second, content: time.Second, stop: none})
	r.calls = []*call{c, {caller: &caller{greeting: none}, refused: true}}
	r.frames.Store(10 * 100 * 50)
	r.clock.late[1] = 10 * 100 * 50
	return r
}

func TestAResultSumsUpOnlyTheMeasuredTime(t *testing.T) {
	r := finishedRun()
	r.idle.StoreBytes = 90e6
	res := r.result()
	if m := res.Cost.Stores; m.IdleMB != 90 || math.Abs(m.MBPerCall-1.05) > 0.01 || math.Abs(m.GrowthMB-1) > 0.05 {
		t.Errorf("the stores held %+v", m)
	}
	if got := res.Figures[Sound]; got != (Spread{N: 100, P50: 150, P95: 195, P99: 199, Max: 200}) || res.Figures["model"].P50 != 1000 {
		t.Errorf("the figures are %+v", res.Figures)
	}
	if c := res.Cost; res.MeanCalls != 10 || math.Abs(c.CallsPerCore-500) > 1e-6 || math.Abs(c.MBPerCall-0.4) > 1e-6 || math.Abs(c.GrowthMB) > 1e-6 {
		t.Errorf("%v calls cost %+v", res.MeanCalls, c)
	}
	if res.Outcomes[Completed] != 1 || res.Outcomes[Refused] != 1 || res.Spoiled != "" {
		t.Errorf("the outcomes are %v, and spoiled is %q", res.Outcomes, res.Spoiled)
	}
}

func TestABudgetIsMissedBySlownessOrASpoiledRun(t *testing.T) {
	r := finishedRun()
	if misses := (Budget{"sound.p95": 195 * ms, "stop.p95": ms}).Misses(r.result()); misses != nil {
		t.Errorf("at the limit: %q", misses)
	}
	if misses := (Budget{"sound.p95": 194 * ms}).Misses(r.result()); !slices.Equal(misses, []string{"sound.p95 is 195 ms, over 194"}) {
		t.Errorf("over the limit: %q", misses)
	}
	r.clock.late[30] = 1000
	if misses := (Budget{}).Misses(r.result()); len(misses) != 1 || !strings.Contains(misses[0], "spoiled") {
		t.Errorf("with late frames: %q", misses)
	}
	if (Budget{"gap.p95": ms}).Check() == nil || (Budget{"sound.p90": ms}).Check() == nil || UsualBudget().Check() != nil {
		t.Error("limits are not checked by name")
	}
}

func TestARampFindsTheMostCallsThatHold(t *testing.T) {
	for _, c := range []struct{ most, spoiledAt, want int }{{333, 999, 325}, {5000, 999, 800}, {3, 999, 3}, {0, 999, 0}, {5000, 400, 200}} {
		held, err := Ramp(t.Context(), 800, Budget{"sound.p95": 300 * ms}, func(_ context.Context, calls int) (*Result, error) {
			res := &Result{Figures: map[string]Spread{Sound: {N: 1, P95: float64(300 + calls - c.most)}}}
			if calls >= c.spoiledAt {
				res.Spoiled = "late"
			}
			return res, nil
		})
		if err != nil || held != c.want {
			t.Errorf("%+v: %d, %v", c, held, err)
		}
	}
}
