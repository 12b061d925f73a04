package phrase

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"voiced/menu"
	"voiced/order"
)

// The starts of what is said of a plan, which are cached apart from the rest.
const (
	addressIs = "I have the address as"
	timeIs    = "I have that for"
	noteIs    = "I've noted"
	feeIs     = "Delivery is"
)

// plan says what the turn changed in the plan, unless the read-back is about to.
func (w *writer) plan() {
	was, now := w.Before.Plan, w.After.Plan
	if w.has(order.EventAdopted) {
		was = w.After.Earlier.Plan
	}
	undone := slices.ContainsFunc(w.Events, func(e order.Event) bool { return e.Kind == order.EventPlanned && e.Wish == order.IntentUndo })
	switch {
	case !w.has(order.EventPlanned):
		return
	case undone && w.Stands:
		w.say(notChanged)
		return
	case undone && !w.has(order.EventUndone):
		w.say(takenBack)
	case now.Texts == was.Texts || w.Before.Asked.Kind == order.AskTexts || undone:
	case w.After.Placed != nil && !w.Stands:
		w.say(textsChange)
	case now.Texts == order.ConsentGiven:
		w.say(willText)
	default:
		w.say(wontText)
	}
	if w.has(order.EventReadBack) {
		return
	}
	switch {
	case now.Way == order.WayPickup && was.Way != now.Way && w.After.Terms.Delivers:
		w.say(forPickup)
	case now.Delivery() && now.SavedAddress && !was.SavedAddress && w.After.Terms.Zone != nil:
		w.say(toSavedAddress)
	case now.Delivery() && !was.Delivery() && now.Street.IsZero() && now.Postcode.IsZero():
		w.say(forDelivery)
	}
	if zone := w.After.Terms.Zone; now.Delivery() && now.Checked && !was.Checked && zone != nil && zone.Fee > 0 {
		w.say(feeIs + " " + Price(w.Menu.Currency, zone.Fee))
	}
	switch {
	case now.At.Equal(was.At) || w.refused(order.RefusedTooSoon):
	case now.At.IsZero():
		w.say(asSoonAsPossible)
	default:
		w.say(timeIs + " " + w.moment(now.At, ""))
	}
	if !undone && now.Note.IsZero() && now.SavedNote.IsZero() && (!was.Note.IsZero() || !was.SavedNote.IsZero()) && !w.has(order.EventCleared) {
		w.say("I've taken the note off")
	}
	if len(now.Note.Text) > len(was.Note.Text) {
		w.confide(noteIs + ", " + plain(strings.TrimPrefix(now.Note.Text, was.Note.Text)))
	}
}

// handover is the read-back's line on how and when. It leads into the name.
func (w *writer) handover() {
	plan, way := w.After.Plan, "For pickup "
	if plan.Delivery() {
		way = "For delivery "
	}
	switch {
	case !plan.At.IsZero():
		w.say(way + w.moment(plan.At, "at ") + ",")
	case w.After.KeepsHandover(): // the kitchen may give a changed order a new time
		w.say(way + "as soon as it's ready,")
	default:
		w.say(way + "in " + Minutes(w.Lead) + ",")
	}
	name := "under " + quoted(w.After.Name.Text)
	switch {
	case !plan.Delivery():
		w.confide(name)
	case plan.SavedAddress:
		w.confide("to the same address as before, " + name)
	default:
		w.confide("to " + spokenStreet(plan.Street.Text) + ", " + name)
	}
	if !plan.SavedNote.IsZero() {
		w.say("With your earlier note")
	}
	if !plan.Note.IsZero() {
		w.confide("With the note, " + plain(plan.Note.Text))
	}
}

// planQuestion words a question about the plan, and reports whether q is one.
func (w *writer) planQuestion(q order.Question) bool {
	switch plan := w.After.Plan; {
	case q.Kind == order.AskAddressRight:
		w.confide(addressIs + " " + spokenStreet(plan.Street.Text) + ", " + Spelled(plan.Postcode.Text))
		w.say(askRight)
	case q.Kind == order.AskAddress && plan.Lacks == order.AddressNumber:
		w.say(askHouse)
	case q.Kind == order.AskAddress && plan.Lacks == order.AddressStreet:
		w.say(askStreet)
	case q.Kind == order.AskAddress && w.Before.Asked.Kind == order.AskPickup:
		w.say(askOtherAddress)
	case q.Kind == order.AskPostcode:
		w.say(askPostcode(Postcode(w.Menu)))
	case q.Kind == order.AskLater && q.At.IsZero():
		w.say("I can do it now, in "+Minutes(w.Lead), askSuits)
	case q.Kind == order.AskLater && plan.Offer.Miss == "":
		w.say("I can take an order for "+w.moment(q.At, "")+", or later", askForThen)
	case q.Kind == order.AskLater:
		w.say("The nearest I can do is "+w.moment(q.At, ""), askSuits)
	case q.Kind == order.AskUpsell:
		w.say(w.offer(q.Readings[0].Lines[0]))
	case q.Kind == order.AskTexts && w.ByLink:
		if !slices.ContainsFunc(w.Events, func(e order.Event) bool { return e.Inquiry.Topic == order.TopicPayment }) { // whose answer says it
			w.say(paidByLink)
		}
		w.say(askLink)
	case q.Kind == order.AskMore && w.has(order.EventReopened):
		w.say(askAddition)
	default:
		return false
	}
	return true
}

