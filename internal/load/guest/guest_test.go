package guest_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/load/guest"
	"voiced/order"
)

var guests = flag.Uint64("guests", 40, "how many guests phone the diner")

// A wrong ticket under load must be the load's doing, so with none every guest gets what they want.
func TestGuestsGetWhatTheyWantFromAnIdleAgent(t *testing.T) {
	m, mix := demo.Menu(), guest.Mix{Model: 0.15, Search: 0.15, Pause: 0.1, Correct: 0.3, Interrupt: 0.3}
	agent := dialog.NewAgent(m)
	crowd, err := guest.NewCrowd(m, mix)
	if err != nil {
		t.Fatal(err)
	}
	for seed := range max(*guests, 20_000) {
		g := crowd.Guest(rand.New(rand.NewPCG(seed, 0)), false)
		// The diner has an item that is just "pizza", so these few may be asked which they mean.
		rare := slices.ContainsFunc(g.Script(), func(l guest.Line) bool { return strings.HasSuffix(l.Text, "take off the pizza") })
		if seed >= *guests && !rare {
			continue
		}
		call, err := eval.Begin(t.Context(), agent, m.Name, nil)
		var said []string
		for err == nil {
			line, ok := g.Next(call.Reply.Text())
			if !ok {
				break
			}
			said = append(said, call.Reply.Text(), "> "+line.Text+" "+line.Rest)
			err = call.Say(t.Context(), strings.TrimSpace(line.Text+" "+line.Rest)+".")
		}
		if err != nil || !g.Finished || call.State().Placed == nil || !order.Equal(m, g.Want, call.State().Cart.Lines()) {
			t.Errorf("guest %d wanted %+v: %v\n%s\n%s", seed, g.Want, err, strings.Join(said, "\n"), call.Reply.Text())
		}
	}
}

func TestGuestsAnswerTheQuestionThatIsAsked(t *testing.T) {
	crowd, _ := guest.NewCrowd(demo.Menu(), guest.Mix{})
	g := crowd.Guest(rand.New(rand.NewPCG(1, 0)), false)
	for _, c := range [][2]string{
		{"Is that for pickup or delivery?", "Pickup"},
		{"Would you like to add a brownie?", "No"},
		{"Can I text you about this order?", "No"},
		{"For pickup in about fifteen minutes, under Dana. One BLT. Shall I place the order?", "Yes"},
		{"Your order is placed. Anything else I can help with?", "No thanks, goodbye"},
	} {
		if line, _ := g.Next(c[0]); line.Text != c[1] {
			t.Errorf("%q got %q, want %q", c[0], line.Text, c[1])
		}
	}
}
