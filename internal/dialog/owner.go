package dialog

import (
	"context"
	"slices"
	"strings"

	"voiced/order"
	"voiced/orderfsm"
)

// checkOwner compares a name that the caller gave with the one on the order
// that they are after. The machine sees only references, so a match is passed
// on as the very same name, or as the order itself.
func (d *Dialog) checkOwner(ctx context.Context, state orderfsm.State, in order.Input) order.Input {
	at := slices.IndexFunc(in.Intents, func(i order.Intent) bool { return i.Kind == order.IntentName })
	if at < 0 {
		return in
	}
	given := in.Intents[at].Words.Text
	if number, seeking := state.Seeking(); seeking && d.cfg.Find != nil {
		if found := d.cfg.Find(ctx, number); found != nil && sameName(given, found.Name.Text) {
			in.Earlier = &order.Earlier{OrderID: found.OrderID, Stage: found.Stage, Number: found.Number, ReadyAt: found.ReadyAt, Plan: order.Plan{Way: found.Plan.Way, At: found.Plan.At}}
		}
	} else if state.Earlier != nil && (state.Name.IsZero() || state.Asked.Kind == order.AskOwner) && sameName(given, state.Earlier.Name.Text) {
		in.Intents = slices.Clone(in.Intents)
		in.Intents[at].Words.Text = state.Earlier.Name.Text
	}
	return in
}

// sameName forgives a recogniser's spelling ("Jon", "John"), and a surname
// that was given on only one of the calls.
func sameName(a, b string) bool {
	x, y := strings.Fields(a), strings.Fields(b)
	if len(x) > len(y) {
		x, y = y, x
	}
	return len(x) > 0 && slices.EqualFunc(x, y[:len(x)], func(p, q string) bool { return spelling(p) == spelling(q) })
}

var respell = strings.NewReplacer("ph", "f", "ck", "k", "ch", "k", "c", "k", "z", "s", "h", "", "y", "i", "ie", "i", "ee", "i", "'", "", "-", "")

func spelling(name string) string {
	return string(slices.Compact([]rune(respell.Replace(strings.ToLower(name)))))
}
