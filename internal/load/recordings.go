package load

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"

	"voiced/internal/audio"
	"voiced/internal/load/guest"
	"voiced/tts"
)

// recordedGuests is how many different callers there are with real speech, which is slow to make.
const recordedGuests = 8

// recordings holds every line of a few guests, said by a real voice before the run.
type recordings struct {
	crowd *guest.Crowd
	seed  uint64
	clips map[string][]byte
}

func record(ctx context.Context, voice tts.Synthesizer, crowd *guest.Crowd, seed uint64) (*recordings, error) {
	r := &recordings{crowd, seed, map[string][]byte{}}
	for n := range uint64(recordedGuests) {
		for _, line := range r.guest(n).Script() {
			for _, text := range []string{line.Text, line.Rest} {
				if text == "" || r.clips[text] != nil {
					continue
				}
				var clip bytes.Buffer
				if err := voice.Synthesize(ctx, &clip, tts.Request{Text: text}); err != nil {
					return nil, err
				}
				if r.clips[text] = trim(clip.Bytes()); len(r.clips[text]) == 0 {
					return nil, errors.New("the voice made only silence")
				}
			}
		}
	}
	return r, nil
}

// trim keeps the whole frames from the first sound to the last, so that a gap is timed from the end of speech.
func trim(clip []byte) []byte {
	const quiet = -45 // dBFS
	clip = clip[:len(clip)-len(clip)%audio.FrameBytes]
	for len(clip) > 0 && audio.Level(clip[:audio.FrameBytes]) < quiet {
		clip = clip[audio.FrameBytes:]
	}
	for len(clip) > 0 && audio.Level(clip[len(clip)-audio.FrameBytes:]) < quiet {
		clip = clip[:len(clip)-audio.FrameBytes]
	}
	return clip
}

func (r *recordings) guest(n uint64) *guest.Guest {
	return r.crowd.Guest(rand.New(rand.NewPCG(r.seed, n%recordedGuests)), true)
}

func (r *recordings) say(dst []byte, text string) []byte { return append(dst, r.clips[text]...) }
