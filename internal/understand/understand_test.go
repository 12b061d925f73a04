package understand_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/datadriven"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/order"
)

// menus holds the demo's diner and the small menus in testdata/menus.
var menus = sync.OnceValue(func() map[string]*menu.Menu {
	all := map[string]*menu.Menu{"diner": demo.Menu()}
	files, err := os.ReadDir("testdata/menus")
	if err != nil {
		panic(err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".json")
		data, err := os.ReadFile("testdata/menus/" + file.Name())
		if err != nil {
			panic(err)
		}
		if all[name], err = menu.Parse(data); err != nil {
			panic(err)
		}
	}
	return all
})

// TestCalls runs the scripts in testdata/calls; -rewrite updates them.
//
// Each line of a script is one call, with its turns parted by " | ". The turns
// in the argument "after" come first in each. The command "say" shows the cart
// at the end, and the last turn's intents other than edits. The command "weigh"
// shows how finished the last turn sounds.
func TestCalls(t *testing.T) {
	agents := map[string]*dialog.Agent{}
	for name, m := range menus() {
		agents[name] = dialog.NewAgent(m)
	}
	datadriven.Walk(t, "testdata/calls", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var name string
			d.ScanArgs(t, "menu", &name)
			var out strings.Builder
			after, _ := d.Arg("after")
			for line := range strings.Lines(d.Input) {
				line = strings.TrimSpace(line)
				turns := slices.Concat(after.Vals, strings.Split(line, " | "))
				fmt.Fprintf(&out, "%s => %s\n", line, play(t, d.Cmd, menus()[name], agents[name], turns))
			}
			return out.String()
		})
	})
}

func play(t *testing.T, command string, m *menu.Menu, agent *dialog.Agent, turns []string) string {
	call, err := eval.Begin(t.Context(), agent, m.Name, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, words := range turns {
		if command == "weigh" && i == len(turns)-1 {
			s := call.State()
			c := understand.Context{Cart: s.Cart, Focus: s.Focus, Asked: s.Asked, Mentioned: s.Mentioned}
			return showWeight(understand.New(m), words, c)
		}
		if err := call.Say(t.Context(), words); err != nil {
			t.Fatal(err)
		}
	}
	parts := []string{showLines(call.State().Cart.Lines())}
	for i := len(call.Records) - 1; i >= 0; i-- {
		if record := call.Records[i]; record.Input.Kind == order.InputTurn {
			parts = append(parts, showRecord(record)...)
			break
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func showWeight(p *understand.Parser, words string, c understand.Context) string {
	weight, _ := p.WeighAndParse(words, c)
	return []string{"open", "complete", "unfinished", "backchannel", "unplaced"}[weight]
}

// showRecord shows a turn's intents other than edits, and what the machine's guard refused.
func showRecord(record order.Record) []string {
	var parts []string
	for _, intent := range record.Input.Intents {
		if intent.Kind != order.IntentEdit && intent.Kind != order.IntentPick {
			parts = append(parts, "<"+showIntent(intent)+">")
		}
	}
	for _, e := range record.Events {
		switch {
		case e.Kind == order.EventRefused && e.Refusal.SKU != "":
			parts = append(parts, strings.TrimSpace(fmt.Sprint("!", e.Refusal.Reason, " ", e.Refusal.Option)))
		case e.Kind == order.EventConfirmed:
			parts = append(parts, "PLACED")
		}
	}
	return parts
}

func showIntent(i order.Intent) string {
	words := i.Words.Text
	switch i.Kind {
	case order.IntentClarify:
		var readings []string
		for _, e := range i.Readings {
			readings = append(readings, strings.TrimPrefix(fmt.Sprintf("#%d: %s", e.Target, showLines(e.Lines)), "#0: "))
		}
		words = strings.Join(readings, " / ")
	case order.IntentAsk:
		q := i.Inquiry
		words = fmt.Sprint(q.Topic, " ", strings.Join(append(q.SKUs, q.Options...), " "), " ", q.Category)
		for _, named := range [][]string{q.Groups, q.Tags, q.Allergens} {
			if len(named) > 0 {
				words += fmt.Sprint(" ", named)
			}
		}
	case order.IntentAddress:
		if i.Lacks != "" {
			words += " (no " + string(i.Lacks) + ")"
		}
	case order.IntentTime:
		words = showWhen(i.When)
	case order.IntentStatus:
		words = fmt.Sprint(i.Number)
	}
	return strings.Join(strings.Fields(fmt.Sprint(i.Kind, " ", words, " ", i.Reason, " ", i.Allergen)), " ")
}

func showLines(lines []order.Line) string {
	var parts []string
	for _, l := range lines {
		text := strings.TrimSpace(fmt.Sprint(l.Quantity, " ", l.SKU, " ", showModifiers(l.Modifiers)))
		for _, note := range l.Notes {
			text += fmt.Sprintf(" [%s]", note)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

func showModifiers(mods []order.Modifier) string {
	var parts []string
	for _, m := range mods {
		text := m.ID
		if m.Without {
			text = "-" + text
		}
		for _, detail := range []string{string(m.Amount), string(m.Part)} {
			if detail != "" {
				text += ":" + detail
			}
		}
		if m.Count > 1 {
			text += fmt.Sprint(":", m.Count)
		}
		if len(m.Modifiers) > 0 {
			text += "(" + showModifiers(m.Modifiers) + ")"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}
