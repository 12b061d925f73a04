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

	askHandover     = "Is that for pickup or delivery?"
	askAddress      = "What's the address?"
	askOtherAddress = "Is there another address that I can deliver to?"
	askHouse        = "What's the house number?"
	askStreet       = "What street is that on?"
	askRight        = "Is that right?"
	askPickup       = "Would you like to pick it up instead?"
	askAddition     = "What would you like to add?"
	askTime         = "What time would you like it?"
	askSuits        = "Would that work?"
	askForThen      = "Would you like to order for then?"
	askTexts        = "May I text you about this order?"
	askLink         = "May I text it to you?"

	forPickup        = "That's for pickup."
	forDelivery      = "That's for delivery."
	toSavedAddress   = "I'll use the same address as before."
	asSoonAsPossible = "That's for as soon as possible."
	takenBack        = "I've taken that back."
	leftAsItWas      = "I've left the order as it was."
	textsChange      = "To change the texts, I need to update the order."
	willText         = "I'll text you about this order."
	wontText         = "I won't text you."
	payAtDoor        = "You can pay when it arrives."
	paidByLink       = "This order needs to be paid first, by a link."
	linkNeeded       = "I'll text you a link, and you'll need to pay with it first."
	linkSent         = "I'm texting you the link to pay."
	linkFollows      = "If it's approved, we'll text you the link to pay."
	startsWhenPaid   = "The kitchen starts once it's paid."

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
	fixed := append([]string{greeting(b), automated, askOrder}, openers...)
	fixed = append(fixed, askMore, askName, readBackOpener, askConfirm, placed, ReadyIn(b.Wait()), Payment, askAfter, goodbye,
		didNotCatch, stillThere, takeTime, goAhead, askOrderNext, askPhone, askRevise, askChange, askCancel, askPerson, askAllergy,
		sorry, emptyCart, updated, cancelled, uncertain, checkWithUs, notYetOrdered, nothingOrdered, transferring, lostYou, nobodyAnswered,
		yourNumberIs, "For pickup in "+Minutes(b.Wait())+",", nameIs, timeIs, noteIs, askTime, askTexts)
	if b.Delivery.Offered() {
		fixed = append(fixed, askHandover, forPickup, forDelivery, askAddress, askPostcode("zip code"), askPostcode("postcode"), addressIs, feeIs, askRight, payAtDoor,
			askPickup, askAddition, askHouse, askStreet, toSavedAddress)
	}
	if b.Payment.Always || b.Payment.Over > 0 {
		fixed = append(fixed, paidByLink, askLink, linkNeeded, linkSent, startsWhenPaid)
	}
	if b.Record {
		fixed = append(fixed, Recorded)
	}
	return fixed
}
