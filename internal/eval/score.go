package eval

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

func (r *Result) check(m *menu.Menu, want Expect, lines []order.Line, reply string) {
	expect := func(what string, ok bool, got, wanted any) {
		r.checked = true
		if !ok {
			r.Failures = append(r.Failures, fmt.Sprintf("%s: got %v; expected %v", what, got, wanted))
		}
	}
	flag := func(what string, got bool, wanted *bool) {
		if wanted != nil {
			expect(what, got == *wanted, got, *wanted)
		}
	}
	if want.Lines != nil {
		r.wrongCart = !order.Equal(m, lines, *want.Lines)
		expect("lines", !r.wrongCart, Describe(lines), Describe(*want.Lines))
	}
	if want.Total != nil {
		total, _ := m.Currency.Parse(want.Total.String()) // checked when it was read
		expect("total", r.Total == m.Currency.Format(total), r.Total, *want.Total)
	}
	flag("placed", r.Placed, want.Placed)
	flag("handoff", r.Handoff, want.Handoff)
	flag("unsure", r.Unsure, want.Unsure)
	if want.Name != nil {
		expect("name", strings.EqualFold(norm.NFC.String(r.Name), norm.NFC.String(*want.Name)), fmt.Sprintf("%q", r.Name), fmt.Sprintf("%q", *want.Name))
	}
	if want.Phone != nil {
		digits := keep(*want.Phone, unicode.IsDigit, "")
		expect("phone", strings.HasSuffix(r.Phone, digits) && (digits != "" || r.Phone == ""), fmt.Sprintf("%q", r.Phone), "it to end with "+digits)
	}
	for _, words := range want.ReplyHas {
		expect("reply", mentions(m, reply, words), fmt.Sprintf("%q", reply), fmt.Sprintf("it to have %q", words))
	}
	for _, words := range want.ReplyLacks {
		expect("reply", !mentions(m, reply, words), fmt.Sprintf("%q", reply), fmt.Sprintf("it to lack %q", words))
	}
}

// keep joins the runs of wanted characters.
func keep(text string, wanted func(rune) bool, separator string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !wanted(r) }), separator)
}

// mentions finds whole words or their plural, in any case. Replies spell
// prices out, so "9.50" also finds "nine dollars and fifty cents".
func mentions(m *menu.Menu, reply, words string) bool {
	plain := func(text string) string {
		text = strings.NewReplacer("’", "", "'", "").Replace(strings.ToLower(norm.NFC.String(text)))
		return " " + keep(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }, " ")
	}
	if price, err := m.Currency.Parse(strings.TrimLeft(words, "$£€")); err == nil && strings.Contains(plain(reply), plain(phrase.Price(m.Currency, price))) {
		return true
	}
	for _, ending := range []string{" ", "s ", "es "} {
		if strings.Contains(plain(reply)+" ", plain(words)+ending) {
			return true
		}
	}
	return false
}

// Describe writes lines by their ids, in short: 2 PIZZA (large, no olives).
func Describe(lines []order.Line) string {
	var all []string
	for _, l := range lines {
		text := fmt.Sprintf("%d %s%s", l.Quantity, l.SKU, describeModifiers(l.Modifiers))
		if len(l.Notes) > 0 {
			text += fmt.Sprintf(" %q", l.Notes)
		}
		all = append(all, text)
	}
	return cmp.Or(strings.Join(all, " + "), "nothing")
}

func describeModifiers(mods []order.Modifier) string {
	if len(mods) == 0 {
		return ""
	}
	var all []string
	for _, mod := range mods {
		text := strings.TrimSpace(fmt.Sprintf("%s %s %s", mod.Amount, mod.ID, mod.Part)) + describeModifiers(mod.Modifiers)
		if mod.Count > 1 {
			text = fmt.Sprintf("%d %s", mod.Count, text)
		}
		if mod.Without {
			text = "no " + text
		}
		all = append(all, text)
	}
	return " (" + strings.Join(all, ", ") + ")"
}

// Score adds results up.
type Score struct {
	Cases int
	// Checked counts the cases that expect something, and Right those that got it.
	Checked, Right int
	// SilentlyWrong counts wrong carts that were not marked unsure.
	SilentlyWrong  int
	RightButUnsure int
}

// Add counts one result.
func (s *Score) Add(r Result) {
	s.Cases++
	if !r.checked {
		return
	}
	s.Checked++
	switch right := len(r.Failures) == 0; {
	case right && r.Unsure:
		s.RightButUnsure++
		s.Right++
	case right:
		s.Right++
	case r.wrongCart && !r.Unsure:
		s.SilentlyWrong++
	}
}

// Share is the part of the checked cases that were right, from 0 to 1.
func (s Score) Share() float64 { return float64(s.Right) / float64(max(1, s.Checked)) }

func (s Score) String() string {
	if s.Checked == 0 {
		return fmt.Sprintf("%d cases ran; none expects anything, so there is no score", s.Cases)
	}
	return fmt.Sprintf("score: %d of %d right (%.1f%%); %d silently wrong (%.1f%%); %d right but unsure",
		s.Right, s.Checked, 100*s.Share(), s.SilentlyWrong, 100*float64(s.SilentlyWrong)/float64(s.Checked), s.RightButUnsure)
}

// Report writes out a case that failed, or that has nothing to check it by.
func (r Result) Report(w io.Writer) error {
	var b strings.Builder
	switch {
	case !r.checked:
		fmt.Fprintf(&b, "RAN %s\n", r.ID)
	case len(r.Failures) == 0:
		return nil
	case r.wrongCart && !r.Unsure:
		fmt.Fprintf(&b, "FAIL %s (silently wrong)\n", r.ID)
	default:
		fmt.Fprintf(&b, "FAIL %s\n", r.ID)
	}
	for _, turn := range r.Turns {
		fmt.Fprintf(&b, "  caller: %q\n  agent:  %s\n", turn.Heard, turn.Reply)
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(&b, "  %s\n", failure)
	}
	_, err := io.WriteString(w, b.String())
	return err
}
