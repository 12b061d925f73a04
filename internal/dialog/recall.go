package dialog

import (
	"slices"
	"strings"
	"unicode/utf8"

	"voiced/order"
)

// Regular is what is known of a caller from the orders of their own number.
type Regular struct {
	// Lines are those of their last order, and Ticket says what each was called then.
	Lines  []order.Line
	Ticket []order.TicketLine
	// Address is that of their last delivery, as on its ticket.
	Address string
	// Open is how many of their orders were unfinished when the call began.
	Open int
}

const addressBreak = ", "

func joinAddress(street, postcode string) string {
	if postcode == "" {
		return street
	}
	return street + addressBreak + postcode
}

// SavedAddress returns the plan for a delivery to the address on an earlier ticket.
func SavedAddress(address string) order.Plan {
	plan := order.Plan{Way: order.WayDelivery, Street: order.Private{Text: address}, SavedAddress: address != ""}
	if at := strings.LastIndex(address, addressBreak); at > 0 {
		plan.Street.Text, plan.Postcode.Text, plan.Checked = address[:at], address[at+len(addressBreak):], true
	}
	return plan
}

// maxNote is the most characters that an order's notes may have together.
const maxNote = 300

// recall adds to a turn what its intents refer to but do not hold: the caller's
// last order and address, and the earlier part of a note.
func (d *Dialog) recall(plan order.Plan, in order.Input) order.Input {
	proposed, note := in.Intents, plan.Note.Text
	in.Intents = slices.Grow([]order.Intent(nil), len(proposed))
	for _, intent := range proposed {
		switch text := intent.Words.Text; intent.Kind {
		case order.IntentUsual:
			in.Intents = append(in.Intents, d.usual(intent.Lines)...)
			continue
		case order.IntentSameAddress:
			if saved := SavedAddress(d.regular().Address); saved.Checked {
				in.Saved = &saved
			}
		case order.IntentAddress:
			// An apartment that is added to a checked address leaves it in its postcode.
			if plan.Checked && !plan.SavedAddress && strings.HasPrefix(text, plan.Street.Text) && !slices.ContainsFunc(proposed, isPostcode) {
				in.Intents = append(in.Intents, intent)
				intent = order.Intent{Kind: order.IntentPostcode, Words: plan.Postcode}
			}
		case order.IntentNote:
			whole := note
			if !slices.Contains(strings.Split(note, noteBreak), text) {
				whole = joinNotes(note, text)
			}
			if utf8.RuneCountInString(joinNotes(plan.SavedNote.Text, whole)) > maxNote {
				intent = order.Intent{Kind: order.IntentLongNote}
			} else {
				note, intent.Words.Text = whole, whole
			}
		}
		in.Intents = append(in.Intents, intent)
	}
	return in
}

const noteBreak = "; "

func joinNotes(first, second string) string { return strings.Trim(first+noteBreak+second, noteBreak) }

// Notes is all that a plan has to tell the kitchen.
func Notes(p order.Plan) string { return joinNotes(p.SavedNote.Text, p.Note.Text) }

func isPostcode(i order.Intent) bool { return i.Kind == order.IntentPostcode }

func (d *Dialog) regular() Regular {
	if d.cfg.Regular == nil {
		return Regular{}
	}
	return d.cfg.Regular()
}
