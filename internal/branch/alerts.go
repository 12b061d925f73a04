package branch

// Alerts says when a manager is texted.
type Alerts struct{}

func (Alerts) validate() error { return nil }
