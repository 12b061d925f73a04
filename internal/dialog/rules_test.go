package dialog_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"voiced/internal/branch"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

// TestConversationsUnderRules runs the scripts in testdata/rules. A `branch` has
// the JSON of the snapshot for the calls after it. A `call` is as in TestConversations,
// begins on Friday 6 March 2026 at noon or at=HH:MM, and also knows:
//
//	!wait 20m       time passes
//	!branch {...}   fields of the snapshot change
//	!out SKU 16h    an item is sold out for so long
//
// With from= it comes from that number. A regular has ordered before, and had it
// delivered, and that order is still open. With again it is about the order that the last call placed.
// With takeaway the menu is a plain price list, which takes notes.
func TestConversationsUnderRules(t *testing.T) {
	datadriven.Walk(t, "testdata/rules", func(t *testing.T, path string) {
		var rules string
		var last order.Placement
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			if d.Cmd == "branch" {
				rules = d.Input
				return ""
			}
			c := beginUnder(t, d, rules, last)
			var out strings.Builder
			if d.HasArg("greeting") || d.HasArg("again") {
				fmt.Fprintln(&out, c.Reply.Text())
			}
			for turn := range strings.SplitSeq(d.Input, "\n") {
				fmt.Fprintln(&out, ">", turn)
				if c.take(t, turn) {
					fmt.Fprintln(&out, c.Reply.Text()+marks(c.Reply))
				}
			}
			for _, last = range c.placed {
				fmt.Fprintln(&out, describe(last))
			}
			c.checkLog(t)
			return out.String()
		})
	})
}

var takeaway = sync.OnceValue(func() *dialog.Agent {
	var items []string
	for name := range strings.SplitSeq("Lamb Bhuna,Lamb Sylhet,Chicken Korma,Plain Naan,Garlic Naan,Onion Naan,Veggie Sandwich,Latte", ",") {
		items = append(items, fmt.Sprintf(`{"sku": %q, "name": %q, "base_price": 8}`, strings.ReplaceAll(name, " ", ""), name))
	}
	m, err := menu.Parse([]byte(`{"currency": "GBP", "notes": true, "items": [` + strings.Join(items, ",") + `]}`))
	if err != nil {
		panic(err)
	}
	return dialog.NewAgent(m)
})

// ruledCall is a rehearsal with its own clock, and a kitchen that keeps what it is given.
type ruledCall struct {
	*eval.Rehearsal
	cfg    dialog.Config
	now    time.Time
	placed []order.Placement
}

func beginUnder(t *testing.T, d *datadriven.TestData, rules string, last order.Placement) *ruledCall {
	clock := "12:00"
	d.MaybeScanArgs(t, "at", &clock)
	now, err := time.Parse(time.DateTime, "2026-03-06 "+clock+":00")
	if err != nil {
		t.Fatal(err)
	}
	c := &ruledCall{Rehearsal: &eval.Rehearsal{Branch: branch.Snapshot{Branch: branch.Branch{ID: "test", StaffNumber: "+12025550199"}}}, now: now}
	c.take(t, "!branch "+rules)
	c.cfg = configOf(c.Rehearsal)
	if d.HasArg("takeaway") {
		c.cfg.Agent = takeaway()
	}
	c.cfg.Ledger, c.cfg.Now = c, func() time.Time { return c.now }
	d.MaybeScanArgs(t, "from", &c.cfg.From)
	if d.HasArg("regular") {
		c.cfg.Regular = func() dialog.Regular {
			return dialog.Regular{
				Lines:   []order.Line{{SKU: "BLT", Quantity: 2, Modifiers: []order.Modifier{{ID: "truffle"}}}, {SKU: "REUBEN_OLD", Quantity: 1}, {SKU: "BROWNIE", Quantity: 1}},
				Ticket:  []order.TicketLine{{Name: "BLT"}, {Name: "Reuben"}, {Name: "brownie"}},
				Address: "9 Hidden Lane, 60614", Open: 1,
			}
		}
	}
	if d.HasArg("again") {
		c.cfg.Earlier = &order.Earlier{
			OrderID: "earlier", Stage: order.StagePlaced, Revision: 1, Number: 1, ReadyAt: readyAt(last, c.Branch),
			Lines: last.Lines, Name: last.Name, Phone: last.Phone, Bill: &order.Bill{Charges: last.Charges, Total: last.Total},
		}
		if last.Handover.Delivery {
			c.cfg.Earlier.Plan = dialog.SavedAddress(last.Handover.Address.Text)
		}
		c.cfg.Earlier.Plan.At, c.cfg.Earlier.Plan.SavedNote = last.Handover.At, last.Note
	}
	c.Dialog = dialog.New(c.cfg)
	if err := c.Listen(c.Greet(t.Context())); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *ruledCall) take(t *testing.T, turn string) (replied bool) {
	var err error
	switch verb, rest, _ := strings.Cut(turn, " "); verb {
	case "!wait":
		var wait time.Duration
		wait, err = time.ParseDuration(rest)
		c.now = c.now.Add(wait)
	case "!branch":
		// Decoding over the old snapshot would write into slices that the call's log shares.
		old, _ := json.Marshal(c.Branch)
		c.Branch = branch.Snapshot{}
		err = errors.Join(json.Unmarshal(old, &c.Branch), json.Unmarshal([]byte(rest), &c.Branch), c.Branch.Validate())
	case "!out":
		sku, lasts, _ := strings.Cut(rest, " ")
		var wait time.Duration
		wait, err = time.ParseDuration(lasts)
		c.Branch.SoldOut, c.Branch.Back = []string{sku}, map[string]time.Time{sku: c.now.Add(wait)}
	case "!resume":
		if c.Dialog, err = dialog.Resume(c.cfg, c.Records); err == nil {
			replied, err = true, c.Listen(c.Greet(t.Context()))
		}
	default:
		replied, err = take(t, c.Rehearsal, turn)
	}
	if err != nil {
		t.Fatal(err)
	}
	return replied
}

