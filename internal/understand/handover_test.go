package understand_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"pgregory.net/rapid"

	"voiced/internal/understand"
	"voiced/order"
)

// TestHandover runs the tables in testdata/handover; -rewrite updates them.
//
// Each line is one turn, at the question "asked", with a hamburger in the cart
// and the "address" and "due" hour so far. The command "parse" shows its intents, and "weigh" how finished it sounds.
func TestHandover(t *testing.T) {
	m := *menus()["diner"]
	parsers := map[string]*understand.Parser{"US": understand.New(menus()["diner"])}
	m.Country = "AU"
	parsers["AU"] = understand.New(&m)
	datadriven.Walk(t, "testdata/handover", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			asked, country := "more", "US"
			d.MaybeScanArgs(t, "asked", &asked)
			d.MaybeScanArgs(t, "country", &country)
			address, _ := d.Arg("address")
			c := handoverContext(order.QuestionKind(asked), strings.Join(address.Vals, ", "))
			if d.MaybeScanArgs(t, "due", &c.Due.Hour) {
				c.Due.Timed, c.Due.Exact = true, true
			}
			var out strings.Builder
			for line := range strings.Lines(d.Input) {
				line = strings.TrimSpace(line)
				if d.Cmd == "weigh" {
					fmt.Fprintf(&out, "%s => %s\n", line, showWeight(parsers[country], line, c))
				} else {
					fmt.Fprintf(&out, "%s => %s\n", line, showIntents(parsers[country].Parse(line, c)))
				}
			}
			return out.String()
		})
	})
}

func handoverContext(asked order.QuestionKind, address string) understand.Context {
	c := understand.Context{
		Cart: order.Cart{{ID: 1, Line: order.Line{SKU: "HAMBURGER", Quantity: 1}}}, Focus: []order.LineID{1},
		Asked: order.Question{Kind: asked}, Address: address, Placed: asked == order.AskAfter,
	}
	if asked == order.AskUpsell {
		c.Asked.Readings = []order.Edit{{Lines: []order.Line{{SKU: "COOKIE", Quantity: 1}}}}
	}
	return c
}

func showIntents(intents []order.Intent) string {
	var parts []string
	for _, i := range intents {
		if i.Kind == order.IntentEdit {
			parts = append(parts, strings.TrimPrefix(fmt.Sprintf("#%d: %s", i.Target, showLines(i.Lines)), "#0: "))
		} else {
			parts = append(parts, "<"+showIntent(i)+">")
		}
	}
	return strings.Join(parts, " ")
}

// showWhen marks with "?" an hour that may be twelve hours later.
func showWhen(w order.When) string {
	switch {
	case w.Now:
		return "now"
	case w.In > 0:
		return fmt.Sprint("in ", w.In)
	case w.Opening:
		return w.Day + " opening"
	case w.Exact:
		return fmt.Sprintf("%s %02d:%02d", w.Day, w.Hour, w.Minute)
	case w.Timed:
		return fmt.Sprintf("%s %d:%02d?", w.Day, w.Hour, w.Minute)
	}
	return w.Day
}

var (
	handoverQuestions = []order.QuestionKind{
		order.AskMore, order.AskConfirm, order.AskHandover, order.AskAddress, order.AskAddressRight, order.AskPostcode,
		order.AskTime, order.AskLater, order.AskPickup, order.AskTexts, order.AskUpsell,
	}
	postcode = regexp.MustCompile(`^(\d{4,5}|\d{5}-\d{4}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d])$`)
)

// checkHandover holds for any words: times and postcodes are well formed, and an address can be added to.
func checkHandover(t rapid.TB, p *understand.Parser, words, address string, at int) {
	c := handoverContext(handoverQuestions[at%len(handoverQuestions)], address)
	p.WeighAndParse(words, c)
	for _, i := range p.Parse(words, c) {
		w, text := i.When, i.Words.Text
		switch {
		case i.Kind == order.IntentTime && (w == order.When{} || w.In < 0 || w.Hour < 0 || w.Hour > 23 || w.Hour > 11 && !w.Exact || w.Minute < 0 || w.Minute > 59),
			i.Kind == order.IntentPostcode && !postcode.MatchString(text),
			(i.Kind == order.IntentAddress || i.Kind == order.IntentNote) && strings.TrimSpace(text) == "":
			t.Fatalf("%q at %s gave %s", words, c.Asked.Kind, showIntent(i))
		case i.Kind == order.IntentAddress:
			p.Parse(words, handoverContext(order.AskAddressRight, text))
		}
	}
}

func FuzzHandover(f *testing.F) {
	for i, words := range []string{
		"two burgers for delivery to 12 N Elm St., Apt. 4B, 60614-1234 at half past six", "flat 2, 221 B Baker Street, N W one six X E",
		"no, fourteen not forty", "tell the driver to ring twice", "quarter to 12 p.m. tomorrow", "in an hour and a half", "K1A 0B1", "42nd Ave #3",
	} {
		f.Add(words, "12 Elm Street, flat 4", uint8(i))
	}
	p := understand.New(menus()["diner"])
	f.Fuzz(func(t *testing.T, words, address string, at uint8) { checkHandover(t, p, words, address, int(at)) })
}

func TestHandoverSalad(t *testing.T) {
	phrases := strings.Split("a|the|two|twelve|twenty|hundred|oh|double|6:15|6.30|4B|21st|second|60614|SW1A|1AA|S|N|I'd|#|and|or|not|no|yes|sorry|to|at|in|for|as in|"+
		"half|quarter|past|pm|noon|hour|minutes|tomorrow|tonight|asap|deliver it|pickup|the usual|same address|my address is|zip code|text me|"+
		"Elm|St|Avenue|Park|House|north|flat|floor|number|tell the driver|ring the bell|no napkins|burger|please|is|,|.|?", "|")
	p := understand.New(menus()["diner"])
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			words := rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 8).Draw(t, "words")
			address := rapid.SampledFrom([]string{"", "12", "Elm Street", "12 Elm Street, flat 4B"}).Draw(t, "address")
			checkHandover(t, p, strings.Join(words, " "), address, rapid.IntRange(0, len(handoverQuestions)-1).Draw(t, "question"))
		}
	})
}
