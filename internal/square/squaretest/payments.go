package squaretest

import (
	"cmp"
	"net/http"
	"slices"
)

// Payment is a payment as the API has it.
type Payment struct {
	ID          string   `json:"id"`
	Status      string   `json:"status"`
	Source      string   `json:"source_type"`
	OrderID     string   `json:"order_id"`
	ReferenceID string   `json:"reference_id,omitempty"`
	Amount      Money    `json:"amount_money"`
	Refunded    Money    `json:"refunded_money,omitzero"`
	RefundIDs   []string `json:"refund_ids,omitempty"`
}

// Refund is a refund as the API has it.
type Refund struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	PaymentID string `json:"payment_id"`
	OrderID   string `json:"order_id"`
	Amount    Money  `json:"amount_money"`
	Reason    string `json:"reason,omitempty"`
}

// Link is a payment link.
type Link struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	OrderID string `json:"order_id"`
	Deleted bool   `json:"deleted,omitempty"`
}

func (s *Server) tender(o *Order, p Payment) *Payment {
	p.ID, p.OrderID, p.Status = newID("payment-"), o.ID, "APPROVED"
	s.announce("payment.created", "payment", p)
	p.Status = "COMPLETED"
	s.announce("payment.updated", "payment", p)
	s.payments[p.ID], o.Tenders = &p, append(o.Tenders, object{"id": p.ID, "payment_id": p.ID})
	if o.Version++; o.State == "DRAFT" {
		o.State = "OPEN"
	}
	return &p
}

func (s *Server) createPayment(r request) (object, *refusal) {
	var body struct {
		keyed
		Source      string `json:"source_id"`
		OrderID     string `json:"order_id"`
		LocationID  string `json:"location_id"`
		ReferenceID string `json:"reference_id"`
		Amount      *Money `json:"amount_money"`
		Cash        struct {
			Supplied *Money `json:"buyer_supplied_money"`
		} `json:"cash_details"`
		External struct{ Type, Source string } `json:"external_details"`
	}
	if refused := r.read(&body); refused != nil {
		return nil, refused
	}
	o, missing := s.order(body.OrderID)
	if refused := cmp.Or(missing, body.Amount.check("amount_money"), limit(body.ReferenceID, 40, "reference_id"),
		require(body.Source == "CASH" && body.Cash.Supplied != nil || body.Source == "EXTERNAL" && body.External.Type != "" && body.External.Source != "", "source_id"),
	); refused != nil {
		return nil, refused
	}
	if o.State != "OPEN" || len(o.Tenders) > 0 || *body.Amount != *o.Total {
		return nil, invalid("BAD_REQUEST", "order_id")
	}
	return object{"payment": s.tender(o, Payment{Source: body.Source, ReferenceID: body.ReferenceID, Amount: *body.Amount})}, nil
}

func (s *Server) getPayment(r request) (object, *refusal) {
	if s.payments[r.PathValue("id")] == nil {
		return nil, notFound("payment_id")
	}
	p := *s.payments[r.PathValue("id")]
	for _, refund := range s.refunds {
		if refund.PaymentID != p.ID {
			continue
		}
		if p.RefundIDs = append(p.RefundIDs, refund.ID); refund.Status == "PENDING" || refund.Status == "COMPLETED" {
			p.Refunded = Money{p.Refunded.Amount + refund.Amount.Amount, refund.Amount.Currency}
		}
	}
	return object{"payment": p}, nil
}

func (s *Server) createLink(r request) (object, *refusal) {
	o, refused := s.addOrder(r, "DRAFT")
	if refused != nil {
		return nil, refused
	}
	link := &Link{ID: newID("link-"), OrderID: o.ID}
	link.URL = "https://square.example/u/" + link.ID
	s.links = append(s.links, link)
	return object{"payment_link": link}, nil
}

