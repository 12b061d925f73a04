package cart

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/menu"
	"voiced/order"
)

var placeRoute = web.Route{
	Method: http.MethodPost, Path: web.Branch + "/cart/place", Role: auth.Kitchen, MaxBody: maxBody, Logged: true, Timeout: 15 * time.Second,
	ID: "placeCart", Summary: "Place a cart, or revise its order, as a caller's yes does",
	Description: "It is priced on the current menu, with the branch's taxes, fees and promotions. Stock, approval and delivery zones apply; hours, a pause and a zone's minimum do not.",
	Faults: map[int]string{
		409: "It has been placed or changed meanwhile, the kitchen has started it, stock is short, or the total differs.",
		422: "The menu does not allow the cart, it lacks a required choice or a name, or its address or time cannot be had.",
	},
}

type apiPlace struct {
	Cart  apiCart `json:"cart"`
	Total string  `json:"total" jsonschema:"maxLength=30" jsonschema_description:"The total that the customer was told, as the edit route gave it."`
}

type apiPlaced struct {
	OrderID  string `json:"order_id"`
	Number   int    `json:"number"`
	Revision int    `json:"revision"`
	Pending  bool   `json:"pending" jsonschema_description:"It waits for a manager's approval, or for payment."`
}

var errOvertaken = web.Fail(http.StatusConflict, "this order has been placed or changed since the cart was opened, so it was not sent again. Open it afresh to see how it stands")

func (a area) place(r *web.Request, in apiPlace) (apiPlaced, error) {
	agent, err := a.agent(r)
	if err != nil {
		return apiPlaced{}, err
	}
	was, err := a.current(r, in.Cart.OrderID)
	if err != nil {
		return apiPlaced{}, err
	}
	t, err := termsOf(r.Branch.Branch, in.Cart.Handover, was)
	if err != nil {
		return apiPlaced{}, err
	}
	p, err := placement(agent, in, t)
	if err != nil {
		return apiPlaced{}, err
	}
	if p.Texts, err = a.mayText(r, in.Cart, was, p.Phone.Text); err != nil {
		return apiPlaced{}, err
	}
	p.Branch, p.Rules = r.Branch.ID, r.Branch.Approval.Version()
	if p.CallID, err = a.callOf(r, in.Cart, was); err != nil {
		return apiPlaced{}, err
	}
	outcome, err := a.Kitchen.PlaceAs(r.Context(), r.Who.Actor, p)
	switch {
	case errors.Is(err, kitchen.ErrConflict):
		err = errOvertaken
	case errors.Is(err, kitchen.ErrUnknown):
		err = web.Fail(http.StatusServiceUnavailable, "the database did not answer, so this may have gone through. Try again: it cannot be placed twice")
	case outcome.Status == order.OutcomeRefused:
		err = web.Fail(http.StatusConflict, "%s", refusal(agent.Menu(), outcome.Refusal))
	}
	return apiPlaced{p.OrderID, outcome.Number, p.Revision, outcome.Status == order.OutcomePending}, err
}

func placement(agent *dialog.Agent, in apiPlace, t terms) (order.Placement, error) {
	unfit := func(why string) (order.Placement, error) {
		return order.Placement{}, web.Fail(http.StatusUnprocessableEntity, "%s", strings.TrimSuffix(why, "."))
	}
	m, draft := agent.Menu(), agent.Draft(in.Cart.Lines, nil, nil)
	lines := order.Merge(m, draft.Lines)
	p := order.Placement{
		OrderID: in.Cart.OrderID, Revision: in.Cart.Revision + 1, MenuVersion: m.Version(), At: time.Now(),
		// No other attempt shares the digest, so a second one at this revision is a conflict.
		Digest: "staff " + rand.Text(), Lines: lines, Ticket: order.Ticket(m, lines), Currency: m.Currency,
		Name: private(in.Cart.Name), Phone: private(dialled.Replace(in.Cart.Phone)),
	}
	for _, words := range in.Cart.Allergies {
		if utf8.RuneCountInString(words) > 200 {
			return unfit("allergies must each have at most 200 characters")
		} else if allergy := private(words); !allergy.IsZero() {
			p.Allergies = append(p.Allergies, allergy)
		}
	}
	if err := t.apply(m, &p); err != nil {
		return p, err
	}
	digits := strings.TrimPrefix(p.Phone.Text, "+")
	switch {
	case draft.Refusals != "" || draft.Question != "":
		return unfit(cmp.Or(draft.Refusals, "a choice is missing: "+draft.Question))
	case len(lines) == 0:
		return unfit("the cart is empty")
	case p.Name.IsZero():
		return unfit("name is needed, to call the order out by")
	case !p.Phone.IsZero() && (len(digits) < 7 || len(digits) > 15 || strings.Trim(digits, "0123456789") != ""):
		return unfit("phone must have 7 to 15 digits, or be empty")
	case in.Total != m.Currency.Format(p.Total):
		return p, web.Fail(http.StatusConflict, "the total is %s at the prices as they are now, so nothing was placed", web.Money(m.Currency, p.Total))
	}
	return p, nil
}

