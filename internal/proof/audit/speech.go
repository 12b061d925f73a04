package audit

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// account is what one caller has good reason to believe.
type account struct {
	consents []consent
	// told has the number of each order that they heard is placed or waits, and
	// the earliest of the consents that it may still stand at.
	told map[int]int
	// cancels are the orders that they asked to cancel, and cancelled those that they heard were.
	cancels, cancelled []int
	// seconds counts the further orders that they knowingly asked for.
	seconds int
}

// consent is a yes to a read-back that had played in full.
type consent struct {
	at     time.Time
	basket string
	total  int
}

// listener follows one caller's calls.
type listener struct {
	account
	names []string
	// reading holds the lines of a read-back in progress, and offer one that is complete.
	reading map[string]int
	offer   *consent
	// answered is true from a consent until the caller speaks again or the line breaks.
	answered               bool
	askedSecond, askedVoid bool
	number                 int
}

func accountOf(moments []Moment, names []string) account {
	l := listener{account: account{told: map[int]int{}}, names: names}
	for _, m := range moments {
		if m.Dialled {
			l.newLine()
		}
		for sentence := range strings.FieldsFuncSeq(strings.ToLower(m.Heard), func(r rune) bool { return r == '.' || r == '?' }) {
			l.hear(strings.TrimSpace(sentence))
		}
		if m.Said != "" {
			l.say(m)
		}
	}
	return l.account
}

func (l *listener) newLine() {
	l.reading, l.offer, l.answered, l.askedSecond, l.askedVoid = nil, nil, false, false, false
}

// asides start the sentences of a read-back that name no food.
var asides = []string{"for pickup", "for delivery", "with ", "less ", "plus "}

func (l *listener) hear(s string) {
	switch {
	case s == "sorry, i lost you":
		l.newLine()
	case s == "here's your order":
		l.reading, l.offer = map[string]int{}, nil
	case l.reading != nil && strings.HasPrefix(s, "your total is"):
		l.reading, l.offer = nil, &consent{basket: basket(l.reading), total: cents(s)}
	case l.reading != nil && slices.ContainsFunc(asides, func(start string) bool { return strings.HasPrefix(s, start) }):
	case l.reading != nil && number(s) > 0:
		l.reading[l.dish(s)] += number(s)
	case s == "you already have an order like this one":
		l.askedSecond = true
	case s == "do you want to cancel the whole order":
		l.askedVoid = true
	case s == "your order is cancelled":
		l.cancelled = append(l.cancelled, l.number)
	case strings.HasPrefix(s, "your order number is"), strings.HasPrefix(s, "your order, number"):
		subject, _, _ := strings.Cut(strings.TrimPrefix(s, "your order,"), ",")
		l.number = number(subject)
		since := l.told[l.number]
		if l.answered {
			since = len(l.consents) - 1
		}
		l.told[l.number] = since
	}
}

// say takes only a bare yes as one: "yes, but…" is a change.
func (l *listener) say(m Moment) {
	yes := slices.Contains([]string{"yes", "yes please", "that's right"}, m.Said)
	if l.answered = yes && l.offer != nil; l.answered {
		l.consents = append(l.consents, consent{m.At, l.offer.basket, l.offer.total})
	}
	if yes && l.askedSecond {
		l.seconds++
	}
	if yes && l.askedVoid {
		l.cancels = append(l.cancels, l.number)
	}
	l.reading, l.askedSecond, l.askedVoid = nil, false, false
}

// dish names a line by the words of the price list that are in it.
func (l *listener) dish(text string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(l.names), func(name string) bool { return !strings.Contains(text, name) }), "+")
}

func basket(lines map[string]int) string { return fmt.Sprint(lines) } // which sorts them

var (
	units = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens  = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
)

// number adds up the number words in a text.
func number(text string) (n int) {
	thousands := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if i := slices.Index(units, word); i >= 0 {
			n += i
		} else if i := slices.Index(tens, word); i >= 0 {
			n += 20 + 10*i
		} else if word == "hundred" {
			n *= 100
		} else if word == "thousand" {
			thousands, n = 1000*n, 0
		}
	}
	return thousands + n
}

func cents(text string) int {
	dollars, rest, found := strings.Cut(text, "dollar")
	if !found {
		return number(text)
	}
	return 100*number(dollars) + number(rest)
}
