package order

import "time"

// Question is what the agent asked last, and so how to read the next words.
type Question struct {
	Kind QuestionKind `json:"kind"`
	// Line, Path and Group place an AskChoice: see Gap.
	Line  LineID   `json:"line,omitempty"`
	Path  []string `json:"path,omitempty"`
	Group string   `json:"group,omitempty"`
	// Readings are what an AskWhich names.
	Readings []Edit `json:"readings,omitempty"`
	// Reason is why an AskPerson offers one.
	Reason HandoffReason `json:"reason,omitempty"`
	// At is the time that an AskLater offers, or zero for as soon as possible.
	At time.Time `json:"at,omitzero"`
}

// QuestionKind says what a Question asks.
type QuestionKind string

// The questions.
const (
	// AskOrder is "what can I get you?", with an empty cart.
	AskOrder QuestionKind = "order"
	// AskMore is "anything else?".
	AskMore QuestionKind = "more"
	// AskChoice asks for a required choice: "what size?".
	AskChoice QuestionKind = "choice"
	// AskWhich names two or more readings, or offers one for a yes or no.
	AskWhich QuestionKind = "which"
	AskName  QuestionKind = "name"
	AskPhone QuestionKind = "phone"
	// AskConfirm is the read-back. A yes to it places the order.
	AskConfirm QuestionKind = "confirm"
	// AskChange is "what should I change?", after a no to the read-back.
	AskChange QuestionKind = "change"
	// AskCancel checks that a placed order is to be cancelled.
	AskCancel QuestionKind = "cancel"
	// AskPerson offers a member of staff, for a yes or no.
	AskPerson QuestionKind = "person"
	// AskAfter is "anything else I can help with?", once the order is placed.
	AskAfter QuestionKind = "after"
	// AskLeaveMessage offers to take a message, for a yes or no, and AskMessage takes it.
	AskLeaveMessage QuestionKind = "leave_message"
	AskMessage      QuestionKind = "message"
)

// The questions about how the order is handed over.
const (
	// AskHandover is "pickup or delivery?".
	AskHandover QuestionKind = "handover"
	AskAddress  QuestionKind = "address"
	AskPostcode QuestionKind = "postcode"
	// AskTime is "what time would you like it?".
	AskTime QuestionKind = "time"
	// The rest are for a yes or no. AskAddressRight reads the address back,
	// AskPickup offers pickup in place of a delivery that cannot be made, and
	// AskLater offers the nearest time to one that cannot be had.
	AskAddressRight QuestionKind = "address_right"
	AskPickup       QuestionKind = "pickup"
	AskLater        QuestionKind = "later"
	// AskUpsell offers the item of its one reading.
	AskUpsell QuestionKind = "upsell"
	// AskTexts asks for consent to text messages.
	AskTexts QuestionKind = "texts"
)

// The questions about what an earlier call left behind.
const (
	// AskEarlier is "would you like to change it, or order something new?".
	AskEarlier QuestionKind = "earlier"
	// AskResume offers an earlier cart, for a yes or no.
	AskResume QuestionKind = "resume"
	// AskTicket asks for an order's number, and AskOwner for the name on it.
	AskTicket QuestionKind = "ticket"
	AskOwner  QuestionKind = "owner"
	// AskSecond follows a yes to a read-back, and checks that an order so like
	// the earlier one is wanted as well.
	AskSecond QuestionKind = "second"
)
