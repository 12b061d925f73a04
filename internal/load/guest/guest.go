package guest

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/load/signal"
	"voiced/order"
)

// maxTurns ends a conversation that goes round in a circle.
const maxTurns = 30

// Guest is one caller.
type Guest struct {
	// Want is the order that they mean to place.
	Want []order.Line
	// Agreed says that they said yes to the read-back, and Told that they then heard that it was placed.
	Agreed, Told bool
	// Finished says that they have said goodbye, and Left that they hung up part-way, as they meant to.
	Finished, Left bool

	name    string
	blind   bool
	wishes  []wish
	current wish
	closing int // lines of a blind guest's closing that have been said
	turns   int
	leaveAt int
}

const (
	thatsAll = "That's all"
	yes      = "Yes"
	no       = "No"
	goodbye  = "No thanks, goodbye"
)

// Hear takes in a reply, or as much of one as played.
func (g *Guest) Hear(reply string) {
	g.Told = g.Told || g.Agreed && (strings.Contains(reply, "is placed") || strings.Contains(reply, "order number"))
}

// Interrupts says that the guest will not wait for the end of this reply.
func (g *Guest) Interrupts() bool { return g.current.interrupt }

// Next returns what the guest says to a reply, or false if they hang up.
func (g *Guest) Next(reply string) (Line, bool) {
	g.Hear(reply)
	if g.Left = g.turns == g.leaveAt; g.Left || g.Finished || g.turns == maxTurns {
		return Line{}, false
	}
	g.turns++
	interrupted := g.current.interrupt
	g.current.interrupt = false
	if g.blind {
		return g.recite(), true
	}
	if interrupted {
		return g.wish(), true
	}
	return g.answer(strings.ToLower(reply)), true
}

func (g *Guest) answer(reply string) Line {
	question := reply[strings.LastIndex(reply, ". ")+1:]
	asks := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(question, w) })
	}
	say := func(text string) Line { return Line{Kind: Answer, Text: text} }
	choices := g.current.choices
	switch {
	case g.Told:
		g.Finished = true
		return say(goodbye)
	case asks("place the order", "place it", "a second one"):
		g.Agreed = true
		return say(yes)
	case asks("what name", "your name"):
		return say(g.name)
	case asks("pickup or delivery", "delivery or pickup"):
		return say("Pickup")
	case asks("what time", "when would"):
		return say("As soon as possible")
	case asks("something new"):
		return say("Something new")
	case asks("anything else", "can i get", "like to order") || !strings.HasSuffix(question, "?"):
		if plainly := g.current.plainly; plainly != "" && (strings.Contains(reply, "sorry") || strings.Contains(reply, "don't have")) {
			g.current.plainly = ""
			return Line{Kind: Item, Text: plainly}
		}
		return g.wish()
	case g.current.takesOff && asks("do you mean") && asks(" or "):
		// The lines are offered in the order that they were asked for.
		return say(strings.TrimSuffix(question[strings.LastIndex(question, " or ")+len(" or "):], "?"))
	case len(choices) > 0 && asks("what ", "which ", "how "):
		at := max(0, slices.IndexFunc(choices, func(c choice) bool { return asks(strings.ToLower(c.group) + " for") }))
		g.current.choices = slices.Delete(slices.Clone(choices), at, at+1)
		return say(choices[at].option)
	case g.current.plainly != "":
		g.wishes = slices.Insert(g.wishes, 0, wish{Line: Line{Kind: Item, Text: g.current.plainly}})
		g.current.plainly = ""
	}
	return say(no) // to an offer of a dish, of texts, of a person or of an earlier cart
}

func (g *Guest) wish() Line {
	if len(g.wishes) == 0 {
		g.current = wish{}
		return Line{Kind: Answer, Text: thatsAll}
	}
	g.current, g.wishes = g.wishes[0], g.wishes[1:]
	return g.current.Line
}

func (g *Guest) recite() Line {
	if choices := g.current.choices; len(choices) > 0 {
		g.current.choices = choices[1:]
		return Line{Kind: Answer, Text: choices[0].option}
	}
	if len(g.wishes) > 0 {
		return g.wish()
	}
	text := []string{thatsAll, g.name, yes, goodbye}[g.closing]
	g.closing++
	g.Agreed, g.Finished = g.Agreed || text == yes, text == goodbye
	return Line{Kind: Answer, Text: text}
}

// Script returns what a guest who has not begun would say if all went as planned.
func (g *Guest) Script() (lines []Line) {
	rehearsal := *g
	rehearsal.blind = true
	for line, ok := rehearsal.Next(""); ok; line, ok = rehearsal.Next("") {
		lines = append(lines, line)
	}
	return lines
}

// The usual times from the end of one of a caller's turns to the start of their next.
const (
	heardExchange = 6350 * time.Millisecond
	blindExchange = 5300 * time.Millisecond
)

// Length is about how long the call of a guest who has not begun takes, if the server keeps up.
func (g *Guest) Length() time.Duration {
	exchange := heardExchange
	if g.blind {
		exchange = blindExchange
	}
	length := exchange
	for _, line := range g.Script() {
		length += time.Duration(signal.Frames(len(line.Text)+len(line.Rest)))*audio.FrameTime + line.Pause + exchange
	}
	return length
}
