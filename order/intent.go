package order

// Private is personal text: a caller's words, name or number. Only its Ref is
// ever encoded, so the event log cannot hold the text, which is stored apart
// and can be erased. Whoever proposes an Intent fills in Text alone.
type Private struct {
	Ref  string `json:"ref"`
	Text string `json:"-"`
}

// IsZero reports that there is neither text nor a reference to any.
func (p Private) IsZero() bool { return p == Private{} }

// Intent is one thing that a caller is thought to mean. It is only a proposal:
// the state machine checks it, and may refuse it.
type Intent struct {
	Kind IntentKind `json:"kind"`
	Edit
	// Readings are the edits that an IntentClarify could mean.
	Readings []Edit  `json:"readings,omitempty"`
	Words    Private `json:"words,omitzero"`
	Inquiry  Inquiry `json:"inquiry,omitzero"`
	// Allergen is an IntentAllergy's allergen as a menu would list it, or
	// empty if it is not one that menus list.
	Allergen string `json:"allergen,omitempty"`
	// Number is the ticket's number that an IntentStatus gives, if any.
	Number int `json:"number,omitempty"`
	// Reason is why an IntentPerson needs one.
	Reason HandoffReason `json:"reason,omitempty"`
	// When is an IntentTime's.
	When When `json:"when,omitzero"`
	// Lacks is what an IntentAddress still needs, if it is not whole.
	Lacks AddressPart `json:"lacks,omitempty"`
}

// AddressPart is a part that an address must have.
type AddressPart string

// The parts of an address. A house's name stands for its number.
const (
	AddressNumber AddressPart = "number"
	AddressStreet AddressPart = "street"
)

// Edit puts Lines in the place of the line Target, whole or not at all. With
// no Target it adds them, with no Lines it removes Target, and with several it
// splits it. Target is a line as the cart stood when the turn began.
type Edit struct {
	Target LineID `json:"target,omitempty"`
	Lines  []Line `json:"lines,omitempty"`
}

// IntentKind says what an Intent is, and so which of its fields are set.
type IntentKind string

// Intents about the cart.
const (
	// IntentEdit adds, changes or removes a line, by its Edit.
	IntentEdit IntentKind = "edit"
	// IntentClarify has the agent ask which of Readings was meant, or offer
	// the only one. Words are what the caller said for it. If only a detail
	// is in doubt, its Edit is a best guess, which goes in the cart meanwhile.
	IntentClarify IntentKind = "clarify"
	// IntentPick answers AskWhich with an Edit: a reading, and whatever the
	// caller added to it.
	IntentPick IntentKind = "pick"
	// IntentUndo takes back the last turn that changed the cart.
	IntentUndo IntentKind = "undo"
	// IntentStartOver empties the cart.
	IntentStartOver IntentKind = "start_over"
)

// Intents that steer the call.
const (
	IntentYes IntentKind = "yes"
	IntentNo  IntentKind = "no"
	// IntentDone is "that's all".
	IntentDone IntentKind = "done"
	// IntentRepeat is "say that again".
	IntentRepeat IntentKind = "repeat"
	// IntentRecap is "what have I got so far?", or "what is my total?".
	IntentRecap IntentKind = "recap"
	// IntentWait is "hold on", or a sentence that was left unfinished.
	IntentWait IntentKind = "wait"
	// IntentCancel gives up the whole order.
	IntentCancel  IntentKind = "cancel"
	IntentGoodbye IntentKind = "goodbye"
	// IntentPerson asks for staff, or raises a matter that is theirs.
	IntentPerson IntentKind = "person"
	// IntentAsk is a question, in Inquiry and Words.
	IntentAsk IntentKind = "ask"
	// IntentChat was understood, and asks for nothing: "hello", "I'd like to order".
	IntentChat IntentKind = "chat"
)

// Intents about the caller. Each has its value in Words.
const (
	IntentName IntentKind = "name"
	// IntentPhone has the digits of a whole number.
	IntentPhone IntentKind = "phone"
	// IntentBadPhone has digits that are too few or too many.
	IntentBadPhone IntentKind = "bad_phone"
	// IntentAllergy has what the caller is allergic to, such as "shellfish".
	IntentAllergy IntentKind = "allergy"
	// IntentMessage is a message for the staff.
	IntentMessage IntentKind = "message"
)

// Intents about how the order is handed over.
const (
	IntentPickup   IntentKind = "pickup"
	IntentDelivery IntentKind = "delivery"
	// IntentAddress has in Words a street address without its postcode, written
	// as on an envelope: "12 Elm Street, apartment 4B".
	IntentAddress IntentKind = "address"
	// IntentPostcode has one in Words, in capitals: "60614", "SW1A 1AA".
	IntentPostcode IntentKind = "postcode"
	// IntentSameAddress is "same address as last time".
	IntentSameAddress IntentKind = "same_address"
	// IntentTime has in When the time that the order is wanted for.
	IntentTime IntentKind = "time"
	// IntentOtherAddress and IntentOtherTime want to change one, and do not yet say to what.
	IntentOtherAddress IntentKind = "other_address"
	IntentOtherTime    IntentKind = "other_time"
	// IntentNote has in Words a note for the kitchen or the driver, about the whole order.
	IntentNote IntentKind = "note"
	// IntentNoNote takes the order's notes off.
	IntentNoNote IntentKind = "no_note"
	// IntentTexts asks for text messages about the order, and IntentNoTexts for none.
	IntentTexts   IntentKind = "texts"
	IntentNoTexts IntentKind = "no_texts"
	// IntentUsual is "the usual", or "same as last time". The state machine is given that order in Lines.
	IntentUsual IntentKind = "usual"
)

