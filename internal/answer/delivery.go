package answer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/branch"
	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

var aroundDelivery = termsOf(`deliver fee charge cost price free minimum min spend least amount extra far area zone zip postcode postal code
	radius range long time wait minute quick fast address house home`)

// zones is the caller's own if they have given a postcode on this call, and otherwise all.
func (r *reading) zones() []branch.Zone {
	if zone, ok := r.Branch.Delivery.ZoneOf(r.Plan.Postcode.Text); ok && !r.Plan.SavedAddress {
		return []branch.Zone{zone}
	}
	return r.Branch.Delivery.Zones
}

// aboutDelivery answers for a branch that has zones.
func (r *reading) aboutDelivery() []string {
	zones := r.zones()
	if len(zones) == 0 || !slices.Contains(r.terms, term("deliver")) && (!r.says("minimum") || !r.onlyAbout(nil, aroundDelivery)) {
		return nil
	}
	postcode := r.postcode()
	if postcode == "" && !r.onlyAbout(nil, aroundDelivery) && r.factByWords(where(r.rest(), func(i int) bool { return !aroundDelivery[r.terms[i]] })) != nil {
		return nil // "Can I pay the delivery driver in cash?" may be the owner's to answer.
	}
	zone, inside := r.Branch.Delivery.ZoneOf(postcode)
	switch {
	case inside:
		zones = []branch.Zone{zone}
		return []string{"Yes, we deliver there.", r.deliveryFee(zones), r.deliveryMinimum(zones)}
	case postcode != "":
		return []string{"Sorry, we don't deliver there, but you can order for pickup."}
	case r.Topic == order.TopicPayment || topicNames[order.TopicPayment].hasAny(r.terms):
		r.Topic, r.Plan.Way = order.TopicPayment, order.WayDelivery
		return r.aboutBranch()
	case r.says("minimum", "spend", "at least"):
		return []string{r.deliveryMinimum(zones)}
	case r.asksPrice() || r.says("fee", "fees", "charge", "free", "how much"):
		return append([]string{r.deliveryFee(zones)}, r.fees(func(f order.Fee) bool { return f.For == order.ForDelivery })...)
	case r.Topic == order.TopicWait && r.Placed != nil:
		return nil
	case r.Topic == order.TopicWait || r.says("how long"):
		return []string{r.deliveryTime(zones)}
	case r.Topic == order.TopicHours || r.daysNamed() != nil || r.says("what time", "when", "late", "until", "after", "at", "now", "still", "today", "tonight"):
		return append([]string{"We deliver whenever we're open."}, r.hours()...)
	case r.says("where", "far", "area", "areas", "zip", "postcode", "postcodes", "radius", "range", "deliver to", "deliver in"):
		return []string{r.deliveryArea()}
	case !r.onlyAbout(nil, aroundDelivery): // "Do you deliver on Christmas?" gets no yes.
		return []string{"We do deliver, but I don't know about that.", askPerson}
	}
	return []string{"Yes, we deliver.", r.deliveryFee(zones), r.deliveryMinimum(zones)}
}

var (
	// wholePostcode is a code of digits, a British one or its first half, or a Canadian one.
	wholePostcode = regexp.MustCompile(`^(\d{4,6}|\d{9}|[a-z]{1,2}\d[a-z\d]?(\d[a-z]{2})?|[a-z]\d[a-z]\d[a-z]\d)$`)
	codePart      = regexp.MustCompile(`^(\d+|[a-z]{1,2})$`)
)

// postcode is the one with which the question ends, if any. A number elsewhere may be a house's.
func (r *reading) postcode() (found string) {
	code := ""
	for _, word := range slices.Backward(r.words) {
		if code == "" && slices.Contains([]string{"please", "thanks", "area", "zip", "code"}, word) {
			continue
		}
		if !codePart.MatchString(word) || word == "to" || word == "in" || word == "is" || word == "at" {
			break
		}
		if word == "oh" {
			word = "0"
		}
		if code = word + code; wholePostcode.MatchString(code) {
			found = code
		}
	}
	return found
}

func (r *reading) deliveryArea() string {
	code := phrase.Postcode(r.menu)
	var all []string
	for _, z := range r.Branch.Delivery.Zones {
		for _, pattern := range z.Postcodes {
			if all = append(all, phrase.Spelled(pattern)); strings.HasSuffix(pattern, "*") {
				all[len(all)-1] = code + "s that start with " + all[len(all)-1]
			}
		}
	}
	if len(all) > mostTold+1 {
		return "We deliver by " + code + ", and I'll check yours when you give me the address."
	}
	return "We deliver to " + phrase.List(all, "and") + "."
}

func span[T cmp.Ordered](zones []branch.Zone, of func(branch.Zone) T) (least, most T) {
	least, most = of(zones[0]), of(zones[0])
	for _, z := range zones {
		least, most = min(least, of(z)), max(most, of(z))
	}
	return least, most
}

func between[T comparable](least, most T, say func(T) string) string {
	var none T
	switch least {
	case most:
		return say(most)
	case none:
		return "up to " + say(most) + ", depending on where you are"
	}
	return "from " + say(least) + " to " + say(most) + ", depending on where you are"
}

func (r *reading) deliveryTime(zones []branch.Zone) string {
	least, most := span(zones, branch.Zone.Journey)
	return "A delivery takes " + between(r.Branch.Quote()+least, r.Branch.Quote()+most, phrase.Minutes) + "."
}

func (r *reading) deliveryFee(zones []branch.Zone) string {
	least, most := span(zones, func(z branch.Zone) menu.Money { return z.Fee })
	if most == 0 {
		return "There's no delivery fee."
	}
	return "The delivery fee is " + between(least, most, r.price) + "."
}

func (r *reading) deliveryMinimum(zones []branch.Zone) string {
	least, most := span(zones, func(z branch.Zone) menu.Money { return z.Minimum })
	if most == 0 {
		return "There's no minimum order."
	}
	return "The minimum for delivery is " + between(least, most, r.price) + "."
}
