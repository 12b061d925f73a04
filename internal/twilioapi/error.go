package twilioapi

import "fmt"

// Error is a request that failed. Its words are our own, so they hold no number and no secret.
type Error struct {
	// Code is Twilio's, or zero.
	Code int
	// Unknown is for a request that may have had its effect. Passing is for
	// one that had none, and may work later.
	Unknown, Passing bool
	words            string
}

func (e *Error) Error() string { return e.words }

// CodeOptedOut is Twilio's error for a number that has replied STOP.
const CodeOptedOut = 21610

var meanings = map[int]string{
	20003:        "Twilio refused the account's SID or auth token: give the right ones to voiced receiver set, or add the receiver again",
	20429:        "Twilio has too many requests from this account",
	21210:        "the number that it calls from is not the Twilio account's",
	21211:        "the number is not a valid one",
	21215:        "the Twilio account may not call that country: see its geo permissions",
	21408:        "the Twilio account may not text that country: see its geo permissions",
	21606:        "the sender is not one of the Twilio account's numbers that can text",
	21608:        "a Twilio trial account texts only numbers that it has verified",
	CodeOptedOut: "they have opted out of texts",
	21614:        "the number is not a mobile",
	30003:        "their phone is off or out of reach",
	30005:        "the number is not in use",
	30006:        "the number is a landline, or its carrier cannot be reached",
	30007:        "their carrier filtered it",
	30034:        "the sender is not registered for A2P 10DLC, which US carriers require",
}

// Explain puts one of Twilio's error codes into words.
func Explain(code int) string {
	if meaning, known := meanings[code]; known {
		return fmt.Sprintf("%s (error %d)", meaning, code)
	}
	return fmt.Sprintf("Twilio reported error %d", code)
}
