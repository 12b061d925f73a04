package replay_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/replay"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

var record = flag.Bool("record", false, "add the logs that testdata lacks; one that is there is history, and is never rewritten")

// history names the calls kept in testdata/logs, and their turns.
var history = map[string][]string{
	"order":     {"two cheeseburgers with no onions and a lemonade", "large", "that's all", "Priya", "yes", "no thanks"},
	"edits":     {"three hamburgers", "bacon on one of them", "a chicken sandwich", "grilled", "undo that", "a large pizza, half ham half olives", "start over"},
	"refusals":  {"a brownie with bacon", "twenty-five cookies", "a bowl of ramen", "", "", "no", "I'm allergic to walnuts", "yes"},
	"revision":  {"a BLT", "that's all", "Lee", "yes but no mayo", "yes", "and a cookie", "yes", "cancel the order", "yes"},
	"questions": {"are you open?", "how much is the patty melt?", "I'll take two", "hold on", "what have I got so far?", "bye", "bye"},
}

// keptMenus are the menus that the kept logs were made on.
type keptMenus struct{}

func (keptMenus) Menu(_ context.Context, version string) (*menu.Menu, error) {
	data, err := os.ReadFile(filepath.Join("testdata", "menus", version+".json"))
	if err != nil {
		return nil, err
	}
	return menu.Parse(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func logPath(name string) string { return filepath.Join("testdata", "logs", name+".jsonl") }

func keep[T any](t *testing.T, path string, values ...T) {
	t.Helper()
	var data []byte
	for _, value := range values {
		line, err := json.Marshal(value)
		must(t, err)
		data = append(append(data, line...), '\n')
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
}

func load(t *testing.T, name string) (records []order.Record) {
	t.Helper()
	data, err := os.ReadFile(logPath(name))
	must(t, err)
	for line := range strings.Lines(string(data)) {
		var r order.Record
		must(t, json.Unmarshal([]byte(line), &r))
		records = append(records, r)
	}
	return records
}

// A failure here means that stored calls would no longer replay. Undo the
// change, or raise orderfsm.Version and add logs under new names.
func TestHistoryIsUnchanged(t *testing.T) {
	current := 0
	for name, turns := range history {
		if _, err := os.Stat(logPath(name)); err != nil && *record {
			call, err := eval.Begin(t.Context(), dialog.NewAgent(demo.Menu()), "", nil)
			must(t, err)
			for _, words := range turns {
				must(t, call.Say(t.Context(), words))
			}
			keep(t, logPath(name), call.Records...)
			keep(t, filepath.Join("testdata", "menus", demo.Menu().Version()+".json"), demo.Menu())
		}
		records := load(t, name)
		older, err := replay.New(keptMenus{}).Check(t.Context(), records)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		current += len(records) - older
	}
	if current == 0 {
		t.Error("no kept log is of this version of the machine")
	}
}

func TestADifferenceNamesItsStep(t *testing.T) {
	altered, holed := load(t, "order"), load(t, "order")
	altered[2].Input.Intents[0].Lines[0].Quantity++
	for want, records := range map[int][]order.Record{3: altered, 2: append(holed[:1], holed[2:]...)} {
		var difference *replay.DifferenceError
		if _, err := replay.New(keptMenus{}).Check(t.Context(), records); !errors.As(err, &difference) || difference.Seq != want {
			t.Errorf("got %v, want a difference at step %d", err, want)
		}
	}
}

func TestACallFromAnOlderMachineStillFinishes(t *testing.T) {
	begun := load(t, "order")[:3]
	for i := range begun {
		begun[i].MachineVersion = orderfsm.Version - 1
	}
	begun[1].Input.Intents = nil // today's machine would decide this step otherwise
	m, err := keptMenus{}.Menu(t.Context(), begun[0].MenuVersion)
	must(t, err)

	call := &eval.Rehearsal{Records: begun}
	call.Dialog, err = dialog.Resume(dialog.Config{Agent: dialog.NewAgent(m), Ledger: call, Branches: call, Now: begun[2].Input.At.UTC}, begun)
	must(t, err)
	must(t, call.Listen(call.Greet(t.Context())))
	for _, words := range []string{"that's all", "Priya", "yes"} {
		must(t, call.Say(t.Context(), words))
	}
	if state := call.State(); state.Placed == nil || order.Total(m, state.Cart.Lines()) != 2275 {
		t.Errorf("the call ended with %q and %+v", call.Reply.Text(), state.Cart)
	}
	if older, err := replay.New(keptMenus{}).Check(t.Context(), call.Records); err != nil || older != len(begun) {
		t.Errorf("%d older steps, %v", older, err)
	}
}

func TestShow(t *testing.T) {
	records := load(t, "order")
	records[1].Input.Words.Text = "two\x1b[2J"
	var out strings.Builder
	must(t, replay.Show(&out, records))
	for _, want := range []string{`heard   "two\x1b[2J"`, "said    (erased)", `event   {"kind":"confirmed"`, "outcome by kitchen"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s is missing from:\n%s", want, &out)
		}
	}
}
