package load

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/load/signal"
)

// Times in a run are durations since it began.

type span struct{ start, end time.Duration }

type heardWord struct {
	text  string
	start time.Duration
}

type mark struct {
	name string
	due  time.Duration
}

// ear is a caller's end of the line. It plays what it is sent, in real time and
// with no buffer of its own, and keeps when there was sound and what it said.
type ear struct {
	// deaf is for a real voice, whose words cannot be read.
	deaf bool

	playedBy  time.Duration
	sounds    []span
	words     []heardWord
	marks     []mark
	clearedAt time.Duration

	tags    signal.Reader
	letters []byte // of the word in progress
	wordAt  time.Duration
}

// loud says whether any sample is above about -36 dBFS. Mu-law's bits are inverted, so loud is low.
func loud(mulaw []byte) bool {
	return slices.ContainsFunc(mulaw, func(sample byte) bool { return sample&0x7F < 0x58 })
}

// play queues audio that arrived now.
func (e *ear) play(now time.Duration, mulaw []byte) {
	start := max(now, e.playedBy)
	e.playedBy = start
	for frame := range slices.Chunk(mulaw, audio.FrameBytes) {
		from := e.playedBy
		e.playedBy += audio.Duration(len(frame))
		if n := len(e.sounds); !loud(frame) {
			continue
		} else if n > 0 && e.sounds[n-1].end == from {
			e.sounds[n-1].end = e.playedBy
		} else {
			e.sounds = append(e.sounds, span{from, e.playedBy})
		}
	}
	if e.deaf {
		return
	}
	e.tags.Read(mulaw, func(tag byte, offset int) {
		switch {
		case tag == signal.Held:
		case tag != ' ':
			if len(e.letters) == 0 {
				e.wordAt = start + audio.Duration(max(offset, 0))
			}
			e.letters = append(e.letters, tag)
		case len(e.letters) > 0:
			e.words, e.letters = append(e.words, heardWord{string(e.letters), e.wordAt}), e.letters[:0]
		}
	})
}

func (e *ear) mark(now time.Duration, name string) {
	e.marks = append(e.marks, mark{name, max(now, e.playedBy)})
}

// clear drops what has not played. Its marks come back at once, as Twilio's do.
func (e *ear) clear(now time.Duration) {
	if e.playedBy > now {
		e.playedBy, e.clearedAt = now, now
	}
	e.sounds = slices.DeleteFunc(e.sounds, func(s span) bool { return s.start >= now })
	if n := len(e.sounds); n > 0 {
		e.sounds[n-1].end = min(e.sounds[n-1].end, now)
	}
	e.words, e.letters = slices.DeleteFunc(e.words, func(w heardWord) bool { return w.start >= now }), e.letters[:0]
	for i := range e.marks {
		e.marks[i].due = min(e.marks[i].due, now)
	}
}

// played returns the next mark whose audio has played.
func (e *ear) played(now time.Duration) (name string, ok bool) {
	if len(e.marks) == 0 || e.marks[0].due > now {
		return "", false
	}
	name, e.marks = e.marks[0].name, e.marks[1:]
	return name, true
}

// forget drops what had played by a time.
func (e *ear) forget(by time.Duration) {
	e.sounds = slices.DeleteFunc(e.sounds, func(s span) bool { return s.end <= by })
	e.words = slices.DeleteFunc(e.words, func(w heardWord) bool { return w.start < by })
	if e.wordAt < by { // a line with no clear just stops, perhaps in a word
		e.letters = e.letters[:0]
	}
}

func (e *ear) sounding(now time.Duration) bool {
	return slices.ContainsFunc(e.sounds, func(s span) bool { return s.start <= now && now < s.end })
}

// text returns the words that had begun by a time.
func (e *ear) text(by time.Duration) string {
	var texts []string
	for _, w := range e.words {
		if w.start <= by {
			texts = append(texts, w.text)
		}
	}
	return strings.Join(texts, " ")
}

// acknowledgements are sentences that tell a caller nothing.
var acknowledgements = []string{
	"okay", "ok", "got it", "sure", "alright", "all right", "right", "great", "perfect", "thanks", "thank you", "um", "uh", "mm-hm",
	"one moment", "please", "let me see", "let me check",
}

// content returns when the first clause starts that is no bare acknowledgement.
func (e *ear) content() (at time.Duration, ok bool) {
	clause := ""
	for _, w := range e.words {
		if clause == "" {
			at = w.start
		}
		bare := strings.TrimRight(w.text, ".,!")
		clause = strings.TrimSpace(clause + " " + strings.ToLower(bare))
		switch ended := bare != w.text; {
		case ended && slices.Contains(acknowledgements, clause):
			clause = ""
		case ended || !slices.ContainsFunc(acknowledgements, func(a string) bool { return strings.HasPrefix(a+" ", clause+" ") }):
			return at, true
		}
	}
	return 0, false
}

// longestSilence returns the longest break between sounds that had begun by a time.
func (e *ear) longestSilence(by time.Duration) (longest time.Duration) {
	for i := 1; i < len(e.sounds) && e.sounds[i].start <= by; i++ {
		longest = max(longest, e.sounds[i].start-e.sounds[i-1].end)
	}
	return longest
}
