package load

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Budget holds the longest that figures may be, under names such as "content.p95".
type Budget map[string]time.Duration

// UsualBudget is the usual 455 ms for a whole turn. Its stages allow for a
// recogniser that takes 180 ms, and a voice that takes 110.
func UsualBudget() Budget {
	const ms = time.Millisecond
	return Budget{
		"sound.p95": 455 * ms, "content.p95": 455 * ms, "model.p50": 455 * ms, "search.p50": 455 * ms, "stop.p95": 300 * ms,
		"recognise.p50": 200 * ms, "wait.p50": 100 * ms, "dialog.p50": 45 * ms, "voice.p50": 110 * ms,
	}
}

func (s Spread) at(rank string) (ms float64, ok bool) {
	ms, ok = map[string]float64{"p50": s.P50, "p95": s.P95, "p99": s.P99, "max": s.Max}[rank]
	return ms, ok
}

// Check names a limit that is on no figure.
func (b Budget) Check() error {
	for name, limit := range b {
		figure, rank, _ := strings.Cut(name, ".")
		if _, ok := (Spread{}).at(rank); !ok || !slices.Contains(Figures, figure) || limit <= 0 {
			return fmt.Errorf("the limit %s=%s must look like content.p95=330ms, with p50, p95, p99 or max of one of: %s", name, limit, strings.Join(Figures, ", "))
		}
	}
	return nil
}

// Limit is one line of a budget, against a result.
type Limit struct {
	Figure, Rank      string
	Measured, Allowed float64
}

// Over says that the limit was missed.
func (l Limit) Over() bool { return l.Measured > l.Allowed }

// Limits returns those whose figures were measured, in the order of Figures.
func (b Budget) Limits(res *Result) (limits []Limit) {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		figure, rank, _ := strings.Cut(name, ".")
		if spread, ok := res.Figures[figure]; ok {
			measured, _ := spread.at(rank)
			limits = append(limits, Limit{figure, rank, measured, millis(b[name])})
		}
	}
	slices.SortStableFunc(limits, func(a, b Limit) int { return slices.Index(Figures, a.Figure) - slices.Index(Figures, b.Figure) })
	return limits
}

// Errors says what went wrong in a run, however fast it was.
func (res *Result) Errors() (faults []string) {
	if t := res.Tickets; t != nil && t.Faulty() > 0 {
		faults = append(faults, fmt.Sprintf("tickets: %d wrong, %d lost, %d doubled", t.Wrong, t.Lost, t.Doubled))
	}
	if n := res.Outcomes[Failed]; n > 0 {
		faults = append(faults, fmt.Sprintf("failed calls: %d", n))
	}
	if res.Figures[Sound].N == 0 {
		faults = append(faults, "no turn was measured")
	}
	return faults
}

// Misses says why a run does not hold the budget. A spoiled one holds none.
func (b Budget) Misses(res *Result) []string {
	misses := res.Errors()
	for _, l := range b.Limits(res) {
		if l.Over() {
			misses = append(misses, fmt.Sprintf("%s.%s is %.0f ms, over %.0f", l.Figure, l.Rank, l.Measured, l.Allowed))
		}
	}
	if res.Spoiled != "" {
		misses = append(misses, "the run is spoiled: "+res.Spoiled)
	}
	return misses
}

// Holds says that a run kept the budget, and that no call was turned away.
func (b Budget) Holds(res *Result) bool {
	return len(b.Misses(res)) == 0 && res.Outcomes[Refused]+res.Outcomes[ToStaff] == 0
}

// Ramp looks for the most calls, up to a ceiling, that hold a budget. It
// doubles from an eighth of the ceiling, and then halves the range until it is
// within a tenth. It returns 0 if none held, and stops at a spoiled run.
func Ramp(ctx context.Context, ceiling int, b Budget, run func(ctx context.Context, calls int) (*Result, error)) (held int, err error) {
	missed := 0
	for calls := max(1, ceiling/8); ; {
		res, err := run(ctx, calls)
		if err != nil {
			return held, err
		}
		if b.Holds(res) {
			held = calls
		} else {
			missed = calls
		}
		switch {
		case res.Spoiled != "" || held == ceiling || missed > 0 && missed-held <= max(1, held/10):
			return held, nil
		case missed == 0:
			calls = min(2*calls, ceiling)
		default:
			calls = (held + missed) / 2
		}
	}
}