func (w *writer) offer(line order.Line) string {
	offer := "Would you like to add " + Line(w.Menu, line)
	if price := line.Price(w.Menu); price > 0 && len(line.Gaps(w.Menu)) == 0 {
		offer += " for " + Price(w.Menu.Currency, price)
	}
	return offer + "?"
}

func askPostcode(called string) string { return "What's the " + called + "?" }

// Postcode is what a menu's callers call one. A price list in pounds may name no country, and so have the default.
func Postcode(m *menu.Menu) string {
	if m.Country == "US" && m.Currency == "USD" {
		return "zip code"
	}
	return "postcode"
}

// planRefusal words a refusal that comes of the branch's rules, and reports whether r is one.
func (w *writer) planRefusal(r order.Refusal) bool {
	switch plan := w.After.Plan; {
	case r.Reason == order.RefusedZone && (plan.SavedAddress || plan.Postcode.IsZero()):
		w.say("we don't deliver to that address any more")
	case r.Reason == order.RefusedZone:
		w.confide("we don't deliver to " + Spelled(plan.Postcode.Text))
	case r.Reason == order.RefusedMinimum:
		least := w.After.Terms.Zone.Minimum
		w.say("delivery needs an order of "+Price(w.Menu.Currency, least),
			"You'd need to add "+Price(w.Menu.Currency, least-order.Total(w.Menu, w.After.Cart.Lines())))
	case r.Reason == order.RefusedTooSoon && plan.At.IsZero():
		w.say("it can't be that soon", "It'll take "+Minutes(w.Lead))
	case r.Reason == order.RefusedTooSoon:
		w.say("it can't be that soon", timeIs+" "+w.moment(plan.At, ""))
	case r.Reason == order.RefusedNotServed:
		w.notServed(r.SKU)
	case r.Reason == order.RefusedNoLink && w.Before.Asked.Reason == order.HandoffPayment:
		w.say("I can't place it as it is")
	case r.Reason == order.RefusedNoLink && w.After.Terms.CanText:
		w.say(plainRefusals[r.Reason], `If that's all right after all, say "text me"`)
	case r.Reason == order.RefusedNoLink && w.CanText:
		w.say(plainRefusals[r.Reason], "I can't text this phone, but you can give me a mobile number")
	case r.Reason == order.RefusedCard && (w.ByLink || w.Branch.Payment.Always):
		w.say("I can't take a card number over the phone", "You'll pay by a link that I text you")
	case r.Reason == order.RefusedCard:
		w.say("I can't take a card number over the phone", PaymentFor(plan.Delivery()))
	default:
		return false
	}
	return true
}

func (w *writer) notServed(sku string) {
	at, then := w.After.Plan.At, "at that time"
	if at.IsZero() {
		at, then = w.Now, "right now"
	}
	said := "we don't serve the " + itemName(w.Menu, sku) + " " + then
	if w.Before.Cart.Index(w.removed(sku)) >= 0 {
		said += ", so I've taken that off"
	}
	w.say(said)
	if next := w.Branch.NextServed(w.Menu.Item(sku), at); !next.IsZero() {
		w.say("It's next served " + w.moment(next, "at "))
	}
}

// removed is the line of an item that this step took out of the cart, or zero.
func (w *writer) removed(sku string) order.LineID {
	for _, e := range w.Before.Cart {
		if e.SKU == sku && w.After.Cart.Index(e.ID) < 0 {
			return e.ID
		}
	}
	return 0
}

func (w *writer) moment(t time.Time, at string) string {
	return moment(w.Branch.Local(t), w.Branch.Local(w.Now), at)
}

// moment says a time with its day. Today's has no day, and starts with at.
func moment(t, now time.Time, at string) string {
	day := DayOf(t, now)
	if day == "" || t.Hour() < 4 && t.Sub(now) < 8*time.Hour { // the small hours are still tonight
		return at + Clock(t)
	}
	if at == "" {
		day = strings.TrimPrefix(day, "on ")
	}
	return day + " at " + Clock(t)
}

// DayOf is empty for today, and otherwise "tomorrow", "on Friday" or "on March the third".
func DayOf(t, now time.Time) string {
	date := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	switch days := int(date(t).Sub(date(now)).Hours()) / 24; {
	case days <= 0:
		return ""
	case days == 1:
		return "tomorrow"
	case days < 7:
		return "on " + t.Weekday().String()
	}
	return "on " + t.Weekday().String() + ", " + t.Month().String() + " " + Ordinal(t.Day())
}

// plain keeps a caller's words whole, but for what could carry markup to the voice.
func plain(text string) string {
	return strings.Trim(strings.Join(strings.FieldsFunc(strings.ReplaceAll(text, ";", ","), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("',-/", r)
	}), " "), ", ")
}
