package understand

import (
	_ "embed"
	"slices"
	"strings"

	"voiced/internal/english"
)

//go:embed data/words.txt
var wordText string

// class is some words that play the same part, from data/words.txt.
type class []string

func wordClass(name string) class {
	_, rest, found := strings.Cut(wordText, "\n"+name+": ")
	if !found {
		panic("data/words.txt has no class " + name)
	}
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(line)
}

func (c class) has(word string) bool { return slices.Contains(c, word) }

// in reports whether one of the class's words is among some stems.
func (c class) in(stems []string) bool {
	return some(c, func(word string) bool { return slices.Contains(stems, english.Stem(word)) })
}

var (
	leadIns        = wordClass("lead_in")
	leadOuts       = wordClass("lead_out")
	conjunctions   = wordClass("conjunction")
	reasons        = wordClass("reason")
	subjects       = wordClass("subject")
	requests       = wordClass("request")
	questionWords  = wordClass("question")
	listingWords   = wordClass("listing")
	relatives      = wordClass("relative")
	comparisons    = wordClass("comparison")
	tagWords       = wordClass("tag")
	containing     = wordClass("contains")
	pronouns       = wordClass("pronoun")
	people         = wordClass("person")
	lonePronouns   = wordClass("lone_pronoun")
	articles       = wordClass("article")
	undescriptive  = wordClass("undescriptive")
	nones          = wordClass("none")
	courtesies     = wordClass("courtesy")
	denials        = wordClass("denial")
	having         = wordClass("having")
	freedom        = wordClass("freedom")
	backchannels   = wordClass("backchannel")
	hanging        = wordClass("hanging")
	openers        = wordClass("opener")
	transitives    = wordClass("transitive")
	gapWords       = wordClass("gap")
	danglers       = wordClass("dangler")
	misgivings     = wordClass("misgiving")
	beforeTopping  = wordClass("before_topping")
	beforeQuantity = wordClass("before_quantity")
	weightyWords   = wordClass("weighty")
	beforePrice    = wordClass("before_price")
	priceLinks     = wordClass("price_link")
	severities     = wordClass("severity")
	allergenLinks  = wordClass("allergen_link")
	answering      = wordClass("answering")
	nameLeads      = wordClass("name_lead")
	nameTalk       = wordClass("name_talk")
	repairs        = wordClass("repair")
	digitLinks     = wordClass("digit_link")
	beforeTicket   = wordClass("before_ticket")
	sizeWords      = wordClass("size")
	pieceWords     = wordClass("piece")
	tallyWords     = wordClass("tally")
	unitWords      = wordClass("unit")
	packUnits      = wordClass("pack_unit")
	packWords      = wordClass("pack")
	lighterWords   = wordClass("lighter")
	wholeWords     = wordClass("whole")
	ownDishes      = wordClass("own_dish")
	staples        = wordClass("staple")
	afterHoldOn    = wordClass("after_hold_on")
	moments        = wordClass("moment")
	comboWords     = wordClass("combo")
	drinkWords     = wordClass("drink")
	courseWords    = wordClass("course")
	apartWords     = wordClass("apart")
	portionWords   = wordClass("portion")
	coldWords      = wordClass("cold")
	alteringWords  = wordClass("altering")
	heatWords      = wordClass("heat")
	thirdParties   = wordClass("third_party")
	firstPersons   = wordClass("first_person")
	orderingWords  = wordClass("ordering")
	assenting      = wordClass("assenting")
	beforeTime     = wordClass("before_time")
	narrating      = wordClass("narrating")
)
