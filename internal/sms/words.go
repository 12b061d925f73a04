package sms

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"voiced/internal/branch"
	"voiced/internal/store"
)

// A text is paid for by the segment, so its parts are bounded, in characters.
const (
	maxName = 40
	maxFood = 240
)

// orderWords says how an order stands. It leaves out the name, the address and
// any allergy: the number may be one that the caller mistook.
func orderWords(b branch.Branch, o store.Order, reason string, told bool, now time.Time) (store.SMSPurpose, string) {
	purpose, says := store.SMSConfirmed, []string{fmt.Sprintf("Order #%d", o.Number)}
	switch {
	case o.Status == store.StatusCancelled && (reason == store.ReasonRejected || reason == store.ReasonRefused):
		purpose, says = store.SMSCancelled, []string{fmt.Sprintf("Sorry, we can't take order #%d, and it will not be made.", o.Number)}
	case o.Status == store.StatusCancelled:
		purpose, says = store.SMSCancelled, append(says, "is cancelled, and will not be made.")
	case o.Status == store.StatusReady && o.Delivery:
		purpose, says = store.SMSReady, append(says, "is ready, and will be on its way to you shortly.")
	case o.Status == store.StatusReady:
		purpose, says = store.SMSReady, append(says, "is ready for pickup.")
	case told:
		purpose, says = store.SMSChanged, append(says, "is changed. It is now", food(o)+",", handover(b, o, now), total(o))
	default:
		says = append(says, "is confirmed:", food(o)+",", handover(b, o, now), total(o))
	}
	if purpose != store.SMSReady && len(b.Numbers) > 0 {
		says = append(says, "Replies are not read: call "+b.Numbers[0]+".")
	}
	if !told {
		says = append(says, "Reply STOP to opt out.")
	}
	return purpose, signed(b, says...)
}

func signed(b branch.Branch, says ...string) string {
	return plain(clip(cmp.Or(b.Name, b.ID), maxName) + ": " + strings.Join(says, " "))
}

func food(o store.Order) string {
	var lines []string
	length := 0
	for i, l := range o.Ticket {
		line := fmt.Sprintf("%d %s", l.Quantity, l.Name)
		var details []string
		for _, d := range l.Details {
			details = append(details, d.Text)
		}
		if len(details) > 0 {
			line += " (" + strings.Join(details, ", ") + ")"
		}
		if length += utf8.RuneCountInString(line) + len("; "); length > maxFood && i > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(lines, "; "), len(o.Ticket)-i)
		}
		lines = append(lines, clip(line, maxFood))
	}
	return strings.Join(lines, "; ")
}

func handover(b branch.Branch, o store.Order, now time.Time) string {
	how, at, day := "pickup", b.Local(o.ReadyAt), ""
	if o.Delivery {
		how = "delivery"
	}
	if at.Format(time.DateOnly) != b.Local(now).Format(time.DateOnly) {
		day = at.Format(" on Mon Jan 2")
	}
	clock := at.Format("3:04 PM")
	if b.TimeZone == "" { // which is seldom the clock on the wall
		clock += " UTC"
	}
	return fmt.Sprintf("for %s%s at about %s.", how, day, clock)
}

func total(o store.Order) string {
	says := fmt.Sprintf("Total %s %s", o.Currency.Format(o.Total), o.Currency)
	switch {
	case o.Paid == 0:
		return says + "."
	case o.Balance() == 0:
		return says + ", paid."
	}
	return says + ", with " + o.Currency.Format(o.Balance()) + " left to pay."
}

// typography would put a whole text into UCS-2, which more than doubles its segments.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "…", "...", "×", "x", "½", "1/2")

// plain is one line, with no control characters.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(typography.Replace(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-len("...")]) + "..."
	}
	return text
}
