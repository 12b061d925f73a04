package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

func (r *reader) inquire(chunks []chunk) {
	s := span{chunks[0].from, chunks[len(chunks)-1].to}
	intent := r.inquiry(s, chunks)
	q := intent.Inquiry
	bare := !some(chunks, func(c chunk) bool { return c.is(cueMenu, cueUnknown, cueKind) })
	if q.Topic == order.TopicPrice && bare && len(r.mentioned) == 0 && (len(r.Cart) > 0 || len(q.SKUs) > 0) {
		r.acts = append(r.acts, cueRecap)
		return
	}
	r.remarks = append(r.remarks, intent)
	if len(q.SKUs) > 0 {
		r.mentioned = q.SKUs
	}
}

// mostNamed bounds the entries that a question is said to name.
const mostNamed = 12

// inquiry says what a question is about.
func (r *reader) inquiry(s span, chunks []chunk) order.Intent {
	var q order.Inquiry
	found := signals.all(r.tokens[s.from:s.to])
	words := r.stemsOf(s)
	var inNames []span
	for _, c := range chunks {
		if c.is(cueMenu) && c.cost < costCue+costPartial/2 && !slices.Contains(r.stemsOf(c.span), "free") && (c.to-c.from > 1 || c.wholeItem()) {
			inNames = append(inNames, span{c.from - s.from, c.to - s.from})
		}
	}
	found = keep(found, func(h hit) bool {
		return !some(inNames, func(name span) bool { return name.from <= h.from && h.to <= name.to })
	})
	for _, tag := range r.tags {
		if own := stems(tag); len(own) > 0 && shared(own, words) == len(own) {
			q.Tags = append(q.Tags, tag)
		}
	}
	for _, h := range found.of("diet") {
		if tag := r.tokens[s.from+h.from].Text; len(q.Tags) == 0 && english.Stem(tag) != "allergen" {
			q.Tags = append(q.Tags, tag)
		}
	}
	var inAllergen span
	for _, h := range found.of("allergen") {
		if !inAllergen.overlaps(h.span) {
			q.Allergens, inAllergen = appendNew(q.Allergens, r.menuAllergens(h.detail)...), h.span
		}
	}
	r.nameEntries(&q, chunks)
	q.Topic = r.topic(q, found, chunks)
	if q.Topic != order.TopicDiet && !freedom.in(words) {
		q.Allergens = nil
	}
	if slices.Contains([]order.Topic{order.TopicHours, order.TopicAddress, order.TopicPayment, order.TopicAgent, order.TopicNumber}, q.Topic) {
		q = order.Inquiry{Topic: q.Topic}
	}
	r.resolveIt(&q, chunks)
	intent := saying(order.IntentAsk, r.text(s))
	intent.Inquiry = q
	return intent
}

func appendNew(list []string, more ...string) []string {
	for _, s := range more {
		if !slices.Contains(list, s) && len(list) < mostNamed {
			list = append(list, s)
		}
	}
	return list
}

// nameEntries fills in the items, options, groups and category that the chunks name.
func (r *reader) nameEntries(q *order.Inquiry, chunks []chunk) {
	for i, c := range chunks {
		if !c.is(cueMenu, cueKind, cueSideOf, cueCombo) {
			continue
		}
		// A question may hold any word at all, so only a near miss is taken for a name.
		c.items = keep(c.items, func(f fit[*menu.Item]) bool { return f.Misheard < 0.1 })
		c.options = keep(c.options, func(f fit[*menu.Option]) bool { return f.Misheard < 0.1 })
		isLabel := r.nameLabels(q, c)
		if !c.is(cueMenu) {
			continue
		}
		partly := !isLabel && !c.wholeItem() && !c.wholeOption() && !r.inStrangeName(chunks, i, q.Tags) && r.word(c.to) != "free"
		if partly || c.wholeItem() && !isLabel {
			for _, f := range prefer(tied(c.items), func(f fit[*menu.Item]) bool { return !f.Headless }) {
				q.SKUs = appendNew(q.SKUs, f.entry.SKU)
			}
		}
		if partly && c.lastWord != "free" || c.wholeOption() && !c.wholeItem() && !isLabel {
			for _, f := range tied(c.options) {
				q.Options = appendNew(q.Options, f.entry.ID)
			}
		}
	}
	// Of options and groups that share a name, those of the item in question are meant.
	for _, sku := range q.SKUs {
		q.Options = prefer(q.Options, func(id string) bool { return r.menu.Item(sku).Groups.Option(id) != nil })
	}
	for _, sku := range slices.Concat(q.SKUs, r.focusSKUs()) {
		if own := keep(q.Groups, func(id string) bool { return id == r.Asked.Group || r.itemHasGroup(sku, id) }); len(own) > 0 {
			q.Groups = own
			break
		}
	}
}

func (r *reader) itemHasGroup(sku, id string) bool {
	return some(r.menu.Item(sku).Groups, func(g *menu.Group) bool { return g.ID == id })
}

