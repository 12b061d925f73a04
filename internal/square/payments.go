package square

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

// Payment is money taken, or recorded as taken elsewhere.
type Payment struct {
	ID          string `json:"id"`
	Status      string `json:"status"`
	OrderID     string `json:"order_id"`
	ReferenceID string `json:"reference_id"`
	Amount      Money  `json:"amount_money"`
	// Refunded and RefundIDs count the refunds that anyone has made.
	Refunded  Money    `json:"refunded_money"`
	RefundIDs []string `json:"refund_ids"`
}

// Payment returns a payment as it stands.
func (c *Client) Payment(ctx context.Context, id string) (Payment, error) {
	return fetch[Payment](ctx, c, http.MethodGet, "/v2/payments/"+url.PathEscape(id), nil, "payment")
}

// Payments returns the completed payments toward an order.
func (c *Client) Payments(ctx context.Context, o Order) (completed []Payment, err error) {
	for _, tender := range o.Tenders {
		p, err := c.Payment(ctx, tender.ID)
		if err != nil {
			return nil, err
		}
		if p.Status == Completed {
			completed = append(completed, p)
		}
	}
	return completed, nil
}

// Record enters an order's total as paid outside Square, in cash or otherwise.
// No money moves. The key, of up to 40 characters, is also the payment's reference.
func (c *Client) Record(ctx context.Context, key string, o Order, cash bool) (Payment, error) {
	body := map[string]any{"idempotency_key": key, "reference_id": key, "order_id": o.ID, "location_id": o.LocationID, "amount_money": o.Total}
	if cash {
		body["source_id"], body["cash_details"] = "CASH", map[string]Money{"buyer_supplied_money": o.Total}
	} else {
		body["source_id"], body["external_details"] = "EXTERNAL", map[string]string{"type": "OTHER", "source": "Phone order, to be collected"}
	}
	return fetch[Payment](ctx, c, http.MethodPost, "/v2/payments", body, "payment")
}

// Link is a page at which an order can be paid, once.
type Link struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// OrderID is the order that the link made for itself.
	OrderID string `json:"order_id"`
}

const links = "/v2/online-checkout/payment-links"

// CreateLink makes a link from an OrderRequest, or returns the one that the same request made.
func (c *Client) CreateLink(ctx context.Context, request json.RawMessage) (Link, error) {
	return fetch[Link](ctx, c, http.MethodPost, links, request, "payment_link")
}

// DeleteLink ends a link, and cancels its order if that is unpaid.
func (c *Client) DeleteLink(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, links+"/"+url.PathEscape(id), nil, &struct{}{})
}

// Refund is money on its way back. Its Status is PENDING, and then COMPLETED, REJECTED or FAILED.
type Refund struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	OrderID string `json:"order_id"`
	// PaymentID is the payment that it undoes.
	PaymentID string `json:"payment_id"`
	Amount    Money  `json:"amount_money"`
	Reason    string `json:"reason"`
}

// reasonFor tells our refunds from those of staff, since a refund does not show its key.
func reasonFor(key string) string { return "Phone order, ref. " + key }

// Under reports whether CreateRefund made the refund under a key.
func (r Refund) Under(key string) bool { return r.Reason == reasonFor(key) }

// Failed reports a refund that will never be paid.
func (r Refund) Failed() bool { return r.Status == "REJECTED" || r.Status == "FAILED" }

// CreateRefund gives back some of a payment, once for a key of up to 45 characters.
func (c *Client) CreateRefund(ctx context.Context, key, paymentID string, amount Money) (Refund, error) {
	made, err := fetch[Refund](ctx, c, http.MethodPost, "/v2/refunds",
		map[string]any{"idempotency_key": key, "payment_id": paymentID, "amount_money": amount, "reason": reasonFor(key)}, "refund")
	if err == nil && made.ID == "" {
		return Refund{}, &Error{Sent: true}
	}
	made.PaymentID, made.Amount, made.Reason = paymentID, amount, reasonFor(key) // whether or not the reply repeats them
	return made, err
}

// Refund returns a refund as it stands.
func (c *Client) Refund(ctx context.Context, id string) (Refund, error) {
	return fetch[Refund](ctx, c, http.MethodGet, "/v2/refunds/"+url.PathEscape(id), nil, "refund")
}
