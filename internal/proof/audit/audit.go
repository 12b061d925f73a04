package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"voiced/kitchen/delivery"
	"voiced/order"
)

const (
	cancelled = "cancelled"
	pending   = "pending"
)

type auditor struct {
	Evidence
	names    []string
	accounts map[string]account
	findings []Finding
}

// Check returns each way in which the evidence breaks the promise.
func Check(e Evidence) []Finding {
	a := auditor{Evidence: e, names: slices.Sorted(maps.Keys(e.Prices[0])), accounts: map[string]account{}}
	for _, phone := range slices.Sorted(maps.Keys(e.Calls)) {
		a.accounts[phone] = accountOf(e.Calls[phone], a.names)
		a.caller(phone)
	}
	for _, o := range e.Orders {
		a.order(o)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Receivers)) {
		a.receiver(name)
	}
	a.stock()
	return a.findings
}

// Promised counts the orders that callers heard were placed, or wait for approval.
func Promised(e Evidence) (n int) {
	for _, moments := range e.Calls {
		n += len(accountOf(moments, nil).told)
	}
	return n
}

func (a *auditor) find(rule Rule, format string, args ...any) {
	a.findings = append(a.findings, Finding{rule, fmt.Sprintf(format, args...)})
}

// caller checks that the books hold what a caller was told, and no more.
func (a *auditor) caller(phone string) {
	account, live := a.accounts[phone], 0
	theirs := map[int]Order{}
	for _, o := range a.Orders {
		if o.Phone == phone {
			theirs[o.Number] = o
			if o.Status != cancelled {
				live++
			}
		}
	}
	if live > 1+account.seconds {
		a.find(Doubled, "%s asked for %d orders, and has %d", phone, 1+account.seconds, live)
	}
	for _, n := range slices.Sorted(maps.Keys(account.told)) {
		switch o, found := theirs[n]; {
		case !found:
			a.find(Lost, "%s was told of order %d, and has none with that number", phone, n)
		case !a.agreed(account.consents[account.told[n]:], o.Ticket, o.Total, time.Time{}):
			a.find(Lost, "order %d is not as %s last heard it confirmed", n, phone)
		}
	}
	for _, n := range account.cancelled {
		if theirs[n].Status != cancelled {
			a.find(Lost, "%s heard that order %d is cancelled, and it is %q", phone, n, theirs[n].Status)
		}
	}
}

func (a *auditor) order(o Order) {
	a.ticket("the board", o, time.Time{}, o.Status != cancelled && o.Status != pending)
	switch {
	case o.Status == pending && !a.waits(o.ID, "", "approval"):
		a.find(Untold, "order %d waits for approval, and no manager is asked", o.Number)
	case o.Status == cancelled && len(a.accounts[o.Phone].cancels) == 0 && !a.waits(o.ID, "", "tell_caller"):
		a.find(Untold, "order %d was cancelled without its caller, and nobody is asked to tell them", o.Number)
	}
}

// ticket checks one version of an order. A zero time is the end.
func (a *auditor) ticket(where string, o Order, at time.Time, toCook bool) {
	if !a.agreed(a.accounts[o.Phone].consents, o.Ticket, o.Total, at) {
		a.find(NoConsent, "%s has order %d as %s for %d, which %s had not heard and agreed to", where, o.Number, a.basket(o.Ticket), o.Total, o.Phone)
	}
	if !slices.ContainsFunc(a.Prices, func(prices map[string]int) bool { return addsUp(o, prices) }) {
		a.find(WrongTotal, "%s has order %d as %s for %d, which no price list gives", where, o.Number, a.basket(o.Ticket), o.Total)
	}
	if toCook && a.Over > 0 && o.Total > a.Over && !slices.ContainsFunc(a.Approvals, func(yes Approval) bool {
		return yes.OrderID == o.ID && yes.Revision == o.Revision && inTime(yes.At, at)
	}) {
		a.find(Unapproved, "%s has revision %d of order %d, which no manager had approved", where, o.Revision, o.Number)
	}
}

func inTime(t, by time.Time) bool { return by.IsZero() || !t.After(by) }

