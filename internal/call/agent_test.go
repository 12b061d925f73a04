package call

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/phrase"
	"voiced/internal/replay"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/order"
)

var diner = dialog.NewAgent(demo.Menu())

// agent is the real dialog and state machine, on a ledger in memory that takes its time.
type agent struct {
	*eval.Rehearsal
	menu   *menu.Menu
	commit time.Duration

	mu         sync.Mutex
	turns      int
	warmed     []string
	placements []order.Placement
}

// hire has the real agent answer the call.
func (r *rig) hire(a *dialog.Agent) {
	r.Helper()
	call, err := eval.Begin(r.Context(), a, "Corner", nil)
	if err != nil {
		r.Fatal(err)
	}
	r.agent = &agent{Rehearsal: call, menu: a.Menu(), commit: 10 * ms}
	call.Records, call.Dialog = nil, dialog.New(dialog.Config{
		Agent: a, Ledger: r.agent, Branches: call, Branch: call.Branch, Refiners: []dialog.Refiner{r.agent},
		CallID: "call", OrderID: "order", From: "+12025550100", CanTransfer: true, Now: time.Now, Log: r.cfg.Log,
	})
	r.voice.warmed = slices.Concat(phrase.Fixed(call.Branch.Branch), phrase.Heads(a.Menu()))
}

func (a *agent) with(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
}

func (a *agent) Hear(ctx context.Context, turn dialog.Turn) (dialog.Reply, error) {
	a.with(func() { a.turns++ })
	return a.Dialog.Hear(ctx, turn)
}

func (a *agent) Append(ctx context.Context, records ...order.Record) error {
	if err := sleep(ctx, a.commit); err != nil {
		return err
	}
	return a.Rehearsal.Append(ctx, records...)
}

func (a *agent) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	if err := sleep(ctx, a.commit); err != nil {
		return order.Outcome{}, err
	}
	a.with(func() { a.placements = append(a.placements, p) })
	return a.Rehearsal.Place(ctx, p, records)
}

func (a *agent) Warm(h understand.Hearing) { a.with(func() { a.warmed = append(a.warmed, h.Words) }) }

func (a *agent) Refine(_ context.Context, h understand.Hearing) understand.Hearing { return h }

func (a *agent) Menu(context.Context, string) (*menu.Menu, error) { return a.menu, nil }

// check holds for every call: it ended, and its log replays to the state that it ended in.
func (a *agent) check(t *testing.T) {
	t.Helper()
	if _, err := replay.New(a).Check(t.Context(), a.Records); err != nil {
		t.Error(err)
	}
	if folded := dialog.Fold(a.Records); folded.Ending == "" || eval.Describe(folded.Cart.Lines()) != eval.Describe(a.State().Cart.Lines()) {
		t.Errorf("the log leads to %+v, and the call to %+v", folded, a.State())
	}
}

func (a *agent) heard() (turns int) {
	a.with(func() { turns = a.turns })
	return turns
}

func (a *agent) cart() string { return eval.Describe(order.Merge(a.menu, a.State().Cart.Lines())) }

// settle waits until neither side has anything more to say.
func (r *rig) settle() {
	r.Helper()
	r.await("quiet", func() bool {
		return r.line.closed || time.Since(later(r.line.soundAt, r.line.saidAt)) > waitUnfinished+maxCutOffs*cutOffWait+time.Second
	})
}

// orders takes the real agent as far as the start of a cheeseburger's read-back.
func (r *rig) orders() {
	r.Helper()
	r.hire(diner)
	r.dial()
	r.write("a cheeseburger, that's all, my name is Lee")
	r.awaitWord("Here's")
}

func (r *rig) wantCart(want string) {
	r.Helper()
	if got := r.agent.cart(); got != want {
		r.Errorf("the cart is %s, want %s; played %q", got, want, r.played())
	}
}

// placed lists what each placement held, and checks that they are revisions of one order.
func (r *rig) placed() (carts []string) {
	r.Helper()
	var placements []order.Placement
	r.agent.with(func() { placements = slices.Clone(r.agent.placements) })
	for i, p := range placements {
		if carts = append(carts, eval.Describe(p.Lines)); p.OrderID != "order" || p.Revision != i+1 {
			r.Errorf("placement %d is revision %d of %s", i+1, p.Revision, p.OrderID)
		}
	}
	return carts
}
