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
