package speak

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
)

const (
	// expiry is how long a context waits for more text after its last audio.
	expiry     = time.Second
	chunkBytes = audio.Rate
)

// piece is the text of one request.
type piece struct {
	text        string
	last, flush bool
}

// utterance is one context of the protocol.
type utterance struct {
	id string
	settings
	pieces chan piece
	stop   context.CancelCauseFunc
	// textBytes and closed belong to the socket's goroutine, and the rest to run's.
	textBytes int
	closed    bool

	say     func(ctx context.Context, phrase string, speed float64) ([]byte, error)
	send    func(message any) error
	pending string
	pause   time.Duration // owed before the next phrase
	sent    int           // bytes of audio
	flushes int
}

// run speaks the pieces as they come, until the last.
func (u *utterance) run(ctx context.Context) error {
	wait := time.NewTimer(expiry)
	defer wait.Stop()
	for {
		var p piece
		select {
		case <-ctx.Done():
			return ctx.Err()
		case p = <-u.pieces:
		case <-wait.C:
			if u.pending == "" {
				return nil
			}
			if err := u.speak(ctx, true); err != nil {
				return err
			}
		}
		u.pending = spellOut(u.pending + p.text)
		if err := u.speak(ctx, p.last || p.flush || u.buffer == 0); err != nil {
			return err
		}
		if p.flush {
			u.flushes++
			if err := u.reply(response{Type: "flush_done", FlushDone: true, FlushID: u.flushes}); err != nil {
				return err
			}
		}
		switch {
		case p.last:
			return nil
		case u.pending == "":
			wait.Reset(expiry)
		default:
			wait.Reset(u.buffer)
		}
	}
}

// speak sends the whole phrases that are pending, or all that is.
func (u *utterance) speak(ctx context.Context, all bool) error {
	for u.pending != "" {
		phrase, rest, whole := nextPhrase(u.pending)
		if !whole && !all {
			break
		}
		u.pending = rest
		if err := u.speakPhrase(ctx, phrase); err != nil {
			return err
		}
	}
	return nil
}

func (u *utterance) speakPhrase(ctx context.Context, phrase string) error {
	began := time.Now()
	speech, err := u.say(ctx, strings.TrimSpace(phrase), u.speed)
	if err != nil || len(speech) == 0 {
		return err
	}
	if u.volume != 1 {
		samples := audio.Floats(audio.Decode(speech))
		for i := range samples {
			samples[i] *= float32(u.volume)
		}
		speech = audio.Encode(audio.PCM(samples))
	}
	pause := bytes.Repeat([]byte{audio.Silence}, audio.Bytes(u.pause))
	for chunk := range slices.Chunk(append(pause, speech...), chunkBytes) {
		if err := u.reply(response{Type: "chunk", Data: chunk, StepMS: time.Since(began).Seconds() * 1000}); err != nil {
			return err
		}
	}
	start := u.sent + len(pause)
	u.sent, u.pause = start+len(speech), pauseAfter(phrase)
	if !u.wordTimes {
		return nil
	}
	return u.reply(response{Type: "timestamps", WordTimes: spread(phrase, audio.Duration(start), audio.Duration(len(speech)))})
}

func (u *utterance) reply(r response) error {
	r.ContextID, r.Status = u.id, http.StatusPartialContent
	return u.send(r)
}
