package call

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/speech/speechtest"
	"voiced/stt"
)

func quiet(d time.Duration) []byte { return bytes.Repeat([]byte{audio.Silence}, audio.Bytes(d)) }

// spoke returns real speech in whole frames.
func spoke(t *testing.T, text string) []byte {
	speech := speechtest.Say(t, text)
	return speech[:len(speech)/audio.FrameBytes*audio.FrameBytes]
}

// detect returns the sounds in what the caller says, on a line that has room
// noise and returns what we play, lag later.
func detect(caller, played []byte, lag time.Duration, gain, room float64) ([]span, *echo) {
	var (
		d     detector
		e     echo
		heard turn
		pos   time.Duration
	)
	noise := newSounds()
	e.play(played)
	returned := slices.Concat(quiet(lag), played, quiet(audio.Duration(len(caller))))
	for frame := range slices.Chunk(caller, audio.FrameBytes) {
		level := audio.Level(noise.mix(frame, returned[audio.Bytes(pos):][:audio.FrameBytes], gain, room))
		pos += audio.FrameTime
		if sound := d.feed(level, e.feed(level)); sound > 0 {
			heard.sound(span{pos - sound, pos})
		}
	}
	return heard.sounds, &e
}

func TestDetectorFindsRealSpeechInNoise(t *testing.T) {
	speech := spoke(t, "Two large fries and a chocolate shake please")
	for _, room := range []float64{0, -55, -38} {
		sounds, _ := detect(slices.Concat(quiet(3*time.Second), speech, quiet(3*time.Second)), nil, 0, 0, room)
		end := 3*time.Second + audio.Duration(len(speech))
		if len(sounds) == 0 || (sounds[0].start-3*time.Second).Abs() > 150*ms || (sounds[len(sounds)-1].end-end).Abs() > 250*ms {
			t.Errorf("with noise at %v dB: sounds %v, want 3s to %v", room, sounds, end)
		}
	}
}

func TestDetectorGetsUsedToASteadyNoise(t *testing.T) {
	var d detector
	var sound time.Duration
	for i := range 500 {
		level := -30.0
		if i < 50 {
			level = audio.MinLevel
		}
		sound += d.feed(level, audio.MinLevel)
	}
	if sound == 0 || sound > 1600*ms {
		t.Errorf("a fan that started counted as sound for %v", sound)
	}
}

func TestEchoOfARealVoice(t *testing.T) {
	ours := spoke(t, "Hi, this is the automated assistant. That is one cheeseburger with pickles and two large fries, for twelve dollars. Shall I place the order?")
	length, answer := audio.Duration(len(ours)), spoke(t, "Yes please")
	for _, lag := range []time.Duration{40 * ms, 150 * ms, 480 * ms} {
		for _, down := range []float64{12, 15, 25} {
			sounds, e := detect(slices.Concat(quiet(length), answer, quiet(time.Second)), ours, lag, amplitude(-down), -60)
			if len(sounds) == 0 || (sounds[0].start-length).Abs() > 200*ms {
				t.Errorf("%v late, %v dB down: sounds %v, want the first at %v", lag, down, sounds, length)
			}
			if got := time.Duration(e.lag) * audio.FrameTime; (got-lag).Abs() > 20*ms || math.Abs(20*math.Log10(e.gain)+down) > 3 {
				t.Errorf("%v late, %v dB down: measured %v and a gain of %.3f", lag, down, got, e.gain)
			}
		}
	}
	talk := spoke(t, "Hello, I would like to order a large pizza with olives and mushrooms, and some garlic bread, and a bottle of lemonade as well.")
	if _, e := detect(talk, ours, 0, 0, -60); e.known() {
		t.Error("a caller who talks over us was taken for an echo")
	}
}

func TestTurnPlacesWords(t *testing.T) {
	s := time.Second
	word := []stt.Word{{Text: "yes", Start: 3100 * ms, End: 3400 * ms}}
	for name, c := range map[string]struct {
		sounds []span
		words  []stt.Word
		want   span
	}{
		"a cough before is left out":       {[]span{{s, 1200 * ms}, {3 * s, 3500 * ms}}, word, span{3 * s, 3500 * ms}},
		"an onset that was missed counts":  {[]span{{3300 * ms, 3400 * ms}}, word, span{3100 * ms, 3400 * ms}},
		"noise after is left out":          {[]span{{3 * s, 5 * s}}, word, span{3 * s, 3400 * ms}},
		"with no times, the first sound":   {[]span{{s, 1200 * ms}, {3 * s, 3500 * ms}}, nil, span{s, 3500 * ms}},
		"with no sound, the words":         {nil, word, span{3100 * ms, 3400 * ms}},
		"with neither, the result's range": {nil, nil, span{500 * ms, 5 * s}},
	} {
		tn := turn{sounds: c.sounds}
		final := stt.Event{Kind: stt.Final, Text: "yes", Start: 500 * ms, End: 5 * s, Words: c.words}
		tn.result(final, 5*s, time.Time{})
		if tn.speech != c.want || tn.words() != "yes" {
			t.Errorf("%s: got %v, want %v", name, tn.speech, c.want)
		}
		tn.next()
		if tn.result(final, 6*s, time.Time{}); tn.open() {
			t.Errorf("%s: a repeated final was applied twice", name)
		}
	}
}

func TestTurnChasesAMuteRecogniser(t *testing.T) {
	var tn turn
	tn.sound(span{time.Second, 2 * time.Second})
	got := map[nudge]time.Duration{}
	for pos := 2 * time.Second; pos < 20*time.Second; pos += audio.FrameTime {
		if n := tn.chase(pos, time.Unix(1, 0).Add(pos)); n != nudgeNone {
			got[n] += pos
		}
	}
	if len(got) != 3 || got[nudgeFinalize] != 2180*ms || got[nudgeReplay] != 5180*ms || got[nudgeDeaf] != 11180*ms {
		t.Errorf("nudges at %v", got)
	}
}

type transcript []string

func (o *transcript) play(a []byte) {
	if len(a) != len(breath) {
		*o = append(*o, string(a))
	}
}
func (o *transcript) mark(name string) { *o = append(*o, name) }

func TestPlaybackBelievesOnlyCurrentMarks(t *testing.T) {
	reply := says("", "one", "two", "three")
	reply.Phrases[1].ReadBack = "digest"
	p := newPlayback(7, reply)
	for _, phrase := range reply.Phrases {
		p.add([]byte(phrase.Text))
		p.made++
	}
	var out transcript
	p.start()
	p.send(&out)
	p.reach("phrase-7-1-1")
	p.start()
	p.send(&out)
	want := transcript{"one", "phrase-7-1-1", "two", "phrase-7-1-2", "three", "end-7-1", "two", "phrase-7-2-2", "three", "end-7-2"}
	if !slices.Equal(out, want) {
		t.Errorf("sent %q", out)
	}
	if p.reach("phrase-7-1-2") != "" || p.reach("end-7-1") != "" || p.over {
		t.Error("a mark from before the stop was believed")
	}
	if p.reach("end-7-2") != "digest" || !p.over {
		t.Error("the last mark did not stand for one that was lost")
	}
}
