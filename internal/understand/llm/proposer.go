package llm

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// maxEarly bounds the requests that one turn's partial transcripts may start.
const maxEarly = 3

// Proposer asks the model about one call's turns.
type Proposer struct {
	client *Client
	menu   *menu.Menu
	index  *retrieval.Index
	notes  func() *linenote.Book

	mu      sync.Mutex
	current *request
	early   int
}

// request is in flight until done is closed.
type request struct {
	key     string
	cancel  context.CancelFunc
	done    chan struct{}
	content string
	failure failure
}

// ForCall returns the proposer for one call on a menu.
func (c *Client) ForCall(m *menu.Menu, index *retrieval.Index) *Proposer {
	return &Proposer{client: c, menu: m, index: index, notes: sync.OnceValue(func() *linenote.Book { return linenote.New(m) })}
}

func (p *Proposer) wanted(h understand.Hearing) bool {
	if p.client.cfg.Always {
		return !has(h.Intents, order.IntentTooLong)
	}
	asked := h.Context.Asked.Kind
	return h.Unsettled() && asked != order.AskName && asked != order.AskPhone
}

// Warm starts the request for a partial transcript, in case the turn ends there.
func (p *Proposer) Warm(h understand.Hearing) {
	if p.wanted(h) {
		p.ask(h, false)
	}
}

// ask returns the request for h, which it starts unless it is the current one.
func (p *Proposer) ask(h understand.Hearing, final bool) *request {
	// A final transcript often differs from the partial one only in its punctuation.
	situation, _ := json.Marshal(h.Context) // plain data cannot fail
	key := strings.Join(english.Texts(english.Tokenize(h.Words)), " ") + string(situation)

	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.current
	if (r == nil || r.key != key) && (final || p.early < maxEarly) {
		if r != nil {
			r.cancel()
		}
		// An early request runs while the caller is still pausing.
		ctx, cancel := context.WithTimeout(context.Background(), 2*p.client.cfg.Timeout)
		r = &request{key: key, cancel: cancel, done: make(chan struct{})}
		p.current = r
		p.early++
		go func() {
			defer close(r.done)
			defer cancel()
			r.content, r.failure = p.client.complete(ctx, prompt(p.menu, p.index, h))
		}()
	}
	if final {
		p.current, p.early = nil, 0
	}
	return r
}

// Refine replaces what the parser made of the cart by what the model does. If
// the model fails or is late, the parser's reading stands, and with it the
// question to the caller.
func (p *Proposer) Refine(_ context.Context, h understand.Hearing) understand.Hearing {
	if !p.wanted(h) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.early = 0
		return h
	}
	r := p.ask(h, true)
	defer r.cancel()
	why := timedOut
	select {
	case <-r.done:
		if why = r.failure; why == "" {
			h.Intents, why = merge(p.notes(), h, r.content)
		}
	case <-time.After(p.client.cfg.Timeout):
	}
	h.Model = order.ModelResult{Name: p.client.cfg.Model, Failure: string(why)}
	if tell := p.client.cfg.OnAnswer; tell != nil {
		tell(why != "")
	}
	if why != "" {
		p.client.cfg.Log.Warn("the language model's answer was not used", "why", why)
	}
	return h
}

// aboutCart are the parser's intents that the model's replace.
var aboutCart = []order.IntentKind{order.IntentEdit, order.IntentClarify, order.IntentPick, order.IntentOffMenu, order.IntentNotInCart, order.IntentUnclear}

func merge(notes *linenote.Book, h understand.Hearing, content string) ([]order.Intent, failure) {
	var a answer
	if json.Unmarshal([]byte(content), &a) != nil {
		return h.Intents, malformed
	}
	var proposed []order.Intent
	for _, p := range a.Intents {
		if !slices.Contains(proposable, p.Kind) || !ownNotes(notes, h, p.Edit) {
			return h.Intents, unusable
		}
		intent := order.Intent{Kind: p.Kind}
		if p.Kind == order.IntentEdit {
			intent.Edit = p.Edit
		}
		// The agent says these back, so they must be the caller's and not the model's.
		if (p.Kind == order.IntentOffMenu || p.Kind == order.IntentUnclear) && strings.Contains(strings.ToLower(h.Words), strings.ToLower(p.Words)) {
			intent.Words.Text = p.Words
		}
		proposed = append(proposed, intent)
	}
	if !has(proposed, order.IntentEdit, order.IntentOffMenu, order.IntentPerson) && (!has(proposed, order.IntentDone) || has(h.Intents, order.IntentEdit)) {
		return h.Intents, "" // it knows no better, and may not wave the parser's doubt away
	}
	if has(h.Intents, order.IntentUndo, order.IntentStartOver) {
		return h.Intents, unusable // its edits are to a cart that is about to change
	}
	// A yes stays the parser's, and only if the parser had no doubt about the turn.
	kept := slices.DeleteFunc(slices.Clone(h.Intents), func(i order.Intent) bool {
		return slices.Contains(aboutCart, i.Kind) || i.Kind == order.IntentYes && (has(h.Intents, aboutCart...) || has(proposed, order.IntentEdit))
	})
	return append(proposed, kept...), ""
}

func has(intents []order.Intent, kinds ...order.IntentKind) bool {
	return slices.ContainsFunc(intents, func(i order.Intent) bool { return slices.Contains(kinds, i.Kind) })
}
