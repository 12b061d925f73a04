package call

import (
	"time"

	"voiced/internal/dialog"
	"voiced/order"
)

const (
	// While items are listed, a whole one may have another after it. The wait spans
	// the pause at such a comma: the longest so far in the turn and commaMargin, within these bounds.
	waitListing     = 200 * time.Millisecond
	waitListingMost = 360 * time.Millisecond
	commaMargin     = 100 * time.Millisecond
	// waitUnplaced is about as long as a search or a language model takes over the words.
	waitUnplaced   = 340 * time.Millisecond
	waitOpen       = 700 * time.Millisecond
	waitUnfinished = 2 * time.Second
	// A caller who speaks before goingOn of a reply has played is not answering it: they had not finished.
	goingOn = time.Second
	// cutOffWait is added for each time that happened, up to maxCutOffs.
	cutOffWait = 300 * time.Millisecond
	maxCutOffs = 3
)

// patience says how much silence ends this caller's turn.
type patience struct {
	scale   float64
	cutOffs int
}

func (p *patience) wait(c dialog.Completeness, asked order.QuestionKind, longestBreak time.Duration) time.Duration {
	wait := flushAfter
	switch {
	case c == dialog.Unplaced:
		wait = waitUnplaced
	case c == dialog.Open:
		wait = waitOpen
	case c == dialog.Unfinished:
		wait = waitUnfinished
	case asked == order.AskOrder || asked == order.AskMore || asked == order.AskChange:
		wait = min(max(longestBreak+commaMargin, waitListing), waitListingMost)
	}
	return time.Duration(float64(wait)*p.scale) + time.Duration(p.cutOffs)*cutOffWait
}

func (p *patience) cutOff() { p.cutOffs = min(p.cutOffs+1, maxCutOffs) }

// interruption returns how long a sound must last to stop a reply, after so
// many that had no words. Words always stop it, so in the end only they do.
func interruption(falseAlarms int) time.Duration {
	switch {
	case falseAlarms < 2:
		return 100 * time.Millisecond
	case falseAlarms < 4:
		return 600 * time.Millisecond
	}
	return time.Hour
}
