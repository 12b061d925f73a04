package standin

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/load/signal"
)

const (
	// endSilence is the audio after speech that shows that it has ended. Until it or a Finalize comes, there is no final.
	endSilence = 100 * time.Millisecond
	// leastWork is the soonest that any answer follows what caused it.
	leastWork = 20 * time.Millisecond
	// interimEvery is the speech between interim results. The first comes with the first whole word.
	interimEvery = 500 * time.Millisecond
)

type reportKind int

const (
	interim reportKind = iota
	final
	speechStarted
	utteranceEnd
)

// report is a message that the recogniser is to send at a time.
type report struct {
	kind reportKind
	due  time.Time
	// start and end are positions in the audio.
	start, end time.Duration
	words      []word
	// pause says that the silence has reached the client's endpointing.
	pause bool
}

type word struct {
	text       string
	start, end time.Duration
}

// recogniser turns one stream's audio into reports. It knows only the audio
// that it has been given, and when. It does no I/O and reads no clock.
type recogniser struct {
	delay func() time.Duration
	send  func(report)
	// The client's parameters. A zero duration is off.
	interims, vadEvents       bool
	endpointing, utteranceGap time.Duration

	tags         signal.Reader
	pos, covered time.Duration

	speaking  bool
	lag       time.Duration // of this utterance
	words     []word
	whole     int           // words that a space has followed
	speechEnd time.Duration // where the last speech ends
	speechAt  time.Time     // and when it arrived
	interimAt time.Duration

	owesPause, owesEnd bool
}

func (r *recogniser) hear(now time.Time, mulaw []byte) {
	r.tags.Read(mulaw, func(tag byte, offset int) { r.frame(now, tag, r.pos+audio.Duration(offset)) })
	r.pos += audio.Duration(len(mulaw))
	silence := r.pos - r.speechEnd
	switch {
	case r.speaking && silence >= endSilence:
		r.finish(now, r.pos)
	case r.speaking && r.interims && r.whole > 0 && (r.interimAt == 0 || r.speechEnd-r.interimAt >= interimEvery):
		r.interimAt = r.speechEnd
		r.send(report{kind: interim, due: now.Add(r.lag), start: r.covered, end: r.speechEnd, words: slices.Clone(r.words[:r.whole])})
	}
	if r.owesPause && silence >= r.endpointing {
		r.send(report{kind: final, due: now.Add(leastWork), start: r.covered, end: r.pos, pause: true})
		r.owesPause, r.covered = false, r.pos
	}
	if r.owesEnd && silence >= r.utteranceGap {
		r.send(report{kind: utteranceEnd, due: now.Add(leastWork), end: r.speechEnd})
		r.owesEnd = false
	}
}

// frame takes a frame of speech that starts at a position.
func (r *recogniser) frame(now time.Time, tag byte, at time.Duration) {
	if r.speaking && at-r.speechEnd >= endSilence { // a whole pause came in one message
		r.finish(now, at)
	}
	if !r.speaking {
		r.speaking, r.lag, r.owesPause, r.owesEnd = true, r.delay(), false, false
		if r.vadEvents {
			r.send(report{kind: speechStarted, due: now.Add(r.lag), start: at})
		}
	}
	r.speechEnd, r.speechAt = at+audio.FrameTime, now
	switch {
	case tag == ' ':
		r.whole = len(r.words)
	case tag != signal.Held && r.whole == len(r.words):
		r.words = append(r.words, word{text: string([]byte{tag}), start: at, end: r.speechEnd})
	case r.whole < len(r.words):
		last := &r.words[r.whole]
		if last.end = r.speechEnd; tag != signal.Held {
			last.text += string([]byte{tag})
		}
	}
}

// finalize answers a request to flush. It brings no words sooner than the recogniser's lag allows.
func (r *recogniser) finalize(now time.Time) {
	if r.speaking {
		r.finish(now, r.pos)
	} else if r.pos > r.covered {
		r.send(report{kind: final, due: now.Add(leastWork), start: r.covered, end: r.pos})
		r.covered = r.pos
	}
}

func (r *recogniser) finish(now time.Time, through time.Duration) {
	due := r.speechAt.Add(r.lag)
	if soonest := now.Add(leastWork); soonest.After(due) {
		due = soonest
	}
	// A real recogniser puts a full stop at any pause, finished or not.
	if n := len(r.words); n > 0 && !strings.ContainsAny(r.words[n-1].text, ".?,") {
		r.words[n-1].text += "."
	}
	pause := r.endpointing > 0 && through-r.speechEnd >= r.endpointing
	r.send(report{kind: final, due: due, start: r.covered, end: through, words: r.words, pause: pause})
	r.covered, r.speaking, r.words, r.whole, r.interimAt = through, false, nil, 0, 0
	r.owesPause, r.owesEnd = r.endpointing > 0 && !pause, r.utteranceGap > 0
}
