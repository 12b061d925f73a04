package load

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/load/guest"
	"voiced/internal/load/signal"
)

const (
	// giveUp is how long a caller waits for any sound. Such a turn counts as a gap of that length.
	giveUp = 10 * time.Second
	// A reply is over after a caller's thinking time if it ends in a question,
	// after statementWait if not, and after deafWait if its words are not known.
	statementWait = 5 * time.Second
	deafWait      = 1200 * time.Millisecond
	// interruptAfter is late enough in a reply that the caller is not just going on with their turn.
	interruptAfter = 1200 * time.Millisecond
)

// none marks a figure that a turn does not have.
const none time.Duration = -1

// turn is what a caller measured of one exchange.
type turn struct {
	kind guest.Kind
	// ended is when the last frame of the caller's speech was due to be sent.
	ended time.Duration
	// sound and content are the gaps from then. silence is the longest inside the reply.
	sound, content, silence time.Duration
	// stop runs from the first frame of an interruption to the end of the reply's sound.
	stop time.Duration
	// cutOff says that a reply began before the caller had finished.
	cutOff, unanswered bool
}

// caller talks, listens and measures. It does no I/O and reads no clock.
type caller struct {
	guest *guest.Guest
	ear   ear
	// voice appends the audio of some words, in whole frames.
	voice func(dst []byte, text string) []byte
	think time.Duration

	frames int
	speech []byte
	spoken int // bytes of speech that have been sent
	began  time.Duration
	// current is the turn being said or answered. Before the first, it is the wait for the greeting.
	current      turn
	interrupting bool

	turns []turn
	// greeting is the wait from dialling to the first sound.
	greeting   time.Duration
	transcript []string
	// stopped says that the end of the run cut the call short, and ignored that the caller gave up on a reply.
	stopped, ignored bool
}

func newCaller(g *guest.Guest, dialled, think time.Duration) *caller {
	return &caller{guest: g, voice: signal.Caller, think: think, current: turn{ended: dialled, stop: none}, greeting: none}
}

// tick returns the frame that is due now, or nil if the caller hangs up. Once
// closing is set, they leave as soon as their last turn has been measured.
func (c *caller) tick(now time.Duration, closing bool) []byte {
	if c.spoken == len(c.speech) && !c.listen(now, closing) {
		return nil
	}
	if c.frames++; c.spoken == len(c.speech) {
		return signal.Noise(c.frames)
	}
	frame := c.speech[c.spoken:][:audio.FrameBytes]
	if c.spoken += audio.FrameBytes; c.spoken == len(c.speech) {
		c.finishSpeaking(now)
	}
	return frame
}

// listen starts the next turn if it is time, and returns false to hang up.
func (c *caller) listen(now time.Duration, closing bool) bool {
	sounds := c.ear.sounds
	if len(sounds) == 0 {
		c.ignored = now-c.current.ended >= giveUp
		return !c.ignored
	}
	if closing {
		if at, ok := c.ear.content(); ok && now-at >= interruptAfter {
			c.stopped = true
			return false
		}
	}
	interrupting := c.guest.Interrupts() && now-sounds[0].start >= interruptAfter && c.ear.sounding(now)
	if !interrupting && now-sounds[len(sounds)-1].end < c.patience() {
		return true
	}
	if closing {
		c.stopped = true
		return false
	}
	line, ok := c.guest.Next(c.settle(now))
	if ok {
		c.say(now, line, interrupting)
	}
	return ok
}

// patience is the silence after which the reply so far counts as whole.
func (c *caller) patience() time.Duration {
	switch words := c.ear.words; {
	case c.ear.deaf:
		return deafWait
	case len(words) > 0 && strings.HasSuffix(words[len(words)-1].text, "?"):
		return c.think
	}
	return statementWait
}

func (c *caller) say(now time.Duration, line guest.Line, interrupting bool) {
	c.speech = c.voice(c.speech[:0], line.Text)
	if line.Rest != "" {
		for n := range int(line.Pause / audio.FrameTime) {
			c.speech = append(c.speech, signal.Noise(n)...)
		}
		c.speech = c.voice(c.speech, line.Rest)
		line.Text += " … " + line.Rest
	}
	c.transcript = append(c.transcript, "> "+line.Text)
	c.spoken, c.began, c.interrupting = 0, now, interrupting
	c.current = turn{kind: line.Kind, ended: none, stop: none}
	c.ear.forget(now)
}

func (c *caller) finishSpeaking(now time.Duration) {
	c.current.ended = now
	during := slices.DeleteFunc(slices.Clone(c.ear.sounds), func(s span) bool { return s.start >= now })
	if c.interrupting {
		// A reply has breaths in it, but has stopped once it is silent for longer.
		last := c.began
		for len(during) > 0 && during[0].start-last < c.think {
			last, during = min(during[0].end, now), during[1:]
		}
		if cleared := c.ear.clearedAt; cleared > last && cleared-last < c.think {
			last = cleared
		}
		c.current.stop = last - c.began
	}
	c.current.cutOff = len(during) > 0
	c.ear.forget(now)
}

// settle records the current turn, and returns its reply as far as it has played.
func (c *caller) settle(now time.Duration) string {
	t, reply := c.current, c.ear.text(now)
	if t.ended == none {
		return ""
	}
	c.current.ended = none
	c.transcript = append(c.transcript, reply)
	t.sound, t.content, t.silence = none, none, none
	switch sounds := c.ear.sounds; {
	case len(sounds) == 0:
		if t.unanswered = true; t.kind != "" {
			t.sound, t.content = giveUp, giveUp
		}
	case sounds[0].start >= t.ended: // otherwise the server talked over the end of the turn, and there was no gap
		t.sound, t.silence = sounds[0].start-t.ended, c.ear.longestSilence(now)
		if at, ok := c.ear.content(); ok {
			t.content = at - t.ended
		} else if !c.ear.deaf { // it has taken at least this long
			t.content = now - t.ended
		}
	}
	if t.kind == "" {
		c.greeting = t.sound
	} else {
		c.turns = append(c.turns, t)
	}
	return reply
}

// leave closes the books when the call has ended, whoever ended it.
func (c *caller) leave(now time.Duration) { c.guest.Hear(c.settle(now)) }
