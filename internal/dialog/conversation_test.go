package dialog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/order"
)

// TestConversations runs the scripts in testdata on the demo menu. Each `call`
// is a new call, with a turn a line. A line that starts with "!" is not speech:
//
//	!silence        the caller says nothing for a while
//	!noise          a sound with no words
//	!keys 1         keys are pressed
//	!over yes       words that began before the read-back had played
//	!on onions      words that go on from the last turn, before its reply was heard
//	!sold-out BLT   entries sell out
//	!unstaffed      the branch has no staff number
//	!rules          the approval rules change
//	!resume         the stream breaks, or a transfer rings out, and the call comes back
//
// With earlier=STAGE the caller has order 12, a BLT for John, at that stage, and
// with late it is overdue. With other-phone they call from another number.
//
// Run with -rewrite to see a change of behaviour as a diff.
func TestConversations(t *testing.T) {
	datadriven.Walk(t, "testdata/conversations", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			call, err := eval.Begin(t.Context(), agent, demo.Menu().Name, nil)
			if err != nil {
				t.Fatal(err)
			}
			if d.HasArg("earlier") {
				callBack(t, d, call)
			}
			var out strings.Builder
			if d.HasArg("greeting") || d.HasArg("earlier") {
				fmt.Fprintln(&out, call.Reply.Text())
			}
			for turn := range strings.SplitSeq(d.Input, "\n") {
				fmt.Fprintln(&out, ">", turn)
				if replied, err := take(t, call, turn); err != nil {
					t.Fatal(err)
				} else if replied {
					fmt.Fprintln(&out, call.Reply.Text()+marks(call.Reply))
				}
			}
			state := call.State()
			fmt.Fprintln(&out, "cart:", eval.Describe(state.Cart.Lines()))
			if state.Placed != nil {
				fmt.Fprintln(&out, "placed:", state.OrderID, "revision", state.Placed.Revision)
			}
			return out.String()
		})
	})
}

var agent = dialog.NewAgent(demo.Menu())

func configOf(call *eval.Rehearsal) dialog.Config {
	return dialog.Config{
		Agent: agent, Ledger: call, Branches: call, Branch: call.Branch, Now: time.Now,
		CallID: "rehearsal", OrderID: "new", From: "+12025550100", CanTransfer: true,
	}
}

func callBack(t *testing.T, d *datadriven.TestData, call *eval.Rehearsal) {
	var stage string
	d.ScanArgs(t, "earlier", &stage)
	earlier := &order.Earlier{
		OrderID: "earlier", Stage: order.Stage(stage), Revision: 1, Number: 12, ReadyAt: time.Now().Add(10 * time.Minute),
		Lines: []order.Line{{SKU: "BLT", Quantity: 1}}, Name: order.Private{Text: "John"}, Phone: order.Private{Text: "+12025550100"},
	}
	if d.HasArg("late") {
		earlier.ReadyAt = time.Now().Add(-time.Minute)
	}
	cfg := configOf(call)
	cfg.Find = func(_ context.Context, number int) *order.Earlier { return map[int]*order.Earlier{12: earlier}[number] }
	if !d.HasArg("other-phone") {
		cfg.Earlier = earlier
	}
	call.Dialog, call.Records = dialog.New(cfg), nil
	if err := call.Listen(call.Greet(t.Context())); err != nil {
		t.Fatal(err)
	}
}

func take(t *testing.T, call *eval.Rehearsal, turn string) (replied bool, err error) {
	switch verb, rest, _ := strings.Cut(turn, " "); verb {
	case "!silence":
		return true, call.Listen(call.Silence(t.Context()))
	case "!noise":
		return true, call.Say(t.Context(), "")
	case "!keys":
		return true, call.Listen(call.Hear(t.Context(), dialog.Turn{Keys: rest, Heard: call.State().Digest}))
	case "!over":
		return true, call.Listen(call.Hear(t.Context(), dialog.Turn{Words: rest}))
	case "!on":
		return true, call.Listen(call.Hear(t.Context(), dialog.Turn{Words: rest, Heard: call.State().Digest, Continues: true}))
	case "!resume":
		if call.Dialog, err = dialog.Resume(configOf(call), call.Records); err != nil {
			return false, err
		}
		return true, call.Listen(call.Greet(t.Context()))
	case "!rules":
		call.Branch.Approval.Over = 50000
	case "!sold-out":
		call.Branch.SoldOut = strings.Fields(rest)
	case "!unstaffed":
		call.Branch.StaffNumber = ""
	default:
		return true, call.Say(t.Context(), turn)
	}
	return false, nil
}

func marks(r dialog.Reply) string {
	marks := map[dialog.Action]string{dialog.Hold: " [holds]", dialog.HangUp: " [hangs up]", dialog.Transfer: " [transfers]"}[r.Then]
	if r.Unsure {
		marks += " [unsure]"
	}
	return marks
}
