package recording

import (
	"bytes"
	"slices"
	"testing"

	"voiced/internal/audio"
	"voiced/telephony"
)

type line struct {
	telephony.Line
	events chan telephony.Event
}

func (l line) Events() <-chan telephony.Event { return l.events }
func (line) Play([]byte) error                { return nil }
func (line) Clear() error                     { return nil }
func (line) Release()                         {}

func level(sample int16, n int) []byte { return audio.Encode(slices.Repeat([]int16{sample}, n)) }

func TestBothSidesAreMixedAsTheyWereHeard(t *testing.T) {
	var r Recorder
	caller := line{events: make(chan telephony.Event, 1)}
	recorded, stop := r.Record(caller)
	speak := func(sound []byte) {
		caller.events <- telephony.Event{Kind: telephony.Audio, Audio: sound}
		if got := <-recorded.Events(); !bytes.Equal(got.Audio, sound) {
			t.Errorf("the call gets %x", got.Audio)
		}
	}
	_ = recorded.Play(level(30000, 100))
	speak(level(0, 2))
	speak(level(30000, 2))
	_ = recorded.Clear()
	speak(level(1000, 2))
	speak(level(0, audio.Bytes(Longest)))
	if got, want := stop(), slices.Concat(level(30000, 2), level(32767, 2), level(1000, 2)); !bytes.Equal(got, want) || r.held.Load() != 0 {
		t.Errorf("recorded %x, want %x; %d bytes are still held", got, want, r.held.Load())
	}
	_, releases := recorded.(telephony.Releaser)
	if _, transfers := recorded.(telephony.Transferer); !releases || transfers {
		t.Errorf("releases: %t, transfers: %t", releases, transfers)
	}
}
