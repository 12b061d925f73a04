package order

import "time"

// Handover is how and when a caller gets their food. The zero value is pickup, as soon as it is ready.
type Handover struct {
	Delivery bool `json:"delivery,omitempty"`
	// Address is where a delivery goes, with its postcode, as it was read back.
	Address Private `json:"address,omitzero"`
	// At is the time that the caller asked for, or zero for as soon as possible.
	At time.Time `json:"at,omitzero"`
}

// When is a time as a caller said it. It takes a clock and the branch's hours to make an instant of it.
type When struct {
	// Now is "as soon as possible". In is "in half an hour", in minutes.
	Now bool `json:"now,omitempty"`
	In  int  `json:"in,omitempty"`
	// Opening is "when you open".
	Opening bool `json:"opening,omitempty"`
	// Timed says that Hour and Minute were given. Hour is on the 24-hour clock
	// if Exact; otherwise it is 0 to 11, and may mean twelve hours later.
	Timed  bool `json:"timed,omitempty"`
	Exact  bool `json:"exact,omitempty"`
	Hour   int  `json:"hour,omitempty"`
	Minute int  `json:"minute,omitempty"`
	// Day is empty if none was named, else "today", "tomorrow", a weekday in lower case, "next friday",
	// "friday next week", a date ("--12-31"), or a day of the month ("---28"). "+7" after it adds days.
	Day string `json:"day,omitempty"`
}