func (s *Server) deleteLink(r request) (object, *refusal) {
	i := slices.IndexFunc(s.links, func(l *Link) bool { return l.ID == r.PathValue("id") && !l.Deleted })
	if i < 0 {
		return nil, notFound("id")
	}
	o, _ := s.order(s.links[i].OrderID)
	if len(o.Tenders) > 0 {
		return nil, invalid("BAD_REQUEST", "id")
	}
	s.links[i].Deleted, o.State, o.Fulfillments[0].State = true, "CANCELED", "CANCELED"
	o.Version++
	return object{"id": s.links[i].ID, "cancelled_order_id": o.ID}, nil
}

// Links returns every link, oldest first.
func (s *Server) Links() []Link { return copies(s, &s.links) }

// Pay pays a link in full, as its buyer. It reports false if the link is deleted or was paid.
func (s *Server) Pay(url string) bool { return s.pay(url, nil) }

// PayRegardless pays any amount at a link in any state, as a payment that was already under way might.
func (s *Server) PayRegardless(url string, amount Money) { s.pay(url, &amount) }

func (s *Server) pay(url string, amount *Money) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	link := s.links[slices.IndexFunc(s.links, func(l *Link) bool { return l.URL == url })]
	o, _ := s.order(link.OrderID)
	if amount == nil && (link.Deleted || len(o.Tenders) > 0) {
		return false
	}
	s.tender(o, Payment{Source: "CARD", Amount: *cmp.Or(amount, o.Total)})
	return true
}

func (s *Server) createRefund(r request) (object, *refusal) {
	var body struct {
		keyed
		PaymentID string `json:"payment_id"`
		Amount    *Money `json:"amount_money"`
		Reason    string `json:"reason"`
	}
	if refused := r.read(&body); refused != nil {
		return nil, refused
	}
	p := s.payments[body.PaymentID]
	if p == nil {
		return nil, notFound("payment_id")
	} else if refused := cmp.Or(body.Amount.check("amount_money"), limit(body.Reason, 192, "reason")); refused != nil {
		return nil, refused
	}
	left := p.Amount.Amount
	for _, earlier := range s.refunds {
		if earlier.PaymentID == p.ID && earlier.Status == "FAILED" {
			return nil, &refusal{http.StatusBadRequest, "REFUND_ERROR", "PAYMENT_NOT_REFUNDABLE", ""}
		} else if earlier.PaymentID == p.ID && earlier.Status != "REJECTED" {
			left -= earlier.Amount.Amount
		}
	}
	if body.Amount.Amount == 0 || body.Amount.Amount > left {
		return nil, &refusal{http.StatusBadRequest, "REFUND_ERROR", "REFUND_AMOUNT_INVALID", "amount_money"}
	}
	return object{"refund": s.refund(p, *body.Amount, body.Reason)}, nil
}

func (s *Server) refund(p *Payment, amount Money, reason string) *Refund {
	refund := &Refund{newID("refund-"), "COMPLETED", p.ID, newID("return-"), amount, reason}
	if p.Source == "CARD" {
		refund.Status = "PENDING"
	}
	s.refunds = append(s.refunds, refund)
	s.announce("refund.created", "refund", refund)
	return refund
}

// RefundByHand gives back some of an order's first payment, as staff do in Point of Sale.
func (s *Server) RefundByHand(orderID string, amount int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o, _ := s.order(orderID)
	id, _ := o.Tenders[0]["id"].(string)
	s.refund(s.payments[id], Money{amount, Currency}, "Canceled order")
}

func (s *Server) getRefund(r request) (object, *refusal) {
	if i := slices.IndexFunc(s.refunds, func(refund *Refund) bool { return refund.ID == r.PathValue("id") }); i >= 0 {
		return object{"refund": s.refunds[i]}, nil
	}
	return nil, notFound("refund_id")
}

// Refunds returns every refund, oldest first.
func (s *Server) Refunds() []Refund { return copies(s, &s.refunds) }

// EndRefunds makes the pending refunds COMPLETED, REJECTED or FAILED.
func (s *Server) EndRefunds(status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, refund := range s.refunds {
		if refund.Status == "PENDING" {
			refund.Status = status
			s.announce("refund.updated", "refund", refund)
		}
	}
}
