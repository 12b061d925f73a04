package board

import (
	"strings"

	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// Terms is what the templates "handover" and "charges" show of an order.
type Terms struct {
	Delivery      bool
	Address, Note string
	// Wanted is empty for as soon as possible.
	Wanted string
	Rows   []Row
}

// Row is an amount below the food.
type Row struct {
	Label  string `json:"label"`
	Amount string `json:"amount"`
}

// TermsOf words an order's terms.
func TermsOf(b branch.Branch, o store.Order) Terms {
	t := Terms{Delivery: o.Delivery, Address: o.Address, Note: o.Note, Rows: Rows(o.Currency, o.Charges)}
	if !o.WantedAt.IsZero() {
		t.Wanted = Clock(b, o.WantedAt)
	}
	return t
}

// Rows words a bill's charges.
func Rows(c menu.Currency, charges []order.Charge) []Row {
	rows := []Row{}
	for _, charge := range charges {
		row := Row{charge.Name, web.Money(c, charge.Amount)}
		if charge.Amount < 0 {
			row.Amount = "−" + web.Money(c, -charge.Amount)
		}
		if charge.Kind == order.ChargeTaxIncluded && !strings.Contains(strings.ToLower(row.Label), "incl") {
			row.Label += " (included)"
		}
		rows = append(rows, row)
	}
	return rows
}
