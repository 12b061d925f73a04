// Package branch is one restaurant's settings and hours, and the snapshot of
// them that a call reads on every turn.
package branch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"
	_ "time/tzdata" // a container may have no zone files
)

// Branch is one restaurant, with its own menu, numbers and tickets.
type Branch struct {
	// ID stands in routes and commands.
	ID   string `json:"id"`
	Name string `json:"name"`
	// TimeZone is an IANA name. Empty is UTC.
	TimeZone string `json:"time_zone,omitempty"`
	// Numbers are the E.164 numbers that reach the branch.
	Numbers []string `json:"numbers,omitempty"`
	// StaffNumber is where a caller is put through to a person: E.164, or an extension of a PBX.
	StaffNumber string `json:"staff_number,omitempty"`
	// SharedNumbers are callers' numbers that many people use, such as a hotel's.
	SharedNumbers []string `json:"shared_numbers,omitempty"`
	// Address is said to callers word for word.
	Address string `json:"address,omitempty"`
	Hours   Hours  `json:"hours,omitempty"`
	// WaitMinutes is how long an order takes. Zero is the default: see Wait.
	WaitMinutes int `json:"wait_minutes,omitempty"`
	// Patience scales the silence that ends a caller's turn. Zero is the default, 1.
	Patience float64 `json:"patience,omitempty"`
	// Specials and Promotions are said to callers word for word.
	Specials   []string `json:"specials,omitempty"`
	Promotions []string `json:"promotions,omitempty"`
	Approval   Approval `json:"approval,omitzero"`
	// Pause and Today are set during a shift, and lapse by themselves.
	Pause Pause   `json:"pause,omitzero"`
	Today Special `json:"today,omitzero"`
	// Record keeps each call's audio, and has the greeting say so.
	Record bool `json:"record,omitempty"`
	// TranscriptDays is how long a call's words and audio are kept. Zero is the default: see Retention.
	TranscriptDays int `json:"transcript_days,omitempty"`

	Calendar  Calendar  `json:"calendar,omitzero"`
	Pace      Pace      `json:"pace,omitzero"`
	Delivery  Delivery  `json:"delivery,omitzero"`
	Pricing   Pricing   `json:"pricing,omitzero"`
	Counter   Counter   `json:"counter,omitzero"`
	Answering Answering `json:"answering,omitzero"`
	Paper     Paper     `json:"paper,omitzero"`
	Alerts    Alerts    `json:"alerts,omitzero"`
	Payment   Payment   `json:"payment,omitzero"`
}

// Snapshot is what a call needs to know of its branch, apart from the menu.
type Snapshot struct {
	Branch
	MenuVersion string `json:"menu_version"`
	// PolicyVersion rises with each change to the branch's rules.
	PolicyVersion int `json:"policy_version"`
	// SoldOut holds SKUs, and options as "group id/option id", sorted.
	SoldOut []string `json:"sold_out,omitempty"`
	// Back says when entries of SoldOut come back by themselves.
	Back map[string]time.Time `json:"-"`
	// CanText is true if the branch has a receiver that sends text messages.
	CanText bool `json:"can_text,omitempty"`
	// Load is how many orders are being made. It is zero with no Pace.
	Load int `json:"load,omitempty"`
}

// Quote is how long an order would take now.
func (s Snapshot) Quote() time.Duration { return s.WaitUnder(s.Load) }

// SoldOutAt is what is still sold out at a later time. Zero is now.
func (s Snapshot) SoldOutAt(t time.Time) []string {
	if len(s.Back) == 0 {
		return s.SoldOut
	}
	var gone []string
	for _, entry := range s.SoldOut {
		if back, lapses := s.Back[entry]; !lapses || back.After(t) {
			gone = append(gone, entry)
		}
	}
	return gone
}

// ErrUnknown is for an id or a dialled number that no branch has.
var ErrUnknown = errors.New("no such branch")

const (
	defaultWait      = 15 * time.Minute
	defaultRetention = 90 * 24 * time.Hour
)

// Wait is how long an order takes.
func (b Branch) Wait() time.Duration {
	if b.WaitMinutes == 0 {
		return defaultWait
	}
	return time.Duration(b.WaitMinutes) * time.Minute
}

// Retention is how long a call's words and audio are kept.
func (b Branch) Retention() time.Duration {
	if b.TranscriptDays == 0 {
		return defaultRetention
	}
	return time.Duration(b.TranscriptDays) * 24 * time.Hour
}

var zones sync.Map // name → *time.Location; loading one parses a file

// Local returns t on the branch's clock.
func (b Branch) Local(t time.Time) time.Time {
	if zone, ok := zones.Load(b.TimeZone); ok {
		return t.In(zone.(*time.Location))
	}
	zone, err := time.LoadLocation(b.TimeZone)
	if err != nil { // Validate lets no such branch be stored
		zone = time.UTC
	}
	zones.Store(b.TimeZone, zone)
	return t.In(zone)
}

var (
	validID     = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)
	validNumber = regexp.MustCompile(`^\+[1-9]\d{6,14}$`)
)

// Validate names the first setting that is wrong.
func (b Branch) Validate() error {
	if !validID.MatchString(b.ID) {
		return fmt.Errorf("the branch id %q must be 1 to 63 lower-case letters, digits, - or _", b.ID)
	}
	if _, err := time.LoadLocation(b.TimeZone); err != nil || b.TimeZone == "Local" {
		return fmt.Errorf("the time zone %q is not an IANA name such as America/Chicago", b.TimeZone)
	}
	for _, number := range b.Numbers {
		if !validNumber.MatchString(number) {
			return fmt.Errorf("the number %q is not in E.164 form, like +13125550100", number)
		}
		if number == b.StaffNumber {
			return fmt.Errorf("the staff number %s is one that the agent answers, so a transfer would come back to it", number)
		}
	}
	for _, number := range b.SharedNumbers {
		if !validNumber.MatchString(number) {
			return fmt.Errorf("the shared number %q is not in E.164 form, like +13125550100", number)
		}
	}
	if b.StaffNumber != "" && !validNumber.MatchString(b.StaffNumber) && !IsExtension(b.StaffNumber) {
		return fmt.Errorf("the staff number %q is not in E.164 form, like +13125550100, or an extension of 2 to 6 digits", b.StaffNumber)
	}
	if b.WaitMinutes < 0 || b.WaitMinutes > 240 {
		return fmt.Errorf("a wait of %d minutes is outside 1 to 240", b.WaitMinutes)
	}
	if valid := b.Patience == 0 || b.Patience >= 0.5 && b.Patience <= 4; !valid {
		return fmt.Errorf("a patience of %g is outside 0.5 to 4", b.Patience)
	}
	if b.TranscriptDays < 0 || b.TranscriptDays > 3650 {
		return fmt.Errorf("keeping transcripts for %d days is outside 1 to 3650", b.TranscriptDays)
	}
	return cmp.Or(b.Approval.validate(), b.Hours.validate(), b.Calendar.validate(), b.Pace.validate(), b.Delivery.validate(),
		b.Pricing.validate(), b.Counter.validate(), b.Answering.validate(b), b.Paper.validate(), b.Alerts.validate(), b.Payment.validate())
}
