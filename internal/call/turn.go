package call

import (
	"slices"
	"time"

	"voiced/internal/dialog"
	"voiced/stt"
)

const (
	// flushAfter is the silence that ends a sound, and has the recogniser finalise it.
	flushAfter = 180 * time.Millisecond
	// maskedWait is added to each wait where noise may be hiding a syllable.
	maskedWait = 250 * time.Millisecond
	// slack allows for the recogniser's times differing from the detector's.
	slack = 60 * time.Millisecond
	// wordless is how long a sound must go on with no words in it to count as background noise.
	wordless = 1200 * time.Millisecond
	// probeAfter is how much sound may go unreported before the recogniser is asked about it.
	probeAfter = 5 * time.Second
	// vendorPause is the silence that a recogniser's Pause stands for.
	vendorPause = 300 * time.Millisecond
	// wordLength is the least sound that is worth asking about if it is lost.
	wordLength = 200 * time.Millisecond
	// A silence as long as searching is a hunt for a word, and says nothing of the speaker's rhythm.
	searching = 500 * time.Millisecond
	maxTurn   = 45 * time.Second

	// Waits for an answer to Finalize: before a guess that covers the sound
	// will do, and before the recogniser counts as mute.
	guessAfter = time.Second
	muteAfter  = 3 * time.Second
)

// span is a stretch of the caller's audio, between two positions.
type span struct{ start, end time.Duration }

// turn gathers the caller's sounds and words, and says when all that they have
// said is in words. It does no I/O and reads no clock.
type turn struct {
	sounds     []span        // that no final covers yet
	soundSince time.Duration // where the unbroken run of those began
	lastSound  time.Duration
	// longestBreak is the longest silence between this turn's sounds, short of searching.
	longestBreak time.Duration
	// doubt is how much of the silence after that may be speech.
	doubt time.Duration

	finals    []string
	partial   string
	partialAt time.Duration // where the partial last changed
	newsAt    time.Duration // where any words last did
	speech    span          // where the words are
	voiced    bool          // the detector heard them too
	clipped   bool          // some of the speech was given up on
	unhurried bool          // the recogniser ends the turn in its own time
	paused    bool          // the recogniser says that they have stopped

	covered, reported time.Duration // how far finals, and any results, reach

	flushed time.Duration // where the last Finalize was asked for
	askedAt time.Time     // zero unless its answer is awaited
	retried bool
}

// sound notes audio that the detector picked out.
func (t *turn) sound(s span) {
	gap := s.start - t.lastSound
	if !t.open() {
		t.longestBreak = 0
	} else if gap < searching {
		t.longestBreak = max(t.longestBreak, gap)
	}
	joins := gap < flushAfter
	t.lastSound = s.end
	if n := len(t.sounds); n > 0 && joins {
		t.sounds[n-1].end = s.end
		return
	}
	if len(t.sounds) == 0 && !joins {
		t.soundSince = s.start
	}
	t.sounds = append(t.sounds, s)
}

// result notes what the recogniser said, with its times as positions.
func (t *turn) result(e stt.Event, pos time.Duration, now time.Time) {
	switch e.Kind {
	case stt.Pause:
		t.paused = t.partial == ""
		if t.paused && !t.voiced && len(t.finals) > 0 {
			t.speech.end = min(t.speech.end, max(t.speech.start, pos-vendorPause))
		}
		return
	case stt.Partial, stt.Final:
	default:
		return
	}
	if e.End <= t.covered {
		return // a repeat: this audio has had its words
	}
	if e.End > t.reported && !t.askedAt.IsZero() && t.reported < t.lastSound {
		t.askedAt = now // it is catching up, not mute
	}
	t.reported, t.unhurried = max(t.reported, e.End), e.Unhurried
	if e.Text != "" {
		t.place(e)
		t.paused = false
		if e.Text != t.partial {
			t.newsAt = pos
		}
	}
	if e.Kind == stt.Partial {
		if e.Text != t.partial {
			t.partial, t.partialAt = e.Text, pos
		}
		return
	}
	t.partial, t.covered = e.Text, e.End
	t.settle(e.End)
}

// place finds where a result's words lie. Consent hangs on their start, so it takes the earliest evidence.
func (t *turn) place(e stt.Event) {
	words, timed := span{e.Start, e.End}, len(e.Words) > 0
	if timed {
		words = span{e.Words[0].Start, e.Words[len(e.Words)-1].End}
	}
	at, voiced := words, false
	for _, s := range t.sounds {
		if s.end+slack < words.start || s.start-slack > words.end {
			continue
		}
		if !voiced && (!timed || s.start < at.start) {
			at.start = s.start
		}
		voiced = true
		if at.end = min(s.end, e.End); at.end > words.end+wordless/2 {
			at.end = words.end // the rest of the sound is noise
		}
	}
	if len(t.finals) == 0 {
		t.speech.start, t.voiced = at.start, false
	}
	t.speech.end, t.voiced = at.end, t.voiced || voiced
}

