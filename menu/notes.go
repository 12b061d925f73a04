package menu

import "cmp"

// Additions is the owner's rule for a note that asks for more food, such as "add chicken".
type Additions string

// The rules for additions.
const (
	// AdditionsWarn notes it with no price, and tells the caller that it may cost extra.
	AdditionsWarn   Additions = "warn"
	AdditionsRefuse Additions = "refuse"
	// AdditionsCharge adds the menu's AdditionPrice for each, which may be zero.
	AdditionsCharge Additions = "charge"
)

func (b *builder) notes(m *Menu, f *fileMenu) {
	m.Notes, m.Additions = f.Notes != nil && *f.Notes, cmp.Or(Additions(f.Additions), AdditionsWarn)
	price := b.money("addition_price", f.AdditionPrice, 0)
	switch {
	case m.Additions != AdditionsWarn && m.Additions != AdditionsRefuse && m.Additions != AdditionsCharge:
		b.add("additions", "%q is none of warn, refuse and charge", f.Additions)
	case m.Additions == AdditionsCharge && f.AdditionPrice == nil:
		b.add("addition_price", "is needed to charge for additions; 0 makes them free")
	case m.Additions != AdditionsCharge && f.AdditionPrice != nil:
		b.add("addition_price", `is used only if "additions" is "charge"`)
	case price < 0:
		b.add("addition_price", "%s is negative", *f.AdditionPrice)
	}
	m.AdditionPrice = price
}
