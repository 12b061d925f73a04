package history

import (
	"time"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

type apiCallDetail struct {
	Call  apiCall   `json:"call"`
	Steps []apiStep `json:"steps"`
	// Order is absent for one that the kitchen never had.
	Order    *orders.Order    `json:"order,omitempty"`
	Changes  []apiOrderChange `json:"order_changes"`
	Recorded bool             `json:"recorded"`

	// Terms and Payment are for the page.
	Terms   board.Terms `json:"-"`
	Payment []board.Row `json:"-"`
}

type apiStep struct {
	Seq       int             `json:"seq"`
	At        time.Time       `json:"at"`
	Kind      order.InputKind `json:"kind"`
	Heard     string          `json:"heard"`
	Reply     string          `json:"reply"`
	Erased    bool            `json:"erased" jsonschema_description:"Its words have been erased, or have expired."`
	Decisions []apiDecision   `json:"decisions"`
	Latency   *apiLatency     `json:"latency,omitempty" jsonschema_description:"From the end of the turn to the reply's first audio."`
}

type apiLatency struct {
	Spoken bool `json:"spoken"`
	Total  int  `json:"total_ms"`
	store.Stages
}

type apiOrderChange struct {
	At       time.Time `json:"at"`
	By       string    `json:"by"`
	Revision int       `json:"revision"`
	Status   string    `json:"status"`
	Upcoming bool      `json:"upcoming"`
}

// log returns a call of the request's branch, with its records and the menu that it ran on.
func (a area) log(r *web.Request) (c store.CallSummary, records []order.Record, m *menu.Menu, err error) {
	if c, err = a.Store.CallSummary(r.Context(), r.Branch.ID, r.Param("call")); err != nil {
		return c, nil, nil, err
	}
	if records, err = a.Store.Records(r.Context(), c.ID); err == nil && len(records) > 0 {
		m, err = a.Store.Menu(r.Context(), records[0].MenuVersion)
	}
	return c, records, m, err
}

func (a area) get(r *web.Request, _ web.None) (apiCallDetail, error) {
	c, records, m, err := a.log(r)
	if err != nil {
		return apiCallDetail{}, err
	}
	timings, err := a.Store.Timings(r.Context(), c.ID)
	if err != nil {
		return apiCallDetail{}, err
	}
	latencies := map[int]*apiLatency{}
	for _, t := range timings {
		latencies[t.Seq] = &apiLatency{t.Spoken, t.Gap(), t.Stages}
	}
	d := apiCallDetail{Call: callOf(c), Steps: []apiStep{}, Changes: []apiOrderChange{}}
	if d.Recorded, err = a.Store.Recorded(r.Context(), c.ID); err != nil {
		return d, err
	}
	var state orderfsm.State
	for _, record := range records {
		step := apiStep{
			Seq: record.Seq, At: record.Input.At, Kind: record.Input.Kind, Heard: record.Input.Words.Text, Reply: record.Reply.Text,
			Erased: erased(record.Input.Words) || erased(record.Reply), Decisions: []apiDecision{}, Latency: latencies[record.Seq],
		}
		for _, e := range record.Events {
			if text := describe(m, state.Cart, e); text != "" {
				step.Decisions = append(step.Decisions, apiDecision{e.Kind, text, e.Kind == order.EventRefused || e.Outcome.Status == order.OutcomeRefused})
			}
			state = state.Apply(e)
		}
		d.Steps = append(d.Steps, step)
	}
	if c.OrderID == "" {
		return d, nil
	}
	return d, a.addOrder(r, &d)
}

func erased(p order.Private) bool { return p.Ref != "" && p.Text == "" }

func (a area) addOrder(r *web.Request, d *apiCallDetail) error {
	changes, err := a.Store.OrderChanges(r.Context(), r.Branch.ID, d.Call.Order.ID)
	if err != nil {
		return err
	}
	var actors []string
	released := false
	for _, c := range changes {
		actors, released = append(actors, c.Actor), released || c.Status != store.StatusPending && c.Status != store.StatusCancelled
	}
	names, err := a.Store.ActorNames(r.Context(), actors)
	if err != nil {
		return err
	}
	for _, c := range changes {
		d.Changes = append(d.Changes, apiOrderChange{c.At.UTC(), names[c.Actor], c.Revision, string(c.Status), c.Upcoming})
	}
	if !released || d.Call.Order.Status == string(store.StatusPending) {
		return nil
	}
	o, err := a.Store.Order(r.Context(), r.Branch.ID, d.Call.Order.ID)
	d.Order, d.Terms = new(orders.Of(o)), board.TermsOf(r.Branch.Branch, o)
	if o.Paid > 0 {
		d.Payment = []board.Row{{Label: "Paid", Amount: web.Money(o.Currency, o.Paid)}, {Label: "Balance", Amount: web.Money(o.Currency, o.Balance())}}
	}
	return err
}

// callView is a call's page.
type callView struct {
	apiCallDetail
	// CanSave is true if the call can be made a case.
	CanSave bool
	// Scale is the milliseconds that a latency bar's whole width stands for.
	Scale int
}

func (a area) callPage(r *web.Request) (any, error) {
	d, err := a.get(r, web.None{})
	v, anyErased := callView{apiCallDetail: d, Scale: 1000}, false
	for _, step := range d.Steps {
		v.CanSave, anyErased = v.CanSave || step.Kind == order.InputTurn, anyErased || step.Erased
		if step.Latency != nil {
			v.Scale = max(v.Scale, step.Latency.Total)
		}
	}
	v.CanSave = v.CanSave && !anyErased
	return v, err
}

// stage is one part of a latency bar, in milliseconds.
type stage struct {
	Class, Label string
	From, Length int
}

// Parts lays the stages end to end.
func (l apiLatency) Parts() []stage {
	parts := []stage{{"recognise", "hearing", 0, l.Recognise}, {"wait", "waiting", 0, l.Wait}, {"dialog", "deciding", 0, l.Dialog}, {"voice", "voice", 0, l.Voice}}
	if !l.Spoken {
		parts = parts[2:]
	}
	for i := 1; i < len(parts); i++ {
		parts[i].From = parts[i-1].From + parts[i-1].Length
	}
	return parts
}