func readyAt(p order.Placement, b branch.Snapshot) time.Time {
	if p.Handover.At.IsZero() {
		return p.At.Add(b.Quote() + p.Journey)
	}
	return p.Handover.At
}

func (c *ruledCall) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	o := order.Outcome{Status: order.OutcomePlaced, Number: 1, ReadyAt: readyAt(p, c.Branch)}
	switch {
	case p.Cancel:
		o.Status = order.OutcomeCancelled
	case c.Branch.Payment.Needed(p.Total):
		o = order.Outcome{Status: order.OutcomePending, Number: 1, PayBy: p.At.Add(c.Branch.Payment.Within())}
	}
	c.placed = append(c.placed, p)
	return o, c.Append(ctx, records(o)...)
}

// checkLog replays the call from its log as that is stored, which must hold no address or note.
func (c *ruledCall) checkLog(t *testing.T) {
	machine, state := orderfsm.New(c.cfg.Agent.Menu()), orderfsm.State{}
	for _, r := range c.Records {
		input, _ := json.Marshal(r.Input)
		stored, _ := json.Marshal(r.Events)
		var in order.Input
		if err := json.Unmarshal(input, &in); err != nil {
			t.Fatal(err)
		}
		var events []order.Event
		state, events, _ = machine.Step(state, in)
		if again, _ := json.Marshal(events); string(again) != string(stored) {
			t.Errorf("step %d replays as %s, and was %s", r.Seq, again, stored)
		}
		if log := string(input) + string(stored); strings.Contains(log, "Street") || strings.Contains(log, "6061") || strings.Contains(log, "bell") {
			t.Errorf("step %d logs personal text: %s", r.Seq, log)
		}
		if strings.Contains(r.Reply.Text, "Hidden") {
			t.Errorf("step %d reads out a saved address: %s", r.Seq, r.Reply.Text)
		}
	}
}

func describe(p order.Placement) string {
	parts := []string{fmt.Sprintf("revision %d: %s", p.Revision, eval.Describe(p.Lines))}
	if p.Handover.Delivery {
		parts = append(parts, "to "+p.Handover.Address.Text)
	}
	if !p.Handover.At.IsZero() {
		parts = append(parts, p.Handover.At.Format("Mon 15:04"))
	}
	if !p.Note.IsZero() {
		parts = append(parts, "note "+p.Note.Text)
	}
	if p.Texts {
		parts = append(parts, "texts")
	}
	for _, c := range p.Charges {
		parts = append(parts, c.Name+" "+p.Currency.Format(c.Amount))
	}
	return strings.Join(append(parts, "total "+p.Currency.Format(p.Total)), " | ")
}
