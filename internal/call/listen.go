package call

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dialog"
	"voiced/internal/failover"
	"voiced/order"
	"voiced/stt"
)

const (
	// stall is how late frames may be before silence takes their place.
	stall = 200 * time.Millisecond
	// leadIn is the audio before a sound that a replay includes.
	leadIn = time.Second
	// finished is the least silence before a hang-up that shows that it did not cut a word off.
	finished = 60 * time.Millisecond
)

var silentFrame = bytes.Repeat([]byte{audio.Silence}, audio.FrameBytes)

// listening is the part of a loop that turns the caller's input into turns.
type listening struct {
	keyTerms []string
	ear      *ear
	results  <-chan result
	earErr   error // why the ear gave up
	deaf     int   // sounds in a row that the recogniser said nothing of

	pos     time.Duration
	frameAt time.Time // when the audio reached pos
	spare   []byte    // audio short of a frame

	detector detector
	echo     echo
	history  history
	turn     turn
	wordsAt  time.Time // when the turn's last words came
	caption  string    // the partial on the screen
	keypad   keypad
	typing   bool // the last turn was typed

	speechReportedAt time.Time

	// weight is what Weigh said of weighed, under the open question.
	weighed dialog.Turn
	weight  dialog.Completeness
}

func (l *loop) onAudio(mulaw []byte) {
	if l.cfg.Recognizer == nil {
		return
	}
	if l.ear == nil {
		ear := newEar(l.cfg.Recognizer, l.keyTerms)
		l.ear, l.results = ear, ear.results
		l.workers.Go(func() {
			ear.run(l.ctx, func(err error) { l.cfg.Log.Warn("reconnecting to the recogniser", "error", err) })
		})
	}
	l.frameAt = l.now
	if len(l.spare) > 0 {
		mulaw = append(l.spare, mulaw...)
	}
	for ; len(mulaw) >= audio.FrameBytes; mulaw = mulaw[audio.FrameBytes:] {
		l.onFrame(mulaw[:audio.FrameBytes])
	}
	l.spare = append(l.spare[:0], mulaw...) // the line may use mulaw again
}

func (l *loop) onFrame(frame []byte) {
	level := audio.Level(frame)
	ceiling := l.echo.feed(level)
	l.detector.talking = l.turn.talking(l.pos)
	sound := l.detector.feed(level, ceiling)
	l.advance(frame, sound, l.echo.known() && level <= ceiling && level > l.detector.floor+holdMargin/2)
}

// advance moves the position on by a frame.
func (l *loop) advance(frame []byte, sound time.Duration, isEcho bool) {
	l.history.record(l.pos, moment{heard: l.heard, busy: l.hasFloor(), early: l.busy || l.reply != nil && !l.within(tail/2), audible: l.echo.audible()})
	l.pos += audio.FrameTime
	if sound > 0 {
		l.turn.sound(span{l.pos - sound, l.pos})
		if l.detector.masked() {
			l.turn.doubt = maskedWait
		}
	} else if isEcho && l.pos-l.turn.lastSound > flushAfter/2 {
		frame = roomNoise(l.detector.floor, uint32(l.pos))
	}
	if !l.detector.masked() { // a long run of speech can pass for noise until it stops
		l.turn.doubt = 0
	}
	var keep time.Duration
	if len(l.turn.sounds) == 0 && l.turn.partial == "" {
		keep = max(l.pos-leadIn, 0)
	}
	l.ear.hear(frame, keep, l.batch())
}

// batch is how much audio may wait for more before it goes to the recogniser.
func (l *loop) batch() time.Duration {
	switch {
	case len(l.turn.sounds) == 0 && l.turn.partial == "":
		return quietBatch
	case l.pos-l.turn.lastSound == audio.FrameTime: // the last word may just have ended
		return 0
	}
	return speechBatch
}

// fillStall lets a turn end although the carrier's frames have stopped.
func (l *loop) fillStall() {
	if !l.turn.open() {
		return
	}
	if late := l.now.Sub(l.frameAt); late > maxTurn {
		l.frameAt = l.now.Add(-stall)
	}
	for l.now.Sub(l.frameAt) >= stall+audio.FrameTime {
		l.frameAt = l.frameAt.Add(audio.FrameTime)
		l.advance(silentFrame, 0, false)
	}
}

