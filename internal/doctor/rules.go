package doctor

import (
	"slices"

	"voiced/internal/store"
)

// rules finds those of a branch that cannot work with its numbers and receivers.
func (d *doctor) rules(b *examined) (report Report) {
	add := func(r Result) { report = append(report, r.of(b.ID+": rules")) }
	setNumber := "Give it one with " + b.command("branch set --number NUMBER") + "."
	switch {
	case len(b.Numbers) > 0, b.ID == d.AnyNumber, d.takesSIP() && b.ID == d.SIPBranch:
	case d.takesSIP():
		add(warning("it has no number, so Twilio's calls cannot reach it", setNumber))
	default:
		add(failed("it has no number, so nobody can phone it", setNumber))
	}

	setStaff := "Set one with " + b.command("branch set --staff-number NUMBER") + ", and try it with " + b.command("try-staff-number") + "."
	if b.StaffNumber == "" && b.Answering.Diverts() {
		add(failed("calls are to go to the staff, and there is no staff number", setStaff))
	} else if b.StaffNumber == "" {
		add(warning("it has no staff number, so a caller who asks for a person can only leave a message", setStaff))
	}

	addTexts := "Add a receiver of kind sms (docs/texts.md), or run "
	if b.Payment.Always || b.Payment.Over > 0 {
		noLinks := b.command(`branch set --no-pay-always --pay-over ""`) + "."
		if !b.has(store.KindSquare) {
			add(failed("some orders are to be paid by link, and there is no Square account to make one", "Add a receiver of kind square (docs/square.md), or run "+noLinks))
		}
		if !b.CanText {
			add(failed("some orders are to be paid by link, and nothing can text one", addTexts+noLinks))
		}
	}
	if len(b.Alerts.Numbers) > 0 && !b.CanText {
		add(failed("managers are to be texted, and nothing can send a text", addTexts+b.command(`branch set --alert-numbers ""`)+"."))
	}
	if b.Paper.On() && !slices.ContainsFunc(b.receivers, func(r store.Receiver) bool { return r.Kind != store.KindSMS }) {
		add(failed("the kitchen works without a screen, and no receiver takes its tickets",
			"Add a printer or another receiver (docs/printer.md), or run "+b.command(`branch set --start-minutes ""`)+"."))
	}
	if report == nil {
		add(ok("each has the numbers and receivers that it needs"))
	}
	return report
}
