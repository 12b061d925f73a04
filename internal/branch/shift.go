package branch

import "time"

// Pause stops new orders for a while. A caller who has begun one may finish it.
type Pause struct {
	Until time.Time `json:"until"`
	// ToStaff puts callers through to the staff number meanwhile.
	ToStaff bool `json:"to_staff,omitempty"`
}

// Special is said to callers word for word, until it lapses.
type Special struct {
	Text  string    `json:"text"`
	Until time.Time `json:"until"`
}

// PausedAt reports whether it is a pause, and not the hours, that stops orders at t.
func (b Branch) PausedAt(t time.Time) bool {
	if !t.Before(b.Pause.Until) {
		return false
	}
	open, _ := b.OrdersAt(t)
	return open
}

// Resumes is when orders are taken again after the pause, on the branch's clock.
func (b Branch) Resumes() time.Time {
	at := b.Local(b.Pause.Until)
	if open, change := b.OrdersAt(at); !open {
		return change
	}
	return at
}

// SpecialsAt returns the day's special, if there is one at t, and then the standing ones.
func (b Branch) SpecialsAt(t time.Time) []string {
	if b.Today.Text == "" || !t.Before(b.Today.Until) {
		return b.Specials
	}
	return append([]string{b.Today.Text}, b.Specials...)
}

// NextClock returns the first time after t at which the branch's clock shows an hour and a minute.
func (b Branch) NextClock(t time.Time, hour, minute int) time.Time {
	t = b.Local(t)
	for date := dateOf(t); ; date = date.AddDate(0, 0, 1) {
		if next := instant(date, hour*60+minute, t.Location()); next.After(t) {
			return next
		}
	}
}