// finishSpeech has what was said before a hang-up recognised, unless the hang-up cut it off.
func (l *loop) finishSpeech() {
	l.keypad = keypad{}
	if !l.turn.open() {
		return
	}
	if l.pos-l.turn.lastSound+l.now.Sub(l.frameAt) < finished && !l.turn.noisy() {
		l.turn, l.results = turn{}, nil
		return
	}
	l.turn.doubt = 0
	for range flushAfter / audio.FrameTime {
		l.advance(silentFrame, 0, false)
	}
}

func (l *loop) onResult(r result) {
	if r.err != nil {
		l.earErr = r.err
		return
	}
	if !l.ear.current(r) || l.ending != "" {
		return
	}
	l.deaf = 0
	l.turn.result(r.Event, l.pos, l.now)
	if r.Kind == stt.Final && r.Text != "" {
		l.wordsAt = l.now
	}
	l.review()
	if r.Kind == stt.Eager && l.caption != "" && !l.busy {
		l.weigh(l.caption, l.continuing()) // which starts the slow work on these words
	}
}

// review drops final words that are no turn, and shows the rest.
func (l *loop) review() {
	words := l.turn.words()
	if words != "" && l.ignorable(words) {
		if words = ""; l.turn.partial == "" {
			l.turn.next()
		}
	}
	if words != l.caption {
		l.caption = words
		l.screen.caller(words, true)
	}
}

func (l *loop) chaseRecognizer() {
	// One who types needs no recogniser until they speak.
	if l.earErr != nil && !l.hungUp && !l.busy && (!l.typing || l.turn.open()) {
		l.err = l.earErr
		return
	}
	switch nudge := l.turn.chase(l.pos, l.now); nudge {
	case nudgeFinalize:
		l.ear.finalize()
	case nudgeReplay:
		l.cfg.Log.Warn("reconnecting to the recogniser, which has gone mute")
		l.ear.restart(l.turn.covered, failover.ErrMute)
	case nudgeSkip:
		l.ear.restart(l.turn.covered, nil)
		l.wordsAt = l.now
		l.review()
	case nudgeDeaf:
		l.ear.restart(l.turn.covered, failover.ErrMute)
		if l.deaf++; l.deaf == 2 {
			l.earErr = errors.New("the recogniser does not answer")
		} else if l.turn.clipped && len(l.turn.finals) == 0 {
			l.turn.next()
			l.enqueue(dialog.Turn{Clipped: true})
		}
	}
}

func (l *loop) reportSpeech() {
	speaking := l.turn.pending() || len(l.turn.finals) > 0 || l.busy && l.timing != nil && l.timing.Spoken
	if speaking && l.cfg.OnSpeech != nil && l.now.Sub(l.speechReportedAt) >= time.Second {
		l.speechReportedAt = l.now
		l.cfg.OnSpeech()
	}
}

func (l *loop) weigh(words string, continues bool) dialog.Completeness {
	switch turn := (dialog.Turn{Words: words, Continues: continues}); {
	case turn == l.weighed:
	case continues:
		l.weighed, l.weight = turn, l.conv.WeighRest(words)
	default:
		l.weighed, l.weight = turn, l.conv.Weigh(words)
	}
	return l.weight
}

// callerHasFloor says that the caller is, or may be, saying something that a reply must not talk over.
func (l *loop) callerHasFloor() bool {
	return l.caption != "" || l.turn.sounding(interruption(l.falseAlarms), l.pos, l.now)
}

func (l *loop) onTyped(text string) {
	if text = strings.TrimSpace(text); text != "" {
		l.typing = true
		l.enqueue(dialog.Turn{Words: text, Heard: l.heard})
	}
}

func (l *loop) onKey(key string) {
	switch {
	case !isDigit(key) && !l.keypad.open():
	case l.keypad.open() || l.said.Asked == order.AskPhone || l.said.Asked == order.AskPostcode:
		l.keypad.press(key, l.heard, l.now)
		l.idleSince = l.now
		l.dropReply(false)
	default:
		l.enqueue(dialog.Turn{Keys: key, Heard: l.heard})
	}
}