func (a *auditor) agreed(consents []consent, ticket []order.TicketLine, total int, by time.Time) bool {
	food := a.basket(ticket)
	return slices.ContainsFunc(consents, func(c consent) bool { return c.basket == food && c.total == total && inTime(c.at, by) })
}

func (a *auditor) basket(ticket []order.TicketLine) string {
	l, lines := listener{names: a.names}, map[string]int{}
	for _, line := range ticket {
		lines[l.dish(strings.Join(words(line), " "))] += line.Quantity
	}
	return basket(lines)
}

func words(line order.TicketLine) []string {
	all := []string{line.Name}
	for _, d := range line.Details {
		all = append(all, d.Text)
	}
	return all
}

func addsUp(o Order, prices map[string]int) bool {
	sum := 0
	for _, line := range o.Ticket {
		price := 0
		for _, word := range words(line) {
			price += line.Quantity * prices[word]
		}
		if sum += price; price != decimal(line.Price) {
			return false
		}
	}
	return sum == o.Total
}

func decimal(text string) int {
	var dollars, cents int
	if _, err := fmt.Sscanf(text, "%d.%d", &dollars, &cents); err != nil {
		return -1
	}
	return 100*dollars + cents
}

func (a *auditor) waits(orderID, receiver string, kinds ...string) bool {
	return slices.ContainsFunc(a.Tasks, func(t Task) bool {
		return t.OrderID == orderID && t.Receiver == receiver && slices.Contains(kinds, t.Kind)
	})
}

// receiver checks that it took each message once and in order, and that it
// ends up with the board's orders, or a person is told that it may not have.
func (a *auditor) receiver(name string) {
	last, keys := map[string]Taken{}, map[string]bool{}
	for _, m := range a.Receivers[name] {
		o := m.Order
		switch before, seen := last[o.ID]; {
		case keys[m.Key], seen && m.Type == delivery.Placed, seen && m.Type == delivery.Revised && o.Revision == before.Order.Revision:
			a.find(Doubled, "%s made a second ticket for order %d", name, o.Number)
		case before.Type == delivery.Voided, o.Revision < before.Order.Revision:
			a.find(OutOfOrder, "%s got %s %d of order %d after %s %d", name, m.Type, o.Revision, o.Number, before.Type, before.Order.Revision)
		}
		if a.Lead > 0 && m.Type == delivery.Placed && o.WantedAt.Sub(m.At) > a.Lead {
			a.find(Early, "%s got order %d %s before its time", name, o.Number, o.WantedAt.Sub(m.At))
		}
		last[o.ID], keys[m.Key] = m, true
		if m.Type != delivery.Voided {
			a.ticket(name, Order{ID: o.ID, Phone: o.Phone, Number: o.Number, Revision: o.Revision, Ticket: o.Ticket, Total: decimal(o.Total)}, m.At, true)
		}
	}
	for _, o := range a.Orders {
		m, seen := last[o.ID]
		delete(last, o.ID)
		has := seen && m.Type != delivery.Voided
		switch {
		case o.Status == pending, a.waits(o.ID, name, "dead_letter", "needs_checking"):
		case o.Status == cancelled && has:
			a.find(Lost, "%s still has order %d, which is cancelled, and nobody is told", name, o.Number)
		case o.Status != cancelled && (!has || m.Order.Revision != o.Revision):
			a.find(Lost, "%s lacks revision %d of order %d, and nobody is told", name, o.Revision, o.Number)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(last)) {
		a.find(Lost, "%s has order %d, and the books do not", name, last[id].Order.Number)
	}
}

// stock checks that each portion is either left, or in one order that stands.
func (a *auditor) stock() {
	sold := map[string]int{}
	for _, o := range a.Orders {
		for _, line := range o.Ticket {
			for _, word := range words(line) {
				if o.Status != cancelled {
					sold[word] += line.Quantity
				}
			}
		}
	}
	for _, item := range slices.Sorted(maps.Keys(a.Supplied)) {
		if left := a.Left[item]; left < 0 || left+sold[item] != a.Supplied[item] {
			a.find(WrongStock, "of %d of %s, %d are sold and %d left", a.Supplied[item], item, sold[item], left)
		}
	}
}
