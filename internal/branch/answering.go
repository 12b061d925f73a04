package branch

// Answering says when the agent takes a call.
type Answering struct{}

func (Answering) validate(Branch) error { return nil }
