package understand

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

func (r *reader) inquire(chunks []chunk) {
	s := span{chunks[0].from, chunks[len(chunks)-1].to}
	intent := r.inquiry(s, chunks)
	q := intent.Inquiry
	bare := !slices.ContainsFunc(chunks, func(c chunk) bool { return c.is(cueMenu, cueUnknown, cueKind) })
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
		if c.is(cueMenu) && c.cost < costCue+costPartial/2 && !slices.Contains(r.stemsOf(c.span), "free") && (c.to-c.from > 1 || len(c.items) > 0 && c.items[0].whole()) {
			inNames = append(inNames, span{c.from - s.from, c.to - s.from})
		}
	}
	found = keep(found, func(h hit) bool {
		return !slices.ContainsFunc(inNames, func(name span) bool { return name.from <= h.from && h.to <= name.to })
	})
	for _, tag := range r.tags {
		if own := stems(tag); len(own) > 0 && shared(own, words) == len(own) {
			q.Tags = append(q.Tags, tag)
		}
	}
	for _, h := range found.of("diet") {
		if tag := r.tokens[s.from+h.from].Text; len(q.Tags) == 0 && shared(stems(tag), stems("allergen")) == 0 {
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
	if q.Topic != order.TopicDiet && !slices.Contains(words, "free") && !slices.Contains(words, "without") && !slices.Contains(words, "no") {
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
		// A question may hold any word at all, so only a near miss is taken for a name.
		c.items = keep(c.items, func(f fit[*menu.Item]) bool { return f.Misheard < 0.1 })
		c.options = keep(c.options, func(f fit[*menu.Option]) bool { return f.Misheard < 0.1 })
		if !c.is(cueMenu, cueKind, cueSideOf, cueCombo) {
			continue
		}
		words := r.stemsOf(c.span)
		strange := i > 0 && chunks[i-1].is(cueUnknown) && !slices.ContainsFunc(q.Tags, func(tag string) bool { return shared(r.stemsOf(chunks[i-1].span), stems(tag)) > 0 }) ||
			i+1 < len(chunks) && chunks[i+1].is(cueUnknown) && chunks[i+1].pause == 0 && len(c.items) > 0 && !c.plural && i+2 == len(chunks)
		wholeItem := len(c.items) > 0 && c.items[0].whole()
		wholeOption := len(c.options) > 0 && c.options[0].whole()
		labels := false
		if at := slices.IndexFunc(r.categories, func(name string) bool { return labelled(name, words) }); at >= 0 && q.Category == "" && (!wholeItem || c.plural) && (!wholeOption || c.plural) {
			q.Category, labels = r.categories[at], true
		}
		for _, g := range r.menu.Groups {
			if labelled(g.Name, words) && (!wholeItem || c.plural) {
				q.Groups, labels = appendNew(q.Groups, g.ID), true
			}
		}
		if !c.is(cueMenu) {
			continue
		}
		if wholeItem && (!labels || !c.plural) || !wholeOption && !labels && !strange {
			for _, f := range prefer(tied(c.items), func(f fit[*menu.Item]) bool { return !f.Headless }) {
				q.SKUs = appendNew(q.SKUs, f.entry.SKU)
			}
		}
		if !wholeItem && !labels && (wholeOption || !strange && !slices.Contains(words, "free")) {
			for _, f := range tied(c.options) {
				q.Options = appendNew(q.Options, f.entry.ID)
			}
		}
	}
	for _, sku := range q.SKUs {
		q.Options = prefer(q.Options, func(id string) bool { return r.menu.Item(sku).Groups.Option(id) != nil })
	}
	// Of groups that share a name, those of the item in question are meant.
	for _, sku := range slices.Concat(q.SKUs, r.focusSKUs()) {
		own := keep(q.Groups, func(id string) bool {
			return id == r.Asked.Group || slices.ContainsFunc(r.menu.Item(sku).Groups, func(g *menu.Group) bool { return g.ID == id })
		})
		if len(own) > 0 {
			q.Groups = own
			break
		}
	}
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

func (r *reader) topic(q order.Inquiry, found hits, chunks []chunk) order.Topic {
	if chunks[0].is(cueTopic) {
		return order.Topic(chunks[0].detail)
	}
	topic := order.TopicOther
	if h, ok := found.first("topic"); ok {
		topic = order.Topic(h.detail)
	}
	first := r.tokens[chunks[0].from].Text
	listing := first == "what" || first == "which" || first == "i" || first == "we"
	dietary := len(q.Tags)+len(q.Allergens)+len(found.of("diet")) > 0
	pointing := len(q.SKUs) > 0 || slices.ContainsFunc(chunks, func(c chunk) bool { return c.is(cueIt, cueThem, cueThe) || r.tokens[c.to-1].Text == "it" })
	switch topic {
	case order.TopicHave:
		switch {
		case dietary && pointing && first != "do" && first != "have":
			return order.TopicDiet
		case len(q.SKUs)+len(q.Options) == 0 && (len(q.Tags) > 0 || q.Category != "" || len(q.Groups) > 0) && !slices.ContainsFunc(chunks, func(c chunk) bool { return c.is(cueUnknown) && len(q.Tags) == 0 }):
			return order.TopicList
		}
	case order.TopicOther, order.TopicDescribe:
		switch {
		case dietary && listing && len(q.SKUs) == 0 && len(q.Tags) > 0, listing && len(q.SKUs) == 0 && (q.Category != "" || len(q.Groups) > 0) && topic == order.TopicOther:
			return order.TopicList
		case dietary && (len(q.Options) == 0 || len(q.Allergens) > 0 || len(q.Tags) > 0):
			return order.TopicDiet
		case len(q.SKUs) > 0 && listing, pointing && len(q.Options) > 0:
			return order.TopicDescribe
		}
	}
	return topic
}

// resolveIt fills in what a question that names nothing is about.
func (r *reader) resolveIt(q *order.Inquiry, chunks []chunk) {
	if q.Topic == order.TopicList && len(q.SKUs)+len(q.Groups)+len(q.Tags)+len(q.Allergens) == 0 && q.Category == "" {
		if r.asked(order.AskChoice) {
			q.Groups = []string{r.Asked.Group}
		}
		for _, reading := range r.Asked.Readings {
			for _, l := range reading.Lines {
				q.SKUs = appendNew(q.SKUs, l.SKU)
			}
		}
	}
	aboutItem := slices.Contains([]order.Topic{order.TopicPrice, order.TopicDescribe, order.TopicDiet}, q.Topic) || q.Topic == order.TopicList && len(q.Groups) > 0 && q.Category == ""
	says := func(c chunk) bool {
		return c.is(cueIt, cueThem) || slices.Contains([]string{"it", "that", "this"}, r.tokens[c.to-1].Text)
	}
	if !aboutItem || len(q.SKUs) > 0 || !slices.ContainsFunc(chunks, says) && (len(q.Options)+len(q.Groups) == 0 || q.Topic == order.TopicDiet) && len(chunks) > 1 {
		return
	}
	if before := keep(r.chunks, func(c chunk) bool {
		return c.to <= chunks[0].from && c.is(cueMenu) && len(c.items) > 0 && c.items[0].whole()
	}); len(before) > 0 {
		q.SKUs = []string{before[len(before)-1].items[0].entry.SKU}
	} else if len(r.mentioned) > 0 {
		q.SKUs = r.mentioned
	} else if skus := r.focusSKUs(); len(skus) > 0 && (len(q.Groups) == 0 || slices.ContainsFunc(r.menu.Item(skus[0]).Groups, func(g *menu.Group) bool { return g.ID == q.Groups[0] })) {
		q.SKUs = skus[:1]
	}
}
