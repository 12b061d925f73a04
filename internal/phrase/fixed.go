package phrase

import (
	"voiced/internal/branch"
)

// Payment tells how to pay.
const Payment = "You can pay when you pick it up."

// Recorded is in the greeting of a branch that keeps its calls' audio.
const Recorded = "This call is recorded."

const (
	automated   = "I'm an automated assistant."
	didNotCatch = "Sorry, I didn't catch that."
	stillThere  = "Are you still there?"
	takeTime    = "Sure, take your time."
	goAhead     = "Sure, go ahead."

	askOrder     = "What can I get you?"
	askOrderNext = "What would you like to order?"
	askMore      = "Anything else?"
	askName      = "What name is it under?"
	askPhone     = "What's the best phone number for you?"
	askConfirm   = "Shall I place the order?"
	askRevise    = "Shall I update the order?"
	askChange    = "What should I change?"
	askCancel    = "Do you want to cancel the whole order?"
	askPerson    = "Would you like to talk to a person?"
	askAllergy   = "Would you like to check with a person?"
	askAfter     = "Anything else I can help with?"

	askLeaveMessage = "I can take a message, or we can go on. Would you like to leave a message?"
	askMessage      = "What's your message?"
	askEarlier      = "Would you like to change it, or order something new?"
	askResume       = "Would you like to go on with that?"
	askTicket       = "What's the order number?"
	askOwner        = "What name is that order under?"
	askSecond       = "Do you want a second one as well?"

	haveOne        = "You already have an order like this one."
	lostYou        = "Sorry, I lost you."
	nobodyAnswered = "Sorry, nobody could pick up."
	messageTaken   = "Thanks. I'll pass that on."
	pending        = "An order this size needs a manager's approval, so it isn't placed yet."
	notChanged     = "I haven't made that change."

	readBackOpener = "Here's your order."
	emptyCart      = "There's nothing in your order yet."
	placed         = "Your order is placed."
	updated        = "Your order is updated."
	cancelled      = "Your order is cancelled."
	uncertain      = "Sorry, our system didn't answer, so I can't tell whether that went through."
	checkWithUs    = "Please check with the restaurant before you order again."

	notYetOrdered   = "Before you go: nothing has been ordered yet."
	notYetChanged   = "Before you go: I haven't made that change yet."
	notYetCancelled = "Before you go: I haven't cancelled your order yet."
	notCancelled    = "I haven't cancelled your order."
	nothingOrdered  = "Nothing was ordered."
	standsUnchanged = "Your order stands as it was placed, without that change."
	emergency       = "If anyone has trouble breathing, hang up and call the emergency number now."
	transferring    = "I'll put you through to someone. One moment."
	goodbye         = "Thanks for calling. Goodbye."
)

// openers fill the wait for a slow voice.
var openers = []string{"Okay.", "Got it.", "Sure."}

// Fixed lists the phrases that a branch's calls use most, the first-needed
// first, to be cached as audio before anyone calls.
func Fixed(b branch.Branch) []string {
	fixed := append([]string{greeting(b.Name), automated, askOrder}, openers...)
	fixed = append(fixed, askMore, askName, readBackOpener, askConfirm, placed, ReadyIn(b.Wait()), Payment, askAfter, goodbye,
		didNotCatch, stillThere, takeTime, goAhead, askOrderNext, askPhone, askRevise, askChange, askCancel, askPerson, askAllergy,
		sorry, emptyCart, updated, cancelled, uncertain, checkWithUs, notYetOrdered, nothingOrdered, transferring, lostYou, nobodyAnswered,
		yourNumberIs)
	if b.Record {
		fixed = append(fixed, Recorded)
	}
	return fixed
}