var dialled = strings.NewReplacer(" ", "", "-", "", ".", "", "(", "", ")", "")

func private(text string) order.Private {
	if text = strings.Join(strings.Fields(strings.ReplaceAll(text, "\x00", " ")), " "); text == "" {
		return order.Private{}
	}
	return order.Private{Ref: "staff/" + rand.Text(), Text: text}
}

// current returns one of the branch's orders, or the zero Order.
func (a area) current(r *web.Request, orderID string) (store.Order, error) {
	found, err := a.Store.OrdersByID(r.Context(), r.Branch.ID, orderID)
	if len(found) == 0 {
		return store.Order{}, err
	}
	return found[0], nil
}

// mayText reports whether the caller agreed to texts, which they did for one number. Like the cart,
// that is the call's last word while the call has the order's latest revision.
func (a area) mayText(r *web.Request, c apiCart, was store.Order, phone string) (bool, error) {
	agreed, number := was.Texts, was.Phone
	if c.CallID != "" {
		call, err := a.call(r.Context(), r.Branch.ID, c.CallID)
		if err != nil {
			return false, err
		}
		state := dialog.Fold(call.Records)
		if current := was.ID == "" || state.Placed != nil && state.Placed.Revision == was.Revision; current && state.OrderID == c.OrderID && state.Plan.Texts != "" {
			agreed, number = state.Plan.Texts == order.ConsentGiven, state.Phone.Text
		}
	}
	return agreed && branch.SameNumber(number, phone), nil
}

// callOf returns the call that a cart's personal texts belong to. A caller's
// cart keeps its call and its order's id, so that the caller cannot place it too.
func (a area) callOf(r *web.Request, c apiCart, was store.Order) (string, error) {
	ctx := r.Context()
	switch {
	case was.ID != "" && was.Revision != c.Revision:
		return "", errOvertaken
	case was.ID != "":
		return was.CallID, nil
	case c.Revision > 0:
		return "", store.ErrNoOrder
	case c.CallID != "":
		call, err := a.call(ctx, r.Branch.ID, c.CallID)
		if err == nil && dialog.Fold(call.Records).OrderID != c.OrderID {
			err = errOvertaken
		}
		return call.ID, err
	case uuid.Validate(c.OrderID) != nil:
		return "", web.Fail(http.StatusUnprocessableEntity, "order_id of a new order must be a UUID")
	}
	id := uuid.Must(uuid.NewV7()).String()
	_, err := a.Store.BeginCall(ctx, store.Call{ID: id, Branch: r.Branch.ID, Line: store.LineStaff, At: time.Now()})
	return id, err
}

func refusal(m *menu.Menu, r order.Refusal) string {
	if r.Reason != order.RefusedSoldOut {
		return "the kitchen has started this order, or it is closed. To change it, undo it back to New first"
	}
	name := m.Item(r.SKU).Name
	if at := slices.IndexFunc(m.Groups, func(g *menu.Group) bool { return g.ID == r.Group }); at >= 0 {
		name = menu.Groups{m.Groups[at]}.Option(r.Option).Name
	}
	return fmt.Sprintf("there is not enough %s left, so nothing was placed", name)
}
