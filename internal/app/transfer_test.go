package app

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/store/storetest"
	"voiced/order"
	"voiced/telephony"
)

// trunkLine keeps its caller while a transfer rings. It takes a turn after each
// reply, and only its second transfer is answered.
type trunkLine struct {
	events    chan telephony.Event
	turns     []string
	transfers int
}

func (*trunkLine) Info() telephony.Info {
	return telephony.Info{Kind: "trunk", ID: "1", From: "+12025550112", Branch: "demo"}
}
func (l *trunkLine) Events() <-chan telephony.Event { return l.events }
func (*trunkLine) Play([]byte) error                { return nil }
func (*trunkLine) Clear() error                     { return nil }

func (l *trunkLine) Mark(name string) error {
	l.events <- telephony.Event{Kind: telephony.Played, Text: name}
	if strings.HasPrefix(name, "end") && len(l.turns) > 0 {
		if l.turns[0] != "" {
			l.events <- telephony.Event{Kind: telephony.Typed, Text: l.turns[0]}
		}
		l.turns = l.turns[1:]
	}
	return nil
}

func (l *trunkLine) Transfer(context.Context, string) error {
	if l.transfers++; l.transfers == 1 {
		return telephony.ErrNoAnswer
	}
	return nil
}

func TestATransferThatWaitsComesBackOnTheSameLine(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cfg := Config{Settings: Settings{DatabaseURL: storetest.Database(t)}, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	cfg.STTURL, cfg.TTSURL = NoSpeech(t)
	a, err := Open(t.Context(), cfg)
	check(err)
	defer a.Close()
	check(a.store.SaveBranchAndMenu(t.Context(), branch.Branch{ID: "demo", Name: "Diner", StaffNumber: "+12025550111"}, demo.Menu()))

	const person = "can I talk to a person"
	line := &trunkLine{events: make(chan telephony.Event, 64), turns: []string{"a BLT", person, "", "no", "that's all", "Ana", "yes", person}}
	a.answer(t.Context(), line)

	c, err := a.store.Standing(t.Context(), "trunk", "1")
	check(err)
	orders, _, err := a.store.Orders(t.Context(), "demo", "", 10)
	check(err)
	if line.transfers != 2 || !c.Taken || c.Ending != order.EndHandoff || len(orders) != 1 || orders[0].Lines[0].SKU != "BLT" {
		t.Errorf("after %d transfers the call is %+v, with the orders %+v", line.transfers, c, orders)
	}
}
