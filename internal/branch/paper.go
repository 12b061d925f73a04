package branch

// Paper is for a kitchen that works with no screen.
type Paper struct{}

func (Paper) validate() error { return nil }
