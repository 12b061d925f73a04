package answer

import (
	"slices"

	"voiced/internal/phrase"
	"voiced/order"
)

func (r *reading) aboutCall() []string {
	switch {
	case r.Topic == order.TopicAgent:
		return []string{"I'm an automated assistant.", askPerson}
	case r.Placed != nil:
		return []string{phrase.OrderNumber(r.Placed.Number)}
	}
	return []string{"You'll get an order number once the order is placed."}
}

var branchTopics = []order.Topic{order.TopicDelivery, order.TopicPayment, order.TopicSpecials, order.TopicWait, order.TopicHours, order.TopicAddress}

// branchTopic is the question's topic if it is about the branch, and otherwise empty.
func (r *reading) branchTopic() order.Topic {
	if topicWords[r.Topic] != nil {
		return r.Topic
	}
	if at := slices.IndexFunc(branchTopics, func(t order.Topic) bool { return topicNames[t].hasAny(r.terms) }); at >= 0 && !r.hasSubject() {
		return branchTopics[at]
	}
	return ""
}

// aboutBranch answers from the owner's fact on the topic or else the branch's settings, or returns nil.
func (r *reading) aboutBranch() []string {
	topic := r.branchTopic()
	// Whatever the place or the card, the one answer on delivery or payment is all there is to say.
	if topic == "" || r.strange() && topic != order.TopicDelivery && topic != order.TopicPayment {
		return nil
	}
	var said []string
	if fact := r.factOn(topic); fact != nil {
		said = []string{fact.Text}
	}
	switch {
	case topic == order.TopicWait && r.Placed != nil && r.Placed.Status == order.OutcomePending && r.Placed.DecideBy.IsZero() && !r.Placed.PayBy.IsZero():
		return []string{"The kitchen starts on your order once it's paid, so I can't give you a time yet."}
	case topic == order.TopicWait && r.Placed != nil && r.Placed.Status == order.OutcomePending:
		return []string{"Your order still needs a manager's approval, so I can't give you a time yet."}
	case topic == order.TopicWait && r.Placed != nil:
		return []string{phrase.Due(r.Branch.Branch, r.Plan, r.Placed.ReadyAt, r.Now)}
	case topic == order.TopicWait && r.Plan.Delivery() && r.Branch.Delivery.Offered() && !r.says("pickup", "pick up"):
		return []string{r.deliveryTime(r.zones())}
	case topic == order.TopicPayment && (r.ByLink || r.Branch.Payment.Always):
		return []string{"The order is paid first, by a link that we text you."}
	case topic == order.TopicSpecials:
		return r.specials(said)
	case topic == order.TopicHours && said != nil && !r.Branch.OpenAt(r.Now):
		return append(said, phrase.Hours(r.Branch.Branch, r.Now))
	case said != nil:
		return said
	case topic == order.TopicHours:
		return r.hours()
	case topic == order.TopicAddress && r.Branch.Address != "":
		return []string{"We're at " + r.Branch.Address}
	case topic == order.TopicWait:
		return []string{"Orders are ready for pickup in " + phrase.Minutes(r.Branch.Quote())}
	case topic == order.TopicDelivery && !r.Branch.Delivery.Offered():
		return []string{"I can only take orders for pickup."}
	case topic == order.TopicPayment && (r.strange() || r.says("cash", "card", "cards", "credit", "debit", "check", "checks", "methods", "forms")):
		return append(r.payment(), "I don't know which kinds of payment are taken.", askPerson)
	case topic == order.TopicPayment:
		return r.payment()
	}
	return nil
}

func (r *reading) payment() []string {
	said := []string{phrase.PaymentFor(r.Plan.Delivery())}
	if over := r.Branch.Payment.Over; over > 0 {
		said = append(said, "An order over "+r.price(over)+" is paid first, by a link that we text you.")
	}
	return said
}

func (r *reading) specials(said []string) []string {
	said = slices.Concat(said, r.Branch.SpecialsAt(r.Now), r.Branch.Promotions, r.deals(r.Branch.DealsAt(r.Now)))
	switch {
	case len(said) > 0:
		return said
	case r.category != "":
		return r.listItems()
	}
	return []string{"I don't have any specials to tell you about today."}
}
