package voice

import _ "embed" // for the recordings

//go:generate go test -run TestRecordings -remake

// Recording is a phrase that is built into the program, so that it plays with
// no synthesiser. It is in the local server's voice.
type Recording struct {
	Text  string
	Audio []byte
}

var (
	//go:embed recordings/call-again.ulaw
	callAgain []byte
	//go:embed recordings/hold.ulaw
	hold []byte
)

// Apology is what a caller hears when the call cannot go on, before a transfer
// to staff or a hang-up. It cannot know whether an order was placed, and so says neither.
func Apology(transfer bool) Recording {
	const trouble = "Sorry, we're having trouble with our system. "
	if transfer {
		return Recording{trouble + "Please hold for a member of staff.", hold}
	}
	return Recording{trouble + "Please call us again in a few minutes.", callAgain}
}
