package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"voiced/internal/load"
	"voiced/internal/load/report"
)

func TestLoadtestFailsOnSlownessOnlyWithABudget(t *testing.T) {
	slow := &load.Result{Figures: map[string]load.Spread{load.Sound: {N: 1, P95: 900}}}
	wrong := &load.Result{Figures: map[string]load.Spread{load.Sound: {N: 1}}, Tickets: &load.Tickets{Lost: 1}}
	for _, c := range []struct {
		cmd  loadtestCmd
		run  *load.Result
		want string
	}{
		{loadtestCmd{}, slow, ""},
		{loadtestCmd{Budget: true}, slow, "sound.p95 is 900 ms, over 455"},
		{loadtestCmd{Limit: map[string]time.Duration{"stop.p50": 1}}, slow, "sound.p95"},
		{loadtestCmd{Ramp: true}, slow, "sound.p95"},
		{loadtestCmd{}, wrong, "1 lost"},
	} {
		err := c.cmd.judge(io.Discard, report.Report{Runs: []*load.Result{c.run}, Budget: load.UsualBudget(), Held: new(0)})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
