package livecalls

import (
	"context"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/web"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// LiveCall is a call as far as it has got.
type LiveCall struct {
	ID         string             `json:"id"`
	StartedAt  time.Time          `json:"started_at"`
	Name       string             `json:"name"`
	Phone      string             `json:"phone"`
	Allergies  []string           `json:"allergies"`
	Transcript []Utterance        `json:"transcript"`
	Cart       []order.TicketLine `json:"cart"`
	Total      string             `json:"total"`
	Currency   string             `json:"currency"`
	Number     int                `json:"number,omitempty" jsonschema_description:"The ticket's number, once the call has placed an order. The cart may hold changes that are not placed."`
	CanTake    bool               `json:"can_take" jsonschema_description:"False if the call has ended, its line cannot transfer, or the branch has no staff number."`
	TakenBy    string             `json:"taken_by,omitempty" jsonschema_description:"Who has asked to take the call."`

	Delivery bool       `json:"delivery"`
	Address  string     `json:"address,omitempty" jsonschema_description:"As far as the caller has given it."`
	Note     string     `json:"note,omitempty"`
	WantedAt *time.Time `json:"wanted_at,omitempty"`

	// Terms are for a page.
	Terms board.Terms `json:"-"`
	// Price is Total for a page. Pending says that the order waits for approval, and Ended that the call has.
	Price          string `json:"-"`
	Pending, Ended bool   `json:"-"`
}

// Utterance is one turn of a call.
type Utterance struct {
	Speaker string `json:"speaker" jsonschema:"enum=caller,enum=agent"`
	Text    string `json:"text"`
}

// Of folds a call's log.
func Of(ctx context.Context, s *store.Store, c store.CallSoFar) (LiveCall, error) {
	m, err := s.Menu(ctx, c.MenuVersion)
	if err != nil {
		return LiveCall{}, err
	}
	state := dialog.Fold(c.Records)
	lines := state.Cart.Lines()
	var fee menu.Money
	if zone := state.Terms.Zone; zone != nil {
		fee = zone.Fee
	}
	bill := state.Terms.Tariff.Bill(m, lines, state.Plan.Delivery(), fee)
	total, planned := bill.Total, Planned(state.Plan)
	planned.Charges, planned.Currency = bill.Charges, m.Currency
	call := LiveCall{
		ID: c.ID, StartedAt: c.StartedAt, Name: state.Name.Text, Phone: state.Phone.Text, Allergies: Allergies(state.Allergies),
		Transcript: transcript(c.Records), Cart: order.Ticket(m, lines),
		Total: m.Currency.Format(total), Currency: string(m.Currency), Price: web.Money(m.Currency, total),
		CanTake: state.Ending == "" && !c.Records[len(c.Records)-1].Input.Unstaffed, TakenBy: c.ClaimedBy, Ended: state.Ending != "",
	}
	call.Delivery, call.Address, call.Note, call.WantedAt = planned.Delivery, planned.Address, planned.Note, orders.TermsOf(planned).WantedAt
	var b branch.Branch
	if call.WantedAt != nil { // which is shown on the branch's clock
		if b, err = s.Branch(ctx, c.Branch); err != nil {
			return LiveCall{}, err
		}
	}
	call.Terms = board.TermsOf(b, planned)
	if p := state.Placed; p != nil {
		call.Number, call.Pending = p.Outcome.Number, p.Outcome.Status == order.OutcomePending
	}
	return call, nil
}

// Planned returns an order that has only what a caller has said of its handover.
func Planned(p order.Plan) store.Order {
	o := store.Order{Delivery: p.Delivery(), WantedAt: p.At, Note: p.Note.Text}
	if o.Delivery && p.Street.Text+p.Postcode.Text != "" {
		o.Address = p.Street.Text + ", " + p.Postcode.Text
	}
	return o
}

// Allergies returns a caller's words for them, each once.
func Allergies(stated []order.Allergy) []string {
	words := []string{}
	for _, a := range stated {
		if a.Words.Text != "" && !slices.Contains(words, a.Words.Text) {
			words = append(words, a.Words.Text)
		}
	}
	return words
}

func transcript(records []order.Record) []Utterance {
	said := []Utterance{}
	lastTurn := 0
	for _, r := range records {
		if r.Input.Replaces { // It holds the words of the last turn too, whose reply was void.
			said = said[:lastTurn]
		}
		if r.Input.Kind == order.InputTurn {
			lastTurn = len(said)
		}
		for _, u := range []Utterance{{"caller", r.Input.Words.Text}, {"agent", r.Reply.Text}} {
			if u.Text != "" {
				said = append(said, u)
			}
		}
	}
	return said
}
