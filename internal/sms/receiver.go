package sms

import (
	"context"
	"errors"
	"fmt"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/twilioapi"
	"voiced/kitchen/delivery"
)

// Kind is the receiver that texts through Twilio. Its address is the sender,
// and its secret is SID:TOKEN. The option test is a number for test messages,
// and api replaces Twilio's URL.
func Kind() delivery.Kind { return delivery.Kind{Name: store.KindSMS, Open: open} }

// Receiver is a branch's Twilio account.
type Receiver struct {
	Account *twilioapi.Account
	// Sender is one of the account's numbers, or a Messaging Service.
	Sender string
	testTo string
}

func isE164(number string) bool {
	whole, ok := branch.E164(number, "")
	return ok && whole == number
}

func open(s delivery.Settings) (delivery.Receiver, error) {
	if !isE164(s.Address) && !twilioapi.IsService(s.Address) {
		return nil, errors.New("the address must be the Twilio number that texts come from, like +13125550100, or a Messaging Service's SID")
	}
	for name := range s.Options {
		if name != "api" && name != "test" {
			return nil, fmt.Errorf("%.40q is not an option of sms: it has test and api", name)
		}
	}
	testTo := s.Options["test"]
	if testTo != "" && !isE164(testTo) {
		return nil, errors.New("the option test must be a mobile number in E.164 form, like +13125550100")
	}
	account, err := twilioapi.Open(s.Secret, s.Options["api"], s.Dial)
	if err != nil {
		return nil, err
	}
	return &Receiver{account, s.Address, testTo}, nil
}

// Check reports what would keep a text from going, and how to mend it. It sends nothing.
func (r *Receiver) Check(ctx context.Context) error { return r.Account.Check(ctx, r.Sender) }

// Send takes only a test: a ticket is never texted.
func (r *Receiver) Send(ctx context.Context, m delivery.Message) delivery.Result {
	if m.Type != delivery.Test {
		return delivery.Result{Outcome: delivery.Refused, RetryAfter: delivery.Never, Detail: "it sends texts, and takes no tickets"}
	}
	if r.testTo == "" {
		if err := r.Check(ctx); err != nil {
			return delivery.Result{Outcome: delivery.Refused, Detail: err.Error()}
		}
		return delivery.Result{Outcome: delivery.Accepted, Detail: "Twilio knows the account; no text was sent, as the option test names no number"}
	}
	_, err := r.Account.Send(ctx, twilioapi.Text{From: r.Sender, To: r.testTo, Body: "This is a test of the restaurant's order texts."})
	if fault, failed := errors.AsType[*twilioapi.Error](err); failed && fault.Unknown {
		return delivery.Result{Outcome: delivery.Unknown, Detail: err.Error()}
	} else if failed {
		return delivery.Result{Outcome: delivery.Refused, Detail: err.Error()}
	}
	return delivery.Result{Outcome: delivery.Accepted, Detail: "Twilio took a text for the test number"}
}
