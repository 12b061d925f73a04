package dialog

import (
	"context"
	"log/slog"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"voiced/internal/answer"
	"voiced/internal/english"
	"voiced/internal/understand"
	"voiced/order"
	"voiced/retrieval"
)

// Meaning searches one call's menu by meaning. It finds nothing if it fails or
// ctx ends, and remembers what it has found.
type Meaning interface {
	answer.Finder
	// Entries returns the items and options nearest to a phrase, the nearest first.
	Entries(ctx context.Context, phrase string) []Near
}

// Near is an entry, with a relevance of about 0 if unrelated and 1 if the same.
type Near struct {
	retrieval.Entry
	Relevance float64
}

const (
	// meaningWait is the longest that a caller waits for searches by meaning: for the phrases of a turn, and for a question.
	meaningWait = 400 * time.Millisecond
	// mostSought is how many phrases of one turn are searched for.
	mostSought = 3

	// A phrase that describes ("the fizzy one") is offered whatever is near. One
	// that names ("a lobster roll") is more likely a dish that the menu lacks.
	leastNearDescribed = 0.38
	leastNearNamed     = 0.55
	// mostBehind is how much less relevant than the nearest entry another may be.
	mostBehind = 0.1
)

// ByMeaning returns a call's refiner that offers, as a question, what an unknown
// phrase most likely means. The call's questions are searched for through it too.
func (a *Agent) ByMeaning(m Meaning) Refiner { return &byMeaning{agent: a, meaning: m} }

type byMeaning struct {
	agent   *Agent
	meaning Meaning

	mu      sync.Mutex
	warming bool
	// next is the latest partial transcript that came while another was being searched for.
	next *understand.Hearing
}

// finder is the call's search by meaning, or nil.
func (d *Dialog) finder() answer.Finder {
	for _, r := range d.cfg.Refiners {
		if b, ok := r.(*byMeaning); ok {
			return b
		}
	}
	return nil
}

func (b *byMeaning) Passages(ctx context.Context, question string) []answer.Passage {
	ctx, cancel := context.WithTimeout(ctx, meaningWait)
	defer cancel()
	return b.meaning.Passages(ctx, question)
}

// Warm runs the searches that the turn would, one partial transcript at a time.
func (b *byMeaning) Warm(h understand.Hearing) {
	if !h.Unsettled() && !slices.ContainsFunc(h.Intents, func(i order.Intent) bool { return i.Kind == order.IntentAsk }) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next = &h; !b.warming {
		b.warming = true
		go b.warm()
	}
}

func (b *byMeaning) warm() {
	// A fault on half a sentence must not end the node's calls. It ends this call's warming.
	defer func() {
		if recover() != nil {
			slog.Error("a search on a partial transcript panicked", "stack", string(debug.Stack()))
		}
	}()
	for h := b.take(); h != nil; h = b.take() {
		for _, i := range b.Refine(context.Background(), *h).Intents {
			if i.Kind == order.IntentAsk {
				b.agent.desk.Answer(context.Background(), answer.Question{Inquiry: i.Inquiry, Words: i.Words.Text, Cart: h.Context.Cart, Finder: b})
			}
		}
	}
}

func (b *byMeaning) take() (h *understand.Hearing) {
	b.mu.Lock()
	defer b.mu.Unlock()
	h, b.next, b.warming = b.next, nil, b.next != nil
	return h
}

func (b *byMeaning) Refine(ctx context.Context, h understand.Hearing) understand.Hearing {
	if asked := h.Context.Asked.Kind; !h.Unsettled() || asked == order.AskPhone {
		return h
	}
	ctx, cancel := context.WithTimeout(ctx, meaningWait)
	defer cancel()
	var refined []order.Intent
	for at, sought := 0, 0; at < len(h.Intents); at++ {
		intent := h.Intents[at]
		if (intent.Kind == order.IntentOffMenu || intent.Kind == order.IntentUnclear) && intent.Words.Text != "" && sought < mostSought {
			sought++
			// The parser may have refused the phrase and offered another of its kind.
			offered := at+1 < len(h.Intents) && h.Intents[at+1].Kind == order.IntentClarify && h.Intents[at+1].Words == intent.Words
			if edit, ok := b.seek(ctx, h, intent.Words.Text, offered); ok {
				intent = order.Intent{Kind: order.IntentClarify, Words: intent.Words, Readings: []order.Edit{edit}}
				if offered {
					at++
				}
			}
		}
		refined = append(refined, intent)
	}
	h.Intents = refined
	return h
}

