package sim

import (
	"slices"
	"strings"
	"testing"

	"voiced/internal/proof/audit"
	"voiced/kitchen/delivery"
)

// Each case spoils the evidence of sound evenings in one way.
func TestTheAuditorFindsEachKindOfFault(t *testing.T) {
	messages := func(edit func([]audit.Taken) []audit.Taken) func(*audit.Evidence) {
		return func(e *audit.Evidence) {
			for name, taken := range e.Receivers {
				e.Receivers[name] = edit(taken)
			}
		}
	}
	for name, c := range map[string]struct {
		spoil func(*audit.Evidence)
		want  audit.Rule
	}{
		"the same order under a new key": {func(e *audit.Evidence) {
			for _, o := range e.Orders {
				o.ID, o.Number = o.ID+"-again", o.Number+100
				e.Orders = append(e.Orders, o)
			}
		}, audit.Doubled},
		"a ticket made twice": {messages(func(m []audit.Taken) []audit.Taken { return slices.Repeat(m, 2) }), audit.Doubled},
		"an order forgotten":  {func(e *audit.Evidence) { e.Orders, e.Receivers = nil, nil }, audit.Lost},
		"a void never sent": {messages(func(m []audit.Taken) []audit.Taken {
			return slices.DeleteFunc(m, func(m audit.Taken) bool { return m.Type == delivery.Voided })
		}), audit.Lost},
		"messages backward": {messages(func(m []audit.Taken) []audit.Taken { slices.Reverse(m); return m }), audit.OutOfOrder},
		"a total never heard": {func(e *audit.Evidence) {
			for _, moments := range e.Calls {
				for i := range moments {
					moments[i].Heard, _, _ = strings.Cut(moments[i].Heard, "Your total")
				}
			}
		}, audit.NoConsent},
		"no approvals":    {func(e *audit.Evidence) { e.Approvals = nil }, audit.Unapproved},
		"no tasks":        {func(e *audit.Evidence) { e.Tasks = nil }, audit.Untold},
		"a cent too much": {func(e *audit.Evidence) { e.Orders[0].Total++ }, audit.WrongTotal},
		"a portion gone":  {func(e *audit.Evidence) { e.Left["brownie"]-- }, audit.WrongStock},
	} {
		found := false
		for seed := uint64(1); seed <= 30 && !found; seed++ {
			r := inMemory(t, seed)
			c.spoil(&r.Evidence)
			found = len(r.Findings) == 0 && slices.ContainsFunc(audit.Check(r.Evidence), func(f audit.Finding) bool { return f.Rule == c.want })
		}
		if !found {
			t.Errorf("%s was not found to be %q", name, c.want)
		}
	}
}
