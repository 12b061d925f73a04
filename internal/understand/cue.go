package understand

// cue is the part that a chunk of words plays. Most are headings in data/cues.txt.
type cue string

// Chunks that no pattern makes.
const (
	cueMenu     cue = "menu"     // a name on the menu
	cueOrdinary cue = "ordinary" // an everyday word, which may be passed over
	cueUnknown  cue = "unknown"  // any other word, which may not
	cueEcho     cue = "echo"     // words said twice
	cuePicked   cue = "picked"   // the words that chose one of the readings on offer
	cueEdge     cue = ""         // beyond either end of the turn
)

// Verbs.
const (
	cueWant      cue = "want"
	cueWillHave  cue = "will_have" // like cueWant, but of an item it is an order, not a wish about the cart
	cueAlso      cue = "also"      // what follows is an addition, even if the cart has the like
	cueAdd       cue = "add"
	cueBe        cue = "be"
	cueWithout   cue = "without"
	cueRemove    cue = "remove"
	cueOff       cue = "off"  // the end of "take the onions off"
	cueGone      cue = "gone" // what was just named is not wanted: "the soup can go"
	cueChange    cue = "change"
	cueKeep      cue = "keep"
	cueInstead   cue = "instead"
	cueInsteadOf cue = "instead_of"
	cueRepair    cue = "repair"  // what follows replaces what was just said
	cueRethink   cue = "rethink" // what follows may be a change or an addition
	cueRestate   cue = "restate" // what follows says what the cart should have had
)

// Links.
const (
	cueAnd  cue = "and"
	cueOr   cue = "or"
	cueBut  cue = "but"
	cueWith cue = "with"
	cueOn   cue = "on"
	cueFor  cue = "for"
	cueTo   cue = "to"
	cueOf   cue = "of"
)

// Amounts and parts.
const (
	cueExtra      cue = "extra"
	cueLight      cue = "light"
	cueDouble     cue = "double"
	cueTriple     cue = "triple"
	cueSide       cue = "side"
	cueSideOf     cue = "side_of"
	cuePortion    cue = "portion"
	cueHalf       cue = "half"
	cueOtherHalf  cue = "other_half"
	cueWhole      cue = "whole"
	cueOnly       cue = "only"
	cuePlain      cue = "plain"
	cueEverything cue = "everything"
	cueCombo      cue = "combo"
	cueSize       cue = "size"
	cueBigger     cue = "bigger"
	cueSmaller    cue = "smaller"
	cueKind       cue = "kind"
	cuePraise     cue = "praise"
)

// The words that open a mention.
const (
	cueA       cue = "a"
	cueSome    cue = "some"
	cueThe     cue = "the"
	cueIt      cue = "it"
	cueThem    cue = "them"
	cueBoth    cue = "both"
	cueAll     cue = "all"
	cueOther   cue = "other"
	cueAnother cue = "another"
	cueSame    cue = "same"
	cueOrdinal cue = "ordinal"
	cueNumber  cue = "number"
	cueVague   cue = "vague"
)

// Talk that steers the call.
const (
	cueYes       cue = "yes"
	cueOkay      cue = "okay"   // a yes only if nothing else is said
	cueAffirm    cue = "affirm" // a yes even after "no": "no, that's right"
	cueNo        cue = "no"
	cueDeny      cue = "deny"
	cueHedge     cue = "hedge"
	cueDone      cue = "done"
	cueRepeat    cue = "repeat"
	cueRecap     cue = "recap"
	cueWait      cue = "wait"
	cueUndo      cue = "undo"
	cueStartOver cue = "start_over"
	cueCancel    cue = "cancel"
	cueGoodbye   cue = "goodbye"
	cueChat      cue = "chat"
	cueAsk       cue = "ask"
	cueAskFirst  cue = "ask_first"
	cueAskAlone  cue = "ask_alone"
	cueTopic     cue = "topic"
)
