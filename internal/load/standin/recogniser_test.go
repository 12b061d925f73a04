package standin

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/load/signal"
)

const ms = time.Millisecond

// rig is a recogniser with a delay of 180 ms, on a fake clock.
type rig struct {
	*recogniser
	now     time.Time
	reports []report
}

func newRig(t *testing.T, parameters string) *rig {
	query, _ := url.ParseQuery("encoding=mulaw&sample_rate=8000&" + parameters)
	inner, err := newRecogniser(query)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{recogniser: inner}
	r.delay, r.send = func() time.Duration { return 180 * ms }, func(m report) { r.reports = append(r.reports, m) }
	return r
}

// stream sends audio in real time, in messages of a length.
func (r *rig) stream(mulaw []byte, each time.Duration) {
	for message := range slices.Chunk(mulaw, audio.Bytes(each)) {
		r.now = r.now.Add(audio.Duration(len(message)))
		r.hear(r.now, message)
	}
}

func quiet(d time.Duration) []byte { return slices.Repeat(signal.Noise(0), int(d/audio.FrameTime)) }

func (r report) text() string {
	var texts []string
	for _, w := range r.words {
		texts = append(texts, w.text)
	}
	return strings.Join(texts, " ")
}

func TestAFinalComesNoSoonerThanTheAudioAllows(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*rig)
		want string // each final's words, and its time after the speech
	}{
		"silence in frames":        {func(r *rig) { r.stream(quiet(time.Second), 20*ms) }, "large fries. 180ms"},
		"silence in late batches":  {func(r *rig) { r.stream(quiet(time.Second), 240*ms) }, "large fries. 260ms"},
		"silence held back":        {func(r *rig) { r.stream(quiet(80*ms), 20*ms) }, ""},
		"a Finalize at once":       {func(r *rig) { r.finalize(r.now) }, "large fries. 180ms"},
		"a late Finalize":          {func(r *rig) { r.finalize(r.now.Add(300 * ms)) }, "large fries. 320ms"},
		"a Finalize after a final": {func(r *rig) { r.stream(quiet(180*ms), 20*ms); r.finalize(r.now) }, "large fries. 180ms,  200ms"},
	} {
		r := newRig(t, "endpointing=false")
		r.stream(signal.Caller(quiet(100*ms), "large fries"), 20*ms)
		ended := r.now
		c.then(r)
		var finals []string
		for _, m := range r.reports {
			finals = append(finals, fmt.Sprint(m.text(), " ", m.due.Sub(ended)))
		}
		if got := strings.Join(finals, ", "); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestReportsLagTheSpeechAndHoldOnlyWholeWords(t *testing.T) {
	r := newRig(t, "interim_results=true&vad_events=true&endpointing=300&utterance_end_ms=1000")
	r.stream(signal.Caller(nil, "two large fries please"), 20*ms) // 1.5 s
	r.stream(quiet(2*time.Second), 20*ms)
	var got []string
	for _, m := range r.reports {
		kind := []string{interim: "interim", final: "final", speechStarted: "started", utteranceEnd: "ended"}[m.kind]
		got = append(got, fmt.Sprintf("%s %s %q %t", m.due.Sub(time.Time{}), kind, m.text(), m.pause))
	}
	want := []string{
		`200ms started "" false`, `380ms interim "two" false`, `880ms interim "two large" false`, `1.38s interim "two large fries" false`,
		`1.68s final "two large fries please." false`, `1.82s final "" true`, `2.52s ended "" false`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
