package branch

// Pace is how the kitchen's load lengthens the wait.
type Pace struct{}

func (Pace) validate() error { return nil }