// settle makes the partial final, and with it the sounds up to a position.
func (t *turn) settle(through time.Duration) {
	if t.partial != "" {
		t.finals = append(t.finals, t.partial)
	}
	t.partial = ""
	t.sounds = slices.DeleteFunc(t.sounds, func(s span) bool { return s.end <= through+slack })
	if len(t.sounds) > 0 {
		t.sounds[0].start = max(t.sounds[0].start, through)
	}
	if len(t.sounds) == 0 || through+slack >= t.flushed {
		t.askedAt, t.retried = time.Time{}, false
	}
}

// words returns all that has been said so far, guesses included.
func (t *turn) words() string {
	words := ""
	for _, final := range t.finals {
		words = dialog.JoinWords(words, final)
	}
	return dialog.JoinWords(words, t.partial)
}

// next drops the final words, and starts a new turn.
func (t *turn) next() { t.finals, t.paused, t.clipped = nil, false, false }

// open says that there is a sound or words to deal with.
func (t *turn) open() bool { return len(t.sounds) > 0 || t.partial != "" || len(t.finals) > 0 }

// talking says that new words keep coming.
func (t *turn) talking(pos time.Duration) bool { return t.newsAt > 0 && pos-t.newsAt < wordless }

// noisy says that the sound goes on, but the recogniser finds no words in it.
func (t *turn) noisy() bool {
	return t.partial == "" && t.reported-max(t.speech.end, t.soundSince) >= wordless
}

// pending says that more words may be on their way.
func (t *turn) pending() bool { return t.partial != "" || len(t.sounds) > 0 && !t.noisy() }

// sounding says that a sound of at least that length may yet turn out to be speech.
func (t *turn) sounding(least, pos time.Duration, now time.Time) bool {
	overdue := !t.askedAt.IsZero() && pos-t.lastSound >= flushAfter && (t.retried || now.Sub(t.askedAt) >= guessAfter)
	return !overdue && !t.noisy() && slices.ContainsFunc(t.sounds, func(s span) bool { return s.end-s.start >= least })
}

// ended says that the caller has been silent for wait after their last word.
func (t *turn) ended(pos, wait time.Duration) bool {
	switch {
	case len(t.finals) == 0 || t.partial != "":
		return false
	case pos-t.speech.start >= maxTurn:
		return true
	case !t.voiced && !t.paused:
		// The detector cannot hear this caller, and the recogniser has not said that they stopped.
		wait = max(wait, wordless)
	}
	return !t.pending() && pos-t.speech.end >= wait+t.doubt
}

// nudge is what the recogniser needs, for the turn to get its words.
type nudge uint8

const (
	nudgeNone nudge = iota
	nudgeFinalize
	// nudgeReplay is a new connection, given the audio that has no final.
	nudgeReplay
	// nudgeSkip is a new connection without that audio: a guess took the final's place, and must not be repeated.
	nudgeSkip
	// nudgeDeaf is nudgeSkip after two connections said nothing of a sound.
	nudgeDeaf
)

// chase applies the deadlines on the recogniser.
func (t *turn) chase(pos time.Duration, now time.Time) nudge {
	if len(t.sounds) == 0 && t.partial == "" {
		t.askedAt, t.retried = time.Time{}, false
		return nudgeNone
	}
	quiet := pos-t.lastSound >= flushAfter+t.doubt
	if t.needsFlush(pos, quiet) {
		t.flushed = pos
		if t.askedAt.IsZero() || t.unhurried {
			t.askedAt = now
		}
		return nudgeFinalize
	}
	if t.askedAt.IsZero() {
		return nudgeNone
	}
	waited, guessed := now.Sub(t.askedAt), t.partial != ""
	switch {
	case guessed && t.unhurried && (waited < muteAfter || pos-t.partialAt < wordless):
		return nudgeNone
	case quiet && t.reported+slack >= t.lastSound && waited >= guessAfter:
		if !guessed {
			t.settle(pos)
			return nudgeNone
		}
	case waited < muteAfter:
		return nudgeNone
	case !t.retried:
		t.retried, t.askedAt = true, now
		return nudgeReplay
	case !guessed && waited < 2*muteAfter:
		return nudgeNone
	}
	t.clipped = t.clipped || slices.ContainsFunc(t.sounds, func(s span) bool { return s.end-max(s.start, t.reported) >= wordLength })
	t.covered = pos
	t.settle(pos)
	if guessed {
		return nudgeSkip
	}
	return nudgeDeaf
}

func (t *turn) needsFlush(pos time.Duration, quiet bool) bool {
	if len(t.sounds) > 0 {
		if quiet {
			return t.flushed < t.lastSound+flushAfter
		}
		if pos-max(t.reported, t.flushed, t.sounds[0].start) >= probeAfter {
			return true
		}
	}
	// The detector is no help: it missed the words, or hears only noise. Go by a guess that has stopped changing.
	confirmed := len(t.sounds) == 0 || t.reported-t.partialAt >= wordless/2
	return t.partial != "" && t.flushed <= t.partialAt && pos-t.partialAt >= wordless && confirmed
}
