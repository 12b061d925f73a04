// Package understand turns a caller's words into intents. It knows English and
// reads the menu; it holds no dish names, does no I/O and changes no state.
//
// A turn goes through these steps, each in the file named:
//
//	concern.go   take out what needs a person, and what no caller may ask; allergy.go,
//	             earlier.go, phone.go and name.go take out what they are named for
//	handover.go  take out pickup or delivery, an address (doorstep.go), a time (when.go) and a note (ordernote.go)
//	which.go     take out the answer to "this or that?"
//	mend.go      put right numbers and cues that were misheard; menucode.go reads "A12"
//	lattice.go   cut the rest into chunks: names on the menu and English cues (data/cues.txt)
//	talk.go      take out questions (question.go) and asides
//	reader.go    read the chunks from left to right, on a draft of the cart
//	reading.go   score the readings, and keep the best
//	consent.go   decide what a yes or a no means
//
// The reader knows three kinds of phrase. A mention (mention.go) stands for
// items, and act.go sends it on to be added, edited, divided or pointed at. A
// wish (wish.go) is an option: scope.go finds whose it is, and grant.go puts it
// on the line. Any other chunk sets the clause (clause.go) for those that follow.
//
// Every word is accounted for: one that is neither used nor an everyday word
// is reported, never dropped.
package understand

