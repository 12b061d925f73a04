package answer

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/order"
)

type wordSet map[string]bool

// termsOf makes a set of the terms of space-separated words.
func termsOf(words string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(words) {
		set[term(w)] = true
	}
	return set
}

// root is the same for "park", "parks", "parked" and "parking".
func root(word string) string {
	word = english.Stem(word)
	for _, ending := range []string{"ing", "ed"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 && strings.ContainsAny(base, "aeiouy") {
			if n := len(base); n > 3 && base[n-1] == base[n-2] && !strings.ContainsAny(base[n-1:], "lsz") {
				base = base[:n-1]
			}
			word = base
			break
		}
	}
	if len(word) > 3 {
		word = strings.TrimSuffix(word, "e")
	}
	if base, ok := strings.CutSuffix(word, "y"); ok && len(base) > 1 {
		return base + "i"
	}
	return word
}

// term is the same for a word's forms and its synonyms.
func term(word string) string {
	r := root(word)
	if s, ok := synonyms[r]; ok {
		return s
	}
	return r
}

func terms(text string) []string {
	words := english.Words(strings.ReplaceAll(text, "_", " "))
	for i, w := range words {
		words[i] = term(w)
	}
	return words
}

// synonyms joins the words that callers and owners use for one matter.
var synonyms = func() map[string]string {
	all := map[string]string{}
	for _, row := range []string{
		"park valet garage", "dog pet puppy", "kid child toddler baby infant", "outside outdoor outdoors patio terrace",
		"sit seat", "wifi internet wireless", "restroom bathroom toilet washroom", "job hire employment vacancy",
		"wheelchair accessible accessibility access handicap handicapped disabled", "loyalty reward",
		"reservation reserve book", "cater caterer", "deliver delivery", "pay payment", "location locate located",
		"voucher certificate", "container packaging", "fry fryer", "alcohol liquor booze", "tip gratuity",
		"takeout takeaway carryout", "tv television", "allergy allergen allergic", "check cheque",
	} {
		words := strings.Fields(row)
		for _, w := range words {
			all[root(w)] = root(words[0])
		}
	}
	return all
}()

// asking are the words that any question may have, which say nothing of its matter.
var asking = func() wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(`a an the this that these those some any no not all both each either every other another
		i me my we us our you your yours he him his she her it its they them their one ones someone somebody anyone something anything everything
		who what whats which when where why how and or but so if then than because as whether of to in on at by for from with without into
		up out about around there here now just also too very really still only even ever else much many more most
		am is are was were be been do does did have has had having will would shall should can could may might must
		yes yeah okay oh well hey hi hello please thanks thank sorry guys maybe actually exactly usually right today tonight currently
		get got give go goes going come comes take make makes made want need like tell ask know wonder wondering question curious say
		use uses used put sell offer serve carry accept allow allowed available possible able let chance happen way best good
		kind kinds sort type types option options choice choices thing things stuff item items dish dishes menu order food
		restaurant place store shop anywhere somewhere nearby near own`) {
		set[w] = true
	}
	return set
}()

func empty(word string) bool { return asking[word] || english.Filler(word) }

var (
	// telling are everyday words in an order, but may be the matter of a question.
	telling    = termsOf("new kid outside drive work phone")
	priceWords = termsOf("price cost charge upcharge surcharge extra add additional dollar buck cheap cheapest cheaper expensive priciest least free run each")
	// menuWords may stand in any question that the menu's fields answer.
	menuWords = termsOf(`extra add include ingredient describe explain contain list left stock sold choose pick different difference compare
		flavor variety selection recommend top eat friendly suitable consider meal entree plain regular standard`)
	allergyWords = termsOf("allergy intolerant intolerance sensitive sensitivity")
	// dietWords may stand in a question that an allergen list answers.
	dietWords = termsOf("free safe safely diet dietary product avoid information info severe severely base based inside")
	// contactWords ask how food is handled, which no allergen list says.
	contactWords = termsOf(`oil cross contact contamination contaminate trace same share separate separately dedicated cook prepare
		kitchen facility equipment surface touch fryer grill griddle oven pan toaster board handle glove near next beside`)
)

// topicWords are the words of a plain question on each topic, and of the topic of an owner's fact that answers it.
var topicWords = map[order.Topic]wordSet{
	order.TopicHours: termsOf(`hour open close shut time late early until business operation tomorrow weekend weekday day night morning evening
		sunday monday tuesday wednesday thursday friday saturday oclock pm stay`),
	order.TopicAddress:  termsOf("address location direction street find situated"),
	order.TopicWait:     termsOf("wait long time ready minute soon pickup pick busy quick fast until estimate"),
	order.TopicDelivery: termsOf("deliver"),
	order.TopicPayment:  termsOf("pay method form cash card credit debit"),
	order.TopicSpecials: termsOf("special deal promotion promo discount coupon sale daily day current run"),
}

// topicNames are those of topicWords that are enough to name the topic.
var topicNames = map[order.Topic]wordSet{
	order.TopicHours: termsOf("hour open close"), order.TopicAddress: termsOf("address location direction"),
	order.TopicWait: termsOf("wait"), order.TopicDelivery: termsOf("deliver"),
	order.TopicPayment: termsOf("pay cash credit debit"), order.TopicSpecials: termsOf("special deal promotion promo"),
}

func (s wordSet) hasAny(terms []string) bool {
	return slices.ContainsFunc(terms, func(t string) bool { return s[t] })
}
