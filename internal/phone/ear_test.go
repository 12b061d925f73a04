package phone

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"voiced/internal/audio"
)

// hum returns ms milliseconds of sound with that amplitude.
func hum(ms int, amplitude int16) []byte {
	return bytes.Repeat(audio.Encode([]int16{amplitude, -amplitude}), ms*audio.Rate/2000)
}

func at(ms int) time.Time { return time.Unix(1000, 0).Add(time.Duration(ms) * time.Millisecond) }

func TestGapRunsToTheFirstAudibleSound(t *testing.T) {
	var e ear
	e.callerSpoke(at(0))
	e.play(at(300), hum(100, 0))
	e.play(at(310), slices.Concat(hum(50, 0), hum(200, 4000)))
	e.mark(at(310), "end")
	if got := e.reached(at(649)); got != nil {
		t.Fatalf("%v was reached early", got)
	}
	e.reached(at(650))
	if len(e.replies) != 1 || e.replies[0].Gap != 450*time.Millisecond || len(e.replies[0].Audio) != 2800 {
		t.Errorf("got %+v", e.replies)
	}
}

func TestClearDropsWhatHasNotPlayed(t *testing.T) {
	var e ear
	e.callerSpoke(at(0))
	e.play(at(0), slices.Concat(hum(500, 0), hum(500, 4000)))
	e.mark(at(0), "end")
	if marks := e.clear(at(250)); !slices.Equal(marks, []string{"end"}) || len(e.played(at(9000))) != 2000 {
		t.Errorf("cleared %v, and played %d bytes", marks, len(e.played(at(9000))))
	}
	e.play(at(900), hum(100, 4000))
	e.mark(at(900), "end")
	e.reached(at(1000))
	if len(e.replies) != 1 || e.replies[0].Gap != 900*time.Millisecond {
		t.Errorf("got %+v", e.replies)
	}
}

func TestReplyThatWasTalkedOverIsNoAnswer(t *testing.T) {
	var e ear
	e.play(at(0), hum(1000, 4000))
	e.mark(at(0), "end")
	e.callerSpoke(at(500))
	if marks := e.reached(at(1000)); len(marks) != 1 || e.replies != nil {
		t.Errorf("reached %v, with the replies %+v", marks, e.replies)
	}
}

func TestSpeechEndsAtItsLastVoicedFrame(t *testing.T) {
	for name, c := range map[string]struct {
		speech []byte
		wantMs int
	}{
		"trailing silence": {slices.Concat(hum(400, 8000), hum(600, 0)), 400},
		"trailing noise":   {slices.Concat(hum(200, 700), hum(400, 8000), hum(600, 700), hum(500, 0)), 600},
		"quiet voice":      {slices.Concat(hum(400, 60), hum(600, 0)), 400},
		"soft last sound":  {slices.Concat(hum(400, 8000), hum(100, 500), hum(600, 30)), 500},
		"part of a frame":  {hum(30, 8000), 40},
		"silence":          {hum(400, 0), 0},
	} {
		var m mouth
		got := 0
		for i := range m.add(c.speech) {
			if f, _ := m.next(); f.voiced && len(f.audio) == audio.FrameBytes {
				got = (i + 1) * 20
			}
		}
		if got != c.wantMs {
			t.Errorf("%s: ends at %d ms, want %d", name, got, c.wantMs)
		}
	}
}