import (
	"fmt"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// MaxWords is the longest turn that is parsed.
const MaxWords = 200

// maxBytes refuses a turn before it is split into words.
const maxBytes = 40 * MaxWords

// Parser reads turns against one menu. It is safe for concurrent use.
type Parser struct {
	menu  *menu.Menu
	index *retrieval.Index
	catalog
	keyTerms []string
}

// New builds the indexes of a menu.
func New(m *menu.Menu) *Parser {
	p := &Parser{menu: m, index: retrieval.New(m), catalog: newCatalog(m)}
	p.keyTerms = slices.Clip(p.listKeyTerms())
	return p
}

// Context is what a turn's words may refer to.
type Context struct {
	Cart order.Cart
	// Focus is the lines touched by the last turn that edited, in order.
	Focus []order.LineID
	Asked order.Question
	// Mentioned is the SKUs that the last turn asked about.
	Mentioned []string
	// Named is true once a name is known, and Placed once the order is placed.
	Named, Placed bool
	// Held is true after "take your time", when a bare "okay" answers nothing.
	Held bool
	// Address is that of this call's last IntentAddress, which the words may add to or correct.
	Address string
	// Delivering is true once the order is for delivery, and Noted once it has a note of its own.
	Delivering, Noted bool
	// Due is the time of day that the order is for, on the 24-hour clock. It is not Timed if none was given.
	Due order.When
	// Early is true while "tonight" is still hours away.
	Early bool
}

// turn is one call of Parse.
type turn struct {
	*Parser
	Context
	// tokens are the words that no step has yet taken out.
	tokens []english.Token
	// found are the intents of the words that were taken out.
	found []order.Intent
	// picked are the readings on offer that the caller's words chose.
	picked []order.Edit
	// pickedAll is true for "both", and false if the words left several in doubt.
	pickedAll bool
	inPlay    map[*menu.Group]bool
	// ending is how finished the turn sounds, if it ends in or partway through an address, a time or the like.
	ending *Completeness
	// quoted is true for the words of a note, when they are tried as an order.
	quoted bool
	// upselling is true if the question is an upsell, which is read as an AskWhich.
	upselling bool
}

// Parse says what the words mean. It returns nil only if there are none.
func (p *Parser) Parse(words string, c Context) []order.Intent {
	if strings.TrimSpace(words) == "" {
		return nil
	}
	if tooLong(words) {
		return []order.Intent{saying(order.IntentTooLong, fmt.Sprintf("%d words", MaxWords))}
	}
	intents, _ := p.parse(words, c)
	return intents
}

func tooLong(words string) bool {
	return len(words) > maxBytes || len(strings.Fields(words)) > MaxWords
}

// parse also returns the reading that the intents came from, if it got so far.
func (p *Parser) parse(words string, c Context) ([]order.Intent, *reader) {
	all := english.Tokenize(words)
	if len(all) > 2*MaxWords {
		return []order.Intent{saying(order.IntentTooLong, fmt.Sprintf("%d words", MaxWords))}, nil
	}
	t := &turn{Parser: p, Context: c, tokens: withoutFillers(all)}
	if len(t.tokens) == 0 && len(all) > 0 {
		return []order.Intent{{Kind: order.IntentWait}}, nil
	}
	if c.Asked.Kind != order.AskUpsell || len(c.Asked.Readings) != 1 {
		return t.parse()
	}
	t.Asked.Kind, t.upselling = order.AskWhich, true
	intents, best := t.parse()
	return answerToUpsell(intents, c.Asked.Readings[0]), best
}

func (t *turn) parse() ([]order.Intent, *reader) {
	phrases, length := handoverPhrases.all(t.tokens), len(t.tokens)
	t.takeOrderNote(phrases)
	if reason, ok := t.needsPerson(); ok {
		return []order.Intent{{Kind: order.IntentPerson, Reason: reason}}, nil
	}
	if t.takeEarlier(); len(t.tokens) != length {
		phrases = handoverPhrases.all(t.tokens)
	}
	t.takeHandover(phrases)
	t.takePhone()
	t.takeAllergies()
	t.takeForbidden()
	t.takeName()
	t.takePick()
	t.mend()
	best := t.bestReading()
	intents := best.conclude()
	if len(intents) == 1 && intents[0].Kind == order.IntentUnclear && t.soundsDone() {
		intents[0] = order.Intent{Kind: order.IntentDone}
	}
	return intents, best
}

func saying(kind order.IntentKind, words string) order.Intent {
	return order.Intent{Kind: kind, Words: order.Private{Text: words}}
}

// withoutFillers drops "um", and the commas that only set it off.
func withoutFillers(all []english.Token) []english.Token {
	var kept []english.Token
	for i, t := range all {
		inCode := t.Joined || i+1 < len(all) && all[i+1].Joined // "EH1 1ER".
		if english.Filler(t.Text) && !inCode {
			continue
		}
		if i > 0 && english.Filler(all[i-1].Text) && t.Pause != english.Stop {
			t.Pause = all[i-1].Pause
		}
		kept = append(kept, t)
	}
	return kept
}

// cut takes tokens out of the turn, and leaves a break in their place.
func (t *turn) cut(s span) {
	t.tokens = slices.Delete(t.tokens, s.from, s.to)
	if s.from < len(t.tokens) {
		t.tokens[s.from].Pause = max(t.tokens[s.from].Pause, english.Comma)
	}
}

// text gives tokens back as the caller said them.
func (t *turn) text(s span) string {
	var words []string
	for i := s.from; i < s.to; i++ {
		tok := t.tokens[i]
		contracted := i > s.from && tok.Raw == t.tokens[i-1].Raw && tok.Text != t.tokens[i-1].Text
		if !contracted && tok.Raw != "" {
			words = append(words, tok.Raw)
		}
	}
	return strings.Join(words, " ")
}

func (t *turn) asked(kinds ...order.QuestionKind) bool { return slices.Contains(kinds, t.Asked.Kind) }

// knownLines are the lines in the cart and those on offer.
func (t *turn) knownLines() []order.Line {
	lines := t.Cart.Lines()
	for _, reading := range t.Asked.Readings {
		lines = append(lines, reading.Lines...)
	}
	for _, sku := range t.Mentioned {
		lines = append(lines, order.Line{SKU: sku})
	}
	return lines
}

// word returns a token's text, or nothing beyond either end of the turn.
func (t *turn) word(at int) string {
	if at < 0 || at >= len(t.tokens) {
		return ""
	}
	return t.tokens[at].Text
}

// breaksAt reports a pause before a token, or the end of the turn.
func (t *turn) breaksAt(at int) bool {
	return at >= len(t.tokens) || t.tokens[at].Pause != english.NoPause
}

// signalAt returns the longest signal of a kind that begins at a token.
func (t *turn) signalAt(at int, kind string) (hit, bool) {
	found := hits(signals.at(t.tokens, at)).of(kind)
	return lastOf(found), len(found) > 0
}