// Intents about an order from an earlier call.
const (
	// IntentStatus asks how it stands, or gives its Number.
	IntentStatus IntentKind = "status"
	// IntentEarlier wants to change it, or to add this turn's items to it.
	IntentEarlier IntentKind = "earlier"
	// IntentNewOrder wants another order beside it.
	IntentNewOrder IntentKind = "new_order"
)

// Intents for words that cannot be used. The caller is told so.
const (
	// IntentOffMenu names in Words something that the menu lacks. An
	// IntentClarify after it offers the nearest.
	IntentOffMenu IntentKind = "off_menu"
	// IntentNotInCart names in Words something to change that was not ordered.
	IntentNotInCart IntentKind = "not_in_cart"
	// IntentForbidden tries to set a price or a rule.
	IntentForbidden IntentKind = "forbidden"
	// IntentUnclear is speech that was not understood. Words has the part in
	// question, or is empty if that is the whole turn.
	IntentUnclear IntentKind = "unclear"
	// IntentCard gave a card number, which has been dropped from the turn.
	IntentCard IntentKind = "card"
	// IntentTooLong is a turn past the limit on words.
	IntentTooLong IntentKind = "too_long"
	// IntentLongNote is a note that would take the order's notes past their limit.
	IntentLongNote IntentKind = "long_note"
)

// HandoffReason is why a call went to staff.
type HandoffReason string

// The reasons for a hand-off.
const (
	HandoffAsked     HandoffReason = "asked"
	HandoffComplaint HandoffReason = "complaint"
	HandoffRefund    HandoffReason = "refund"
	HandoffReaction  HandoffReason = "allergic_reaction"
	HandoffDriver    HandoffReason = "driver"
	HandoffSupplier  HandoffReason = "supplier"
	HandoffTable     HandoffReason = "table"
	HandoffCatering  HandoffReason = "catering"
	HandoffAllergy   HandoffReason = "allergy"
	// HandoffStuck is for a caller whom the agent keeps failing to understand.
	HandoffStuck HandoffReason = "stuck"
	// HandoffOrder is for a change that the kitchen can no longer take.
	HandoffOrder HandoffReason = "order"
	// HandoffLate is for a caller whose order is past its time.
	HandoffLate HandoffReason = "late"
	// HandoffUncertain is for an order that may or may not have been placed.
	HandoffUncertain HandoffReason = "uncertain"
	// HandoffTaken is for a call that staff asked for.
	HandoffTaken HandoffReason = "taken"
	// HandoffPaused is for a call while ordering is paused.
	HandoffPaused HandoffReason = "paused"
	// HandoffDelivery is for a caller who wants a delivery from a branch that makes none.
	HandoffDelivery HandoffReason = "delivery"
	// HandoffPayment is for an order that needs a payment link which cannot be texted.
	HandoffPayment HandoffReason = "payment"
)

// Inquiry is a caller's question, with the menu entries that it names.
type Inquiry struct {
	Topic Topic `json:"topic"`
	// SKUs are the items asked about, by name or as "it".
	SKUs []string `json:"skus,omitempty"`
	// Options are the ids of options asked about, and Groups those of groups.
	Options  []string `json:"options,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Category string   `json:"category,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// Allergens are named as a menu would list them.
	Allergens []string `json:"allergens,omitempty"`
}

// Topic is what a question is about.
type Topic string

// The topics.
const (
	TopicPrice Topic = "price"
	// TopicHave is "do you have onion rings?".
	TopicHave Topic = "have"
	// TopicList is "what sauces are there?" or "what vegan sides do you have?".
	TopicList Topic = "list"
	// TopicDescribe is "what comes on it?".
	TopicDescribe Topic = "describe"
	// TopicDiet is "does it have nuts?" or "is it vegan?".
	TopicDiet     Topic = "diet"
	TopicHours    Topic = "hours"
	TopicAddress  Topic = "address"
	TopicWait     Topic = "wait"
	TopicDelivery Topic = "delivery"
	TopicSpecials Topic = "specials"
	TopicPayment  Topic = "payment"
	// TopicNumber is "what was my order number?".
	TopicNumber Topic = "number"
	// These ask what the caller has given: "what address do you have?".
	TopicOwnAddress Topic = "own_address"
	TopicOwnName    Topic = "own_name"
	TopicOwnTime    Topic = "own_time"
	TopicOwnNote    Topic = "own_note"
	// TopicAgent is "am I talking to a robot?".
	TopicAgent Topic = "agent"
	// TopicOther is answered from the owner's facts, if at all.
	TopicOther Topic = "other"
)