// standIns are the words that take the place of a name which the caller does not know.
const standIns = `ones?|things?|thingy|stuff|dish(?:es)?|drinks?|desserts?|something|anything`

var describes = regexp.MustCompile(`(?i)\b(?:` + standIns + `)\b`)

// seek returns the edit that the turn would make, had a phrase been the name of the entry nearest to it.
func (b *byMeaning) seek(ctx context.Context, h understand.Hearing, phrase string, offered bool) (order.Edit, bool) {
	words := strings.Fields(phrase)
	for i, w := range words {
		words[i] = regexp.QuoteMeta(w)
	}
	whole, err := regexp.Compile(`(?i)(?:\b(?:something|anything)\s+(?:\pL+\s+)??)?` + strings.Join(words, `\PL+`) + `(?:\s+(?:` + standIns + `)\b)?`)
	if err != nil {
		return order.Edit{}, false
	}
	at := whole.FindStringIndex(h.Words)
	if at == nil {
		return order.Edit{}, false
	}
	described := describes.MatchString(h.Words[at[0]:at[1]])
	if offered && !described || !slices.ContainsFunc(english.Words(phrase), func(w string) bool { return !english.Ordinary(w) }) {
		return order.Edit{}, false
	}
	for _, e := range b.candidates(ctx, phrase, described) {
		edit, ok := newEdit(h.Intents, b.agent.parser.Parse(h.Words[:at[0]]+nameOf(e)+h.Words[at[1]:], h.Context))
		// An option can change a line, but is too little to make one of.
		if ok && (e.Item != nil || edit.Target != 0) {
			return edit, true
		}
	}
	return order.Edit{}, false
}

// candidates fuses the rankings by meaning, words and sound, and keeps what is above the floor.
func (b *byMeaning) candidates(ctx context.Context, phrase string, described bool) []retrieval.Entry {
	floor, index := leastNearNamed, b.agent.Index()
	var byWords []retrieval.Entry
	if described {
		floor, byWords = leastNearDescribed, index.Search(phrase)
	}
	var near []retrieval.Entry
	found := b.meaning.Entries(ctx, phrase)
	for _, n := range found {
		// A word that only its description has is evidence enough: "the truffle one".
		if n.Relevance >= max(floor, found[0].Relevance-mostBehind) || len(byWords) == 1 && byWords[0] == n.Entry {
			near = append(near, n.Entry)
		}
	}
	return slices.DeleteFunc(index.Search(phrase, near), func(e retrieval.Entry) bool { return !slices.Contains(near, e) })
}

func nameOf(e retrieval.Entry) string {
	if e.Item != nil {
		return e.Item.Name
	}
	return e.Option.Name
}

// newEdit returns the one edit that after adds to before. If the name changed
// how the rest of the turn reads, there is none.
func newEdit(before, after []order.Intent) (order.Edit, bool) {
	var added []order.Edit
	for _, i := range after {
		if i.Kind == order.IntentEdit {
			added = append(added, i.Edit)
		}
	}
	for _, i := range before {
		if i.Kind != order.IntentEdit {
			continue
		}
		at := slices.IndexFunc(added, func(e order.Edit) bool { return reflect.DeepEqual(e, i.Edit) })
		if at < 0 {
			return order.Edit{}, false
		}
		added = slices.Delete(added, at, at+1)
	}
	if len(added) != 1 {
		return order.Edit{}, false
	}
	return added[0], true
}
