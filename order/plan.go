package order

import "time"

// Plan is what a caller has said of an order besides the food and whose it is.
// With the zero Plan it is for pickup, as soon as it is ready.
type Plan struct {
	// Way is empty until the caller has said.
	Way      Way     `json:"way,omitempty"`
	Street   Private `json:"street,omitzero"`
	Postcode Private `json:"postcode,omitzero"`
	// Lacks is the part that Street still needs, if any.
	Lacks AddressPart `json:"lacks,omitempty"`
	// Checked is true once the caller has heard the address and agreed to it.
	Checked bool `json:"checked,omitempty"`
	// SavedAddress marks one that came from an earlier call. It is never said
	// aloud, since someone else may have the phone now.
	SavedAddress bool `json:"saved_address,omitempty"`

	// At is the time that the order is for, or zero for as soon as possible.
	At time.Time `json:"at,omitzero"`
	// Offer is the nearest time to one that could not be had, until the caller answers.
	Offer Slot `json:"offer,omitzero"`
	// Untimed is true while the caller is to name a time, and Day is the day that they gave for it.
	Untimed bool   `json:"untimed,omitempty"`
	Day     string `json:"day,omitempty"`

	// Note was given on this call, and SavedNote, which is never said aloud, on an earlier one.
	Note      Private `json:"note,omitzero"`
	SavedNote Private `json:"saved_note,omitzero"`
	// Texts is empty until the caller has said.
	Texts Consent `json:"texts,omitempty"`
}

// Way is how the food gets to the caller.
type Way string

// The ways.
const (
	WayPickup   Way = "pickup"
	WayDelivery Way = "delivery"
)

// Consent is a caller's answer to a request.
type Consent string

// The answers.
const (
	ConsentGiven   Consent = "given"
	ConsentRefused Consent = "refused"
)

// Delivery reports whether the order is to be delivered.
func (p Plan) Delivery() bool { return p.Way == WayDelivery }
