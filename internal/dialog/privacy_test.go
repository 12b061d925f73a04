package dialog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/order"
)

func TestPersonalWordsAreNeitherLoggedNorCached(t *testing.T) {
	start := &eval.Start{Asked: order.AskPhone, Lines: []order.Line{{SKU: "BLT", Quantity: 1}}}
	call, err := eval.Begin(t.Context(), dialog.NewAgent(demo.Menu()), "", start)
	if err != nil {
		t.Fatal(err)
	}
	var cacheable, personal string
	for _, words := range []string{"312 555 0187", "my name is Zebulon", "and a kumquat smoothie", "I'm allergic to rhubarb"} {
		if err := call.Say(t.Context(), words); err != nil {
			t.Fatal(err)
		}
		for _, p := range call.Reply.Phrases {
			if p.Personal {
				personal += p.Text
			} else {
				cacheable += p.Text
			}
		}
	}
	var log []byte
	for _, r := range call.Records {
		step, err := json.Marshal([]any{r.Input, r.Events, r.Reply})
		if err != nil {
			t.Fatal(err)
		}
		log = append(log, step...)
	}
	for written, spoken := range map[string]string{"3125550187": "zero one eight seven", "Zebulon": "Zebulon", "kumquat": "kumquat", "rhubarb": "rhubarb"} {
		if !strings.Contains(personal, spoken) {
			t.Errorf("%q was never said back", spoken)
		}
		if strings.Contains(cacheable, spoken) || strings.Contains(string(log), written) {
			t.Errorf("%q is in the log, or in a phrase that may be cached", written)
		}
	}
}

func TestACardNumberIsNeverStored(t *testing.T) {
	for _, turns := range [][]string{
		{"two cookies, and it's 4111 1111 1111 1111"},
		{"two cookies", "4111-1111-1111-1111."},
		{"two cookies", "four one one one, one one one one, um, double one double one, eleven eleven"},
		{"two cookies", "can I pay by card?", "4111", "1111 1111", "forty one eleven", "the code is 411"},
	} {
		call, err := eval.Begin(t.Context(), agent, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, words := range turns {
			if err := call.Say(t.Context(), words); err != nil {
				t.Fatal(err)
			}
		}
		if cart := eval.Describe(call.State().Cart.Lines()); cart != "2 COOKIE" || !strings.Contains(call.Reply.Text(), "can't take a card number") {
			t.Errorf("%q left %s, and was answered %q", turns, cart, call.Reply.Text())
		}
		for _, r := range call.Records {
			for _, p := range r.Private {
				if strings.Contains(p.Text, "11") || strings.Contains(p.Text, "one one") || strings.Contains(p.Text, "eleven") {
					t.Errorf("%q stored %q", turns, p.Text)
				}
			}
		}
	}
}
