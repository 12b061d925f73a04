package answer

import (
	"slices"
	"strings"
	"time"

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
	case topic == order.TopicWait && r.Placed != nil && r.Placed.Status == order.OutcomePending:
		return []string{"Your order still needs a manager's approval, so I can't give you a time yet."}
	case topic == order.TopicWait && r.Placed != nil:
		return []string{phrase.ReadyIn(r.Placed.ReadyAt.Sub(r.Now))}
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
		return []string{"Orders are ready for pickup in " + phrase.Minutes(r.Branch.Wait())}
	case topic == order.TopicDelivery:
		return []string{"I can only take orders for pickup."}
	case topic == order.TopicPayment && (r.strange() || r.says("cash", "card", "cards", "credit", "debit", "check", "checks", "methods", "forms")):
		return []string{phrase.Payment, "I don't know which kinds of payment are taken.", askPerson}
	case topic == order.TopicPayment:
		return []string{phrase.Payment}
	}
	return nil
}

func (r *reading) specials(said []string) []string {
	said = slices.Concat(said, r.Branch.SpecialsAt(r.Now), r.Branch.Promotions)
	switch {
	case len(said) > 0:
		return said
	case r.category != "":
		return r.listItems()
	}
	return []string{"I don't have any specials to tell you about today."}
}

// hours tells the hours of the days that were named, or else how things stand now.
func (r *reading) hours() []string {
	today := r.Branch.Local(r.Now).Weekday()
	var said []string
	for day := time.Sunday; day <= time.Saturday; day++ {
		name := strings.ToLower(day.String())
		weekend := day == time.Saturday || day == time.Sunday
		if r.says(name, name+"s") || r.says("tomorrow") && day == (today+1)%7 || weekend && r.says("weekend", "weekends") ||
			day == today && r.says("what time", "when") && r.says("open") && !r.says("until", "tomorrow") && !r.namesDay() {
			said = append(said, r.hoursOn(day))
		}
	}
	switch {
	case said == nil:
		return []string{phrase.Hours(r.Branch.Branch, r.Now)}
	case len(r.Branch.Hours) == 0:
		return []string{"We're open now, but I don't know the hours for each day."}
	}
	return said
}

func (r *reading) namesDay() bool {
	return slices.ContainsFunc(r.words, func(w string) bool {
		w = strings.TrimSuffix(w, "s")
		return w == "weekend" || w != "today" && strings.HasSuffix(w, "day")
	})
}

func (r *reading) hoursOn(day time.Weekday) string {
	clock := func(minute int) string { return phrase.Clock(time.Time{}.Add(time.Duration(minute) * time.Minute)) }
	var spans []string
	for _, s := range r.Branch.Hours {
		if s.Day == day && s.Close-s.Open == 24*60 {
			spans = append(spans, "all day")
		} else if s.Day == day {
			spans = append(spans, "from "+clock(s.Open)+" to "+clock(s.Close))
		}
	}
	if spans == nil {
		return "We're closed on " + day.String() + "."
	}
	return "On " + day.String() + " we're open " + phrase.List(spans, "and") + "."
}
