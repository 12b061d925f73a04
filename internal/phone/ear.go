package phone

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
)

// audible is the level, in dBFS, from which a reply counts as having begun.
const audible = -50

// ear plays audio against the clock, and sorts what it plays into replies. It
// needs no timer: it works out when each thing that it is given will play.
type ear struct {
	instant bool
	// heard ends with what is still queued, which runs out at playhead.
	heard    []byte
	playhead time.Time
	marks    []queuedMark

	spoke      time.Time // When the caller's unanswered turn ended.
	firstSound time.Time // When the answer to it is first audible.
	replyStart int       // Where in heard the current reply begins.
	words      []string
	replies    []Reply
}

type queuedMark struct {
	name   string
	due    time.Time
	offset int
	// stale means that it came before the caller's last turn ended, so what it
	// ends is no answer to that.
	stale bool
}

func (e *ear) callerSpoke(now time.Time) {
	e.spoke, e.firstSound = now, time.Time{}
	e.replyStart, e.words, e.replies = len(e.heard), nil, nil
	for i := range e.marks {
		e.marks[i].stale = true
	}
}

func (e *ear) backlog(now time.Time) time.Duration { return max(e.playhead.Sub(now), 0) }

func (e *ear) play(now time.Time, sound []byte) {
	start := now.Add(e.backlog(now))
	if !e.spoke.IsZero() && e.firstSound.IsZero() {
		const window = audio.Rate / 200
		for i := 0; i < len(sound); i += window {
			if audio.Level(sound[i:min(i+window, len(sound))]) > audible {
				e.firstSound = start.Add(audio.Duration(i))
				break
			}
		}
	}
	e.heard = append(e.heard, sound...)
	if !e.instant {
		e.playhead = start.Add(audio.Duration(len(sound)))
	}
}

func (e *ear) mark(now time.Time, name string) {
	e.marks = append(e.marks, queuedMark{name: name, due: now.Add(e.backlog(now)), offset: len(e.heard)})
}

// reached removes and returns the marks that playback has come to.
func (e *ear) reached(now time.Time) (names []string) {
	for len(e.marks) > 0 && !e.marks[0].due.After(now) {
		m := e.marks[0]
		e.marks, names = e.marks[1:], append(names, m.name)
		if strings.HasPrefix(m.name, "end") && !m.stale {
			e.endReply(m.offset)
		}
	}
	return names
}

func (e *ear) endReply(offset int) {
	r := Reply{Text: strings.Join(e.words, " "), Audio: slices.Clone(e.heard[e.replyStart:offset])}
	if !e.firstSound.IsZero() {
		r.Gap = e.firstSound.Sub(e.spoke)
	}
	e.replies = append(e.replies, r)
	e.spoke, e.firstSound, e.replyStart, e.words = time.Time{}, time.Time{}, offset, nil
}

func (e *ear) played(now time.Time) []byte {
	return e.heard[:max(len(e.heard)-audio.Bytes(e.backlog(now)), 0)]
}

// clear drops what has not played, and returns the marks that were waiting.
func (e *ear) clear(now time.Time) (names []string) {
	for _, m := range e.marks {
		names = append(names, m.name)
	}
	e.heard, e.playhead, e.marks = e.played(now), now, nil
	e.replyStart = min(e.replyStart, len(e.heard))
	if !e.instant && e.firstSound.After(now) {
		e.firstSound = time.Time{}
	}
	return names
}