// nameLabels fills in the category and the groups that a chunk names, and reports whether there were any.
func (r *reader) nameLabels(q *order.Inquiry, c chunk) (found bool) {
	if c.wholeItem() && !c.plural {
		return false
	}
	words := r.stemsOf(c.span)
	for _, name := range r.categories {
		if q.Category == "" && labelled(name, words) && (c.plural || !c.wholeOption()) {
			q.Category, found = name, true
		}
	}
	for _, g := range r.menu.Groups {
		if labelled(g.Name, words) {
			q.Groups, found = appendNew(q.Groups, g.ID), true
		}
	}
	return found
}

// inStrangeName reports a chunk beside an unknown word that makes it another thing: "turkey burgers".
func (r *reader) inStrangeName(chunks []chunk, at int, tags []string) bool {
	if at > 0 && chunks[at-1].is(cueUnknown) {
		return shared(r.stemsOf(chunks[at-1].span), stems(strings.Join(tags, ", "))) == 0
	}
	return at+2 == len(chunks) && chunks[at+1].runsOn(cueUnknown) && !chunks[at].plural
}

func (r *reader) focusSKUs() []string {
	var skus []string
	rows := r.withIDs(r.Asked.Line)
	if len(rows) == 0 {
		rows = r.withIDs(r.Focus...)
	}
	for _, w := range slices.Backward(rows) {
		skus = append(skus, w.line().SKU)
	}
	return skus
}

// topic is the one that the question's words signal, made more exact by what it names.
func (r *reader) topic(q order.Inquiry, found hits, chunks []chunk) order.Topic {
	if chunks[0].is(cueTopic) {
		return order.Topic(chunks[0].detail)
	}
	topic, first := order.TopicOther, chunks[0].word
	if h, ok := found.first("topic"); ok {
		topic = order.Topic(h.detail)
	} else if first == "any" {
		topic = order.TopicHave
	}
	named := len(q.SKUs) > 0
	pointing := named || some(chunks, func(c chunk) bool { return c.is(cueIt, cueThem, cueThe) || c.lastWord == "it" })
	dietary := len(q.Tags)+len(q.Allergens)+len(found.of("diet")) > 0
	byKind := q.Category != "" || len(q.Groups) > 0
	strange := some(chunks, func(c chunk) bool { return c.is(cueUnknown) })
	switch {
	case topic == order.TopicHave && dietary && pointing && first != "do" && first != "have":
		return order.TopicDiet
	case topic == order.TopicHave && !named && len(q.Options) == 0 && (len(q.Tags) > 0 || byKind && !strange):
		return order.TopicList
	case topic != order.TopicOther && topic != order.TopicDescribe:
		return topic
	case listingWords.has(first) && !named && (len(q.Tags) > 0 || byKind && topic == order.TopicOther):
		return order.TopicList
	case dietary && (len(q.Options) == 0 || len(q.Allergens)+len(q.Tags) > 0):
		return order.TopicDiet
	case named && listingWords.has(first), pointing && len(q.Options) > 0:
		return order.TopicDescribe
	}
	return topic
}

// resolveIt fills in what a question that names no item is about.
func (r *reader) resolveIt(q *order.Inquiry, chunks []chunk) {
	if len(q.SKUs) > 0 {
		return
	}
	saysIt := len(chunks) == 1 || some(chunks, func(c chunk) bool { return c.is(cueIt, cueThem) || pronouns.has(c.lastWord) })
	switch q.Topic {
	case order.TopicList:
		if q.Category == "" && len(q.Groups)+len(q.Tags)+len(q.Allergens) == 0 {
			r.listWhatWasAsked(q)
		}
		saysIt = len(q.SKUs) == 0 && len(q.Groups) > 0 && q.Category == ""
	case order.TopicPrice, order.TopicDescribe:
		saysIt = saysIt || len(q.Options)+len(q.Groups) > 0
	case order.TopicDiet:
	default:
		return
	}
	if !saysIt {
		return
	}
	before := keep(r.chunks, func(c chunk) bool { return c.to <= chunks[0].from && c.is(cueMenu) && c.wholeItem() })
	switch focus := r.focusSKUs(); {
	case len(before) > 0:
		q.SKUs = []string{lastOf(before).items[0].entry.SKU}
	case len(r.mentioned) > 0:
		q.SKUs = r.mentioned
	case len(focus) > 0 && (len(q.Groups) == 0 || r.itemHasGroup(focus[0], q.Groups[0])):
		q.SKUs = focus[:1]
	}
}

// listWhatWasAsked reads "what are the choices?" as about the open question.
func (r *reader) listWhatWasAsked(q *order.Inquiry) {
	if r.asked(order.AskChoice) {
		q.Groups = []string{r.Asked.Group}
	}
	for _, reading := range r.Asked.Readings {
		for _, l := range reading.Lines {
			q.SKUs = appendNew(q.SKUs, l.SKU)
		}
	}
}
