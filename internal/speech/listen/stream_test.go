package listen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/audio"
	"voiced/internal/speech/socket"
	"voiced/internal/speech/whisper"
)

// ears is a recogniser that numbers its requests, and reports each as one word: "n1", "n2" and so on.
type ears struct {
	mu       sync.Mutex
	requests []whisper.Request
	// slowDrafts makes a draft last until it is cancelled.
	slowDrafts bool
}

func (*ears) Terms([]string) *whisper.Terms { return nil }

func (e *ears) Transcribe(ctx context.Context, req whisper.Request) ([]whisper.Word, error) {
	e.mu.Lock()
	e.requests = append(e.requests, req)
	n := len(e.requests)
	e.mu.Unlock()
	if req.Draft && e.slowDrafts {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return []whisper.Word{{Text: fmt.Sprintf("N%d.", n), End: audio.Duration(len(req.Audio)), Confidence: 0.9}}, nil
}

func quiet(millis int) []byte { return bytes.Repeat([]byte{audio.Silence}, millis*ms) }

// voice is a vowel that dips between syllables.
func voice(millis int) []byte {
	samples := make([]float32, millis*ms)
	for i := range samples {
		if i/ms%500 < 400 {
			samples[i] = float32(0.2 * math.Sin(2*math.Pi*400*float64(i)/audio.Rate))
		}
	}
	return audio.Encode(audio.PCM(samples))
}

// live is audio that arrives at the speed of speech.
type live []byte

// play runs a stream on a fake clock. A step is live audio, a recording, a control message's type, or a wait.
func play(t *testing.T, e *ears, query string, steps ...any) (log []string, err error) {
	t.Helper()
	opts, err := parseOptions("encoding=mulaw&sample_rate=8000&" + query)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		s := &stream{options: opts, scheduler: &scheduler{recogniser: e, slots: make(chan struct{}, 1)}}
		s.send = func(m any) error { log = append(log, describe(m)); return nil }
		messages := make(chan socket.Message, 1000)
		var wg sync.WaitGroup
		wg.Go(func() { err = s.run(t.Context(), messages) })
		for _, step := range append(steps, "CloseStream") {
			switch step := step.(type) {
			case live:
				for frame := range slices.Chunk(step, audio.FrameBytes) {
					messages <- socket.Message{Binary: true, Data: frame}
					time.Sleep(audio.FrameTime)
				}
			case []byte:
				for part := range slices.Chunk(step, 1001) {
					messages <- socket.Message{Binary: true, Data: part}
				}
			case string:
				messages <- socket.Message{Data: fmt.Appendf(nil, `{"type":%q}`, step)}
			case time.Duration:
				time.Sleep(step)
			}
		}
		wg.Wait()
	})
	return log, err
}

func describe(message any) string {
	switch m := message.(type) {
	case results:
		s := fmt.Sprintf("%.2f-%.2f %q", m.Start, m.Start+m.Duration, m.Channel.Alternatives[0].Transcript)
		for i, set := range []bool{m.IsFinal, m.SpeechFinal, m.FromFinalize} {
			if set {
				s += []string{" final", " speech_final", " from_finalize"}[i]
			}
		}
		return s
	case speechStarted:
		return fmt.Sprintf("started %.2f", m.Timestamp)
	case utteranceEnd:
		return fmt.Sprintf("ended %.2f", m.LastWordEnd)
	}
	return fmt.Sprintf("metadata %.2f", message.(metadata).Duration)
}

func expect(t *testing.T, e *ears, query string, steps []any, want ...string) {
	t.Helper()
	if got, err := play(t, e, query, steps...); err != nil || !slices.Equal(got, want) {
		t.Errorf("error %v, and got\n%s\nwant\n%s", err, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestALiveTurn(t *testing.T) {
	expect(t, &ears{}, "vad_events=true&interim_results=true&endpointing=300&utterance_end_ms=1000&punctuate=true",
		[]any{live(quiet(1000)), live(voice(900)), live(quiet(1200))},
		"started 1.00", `0.00-1.52 "N1."`, `0.00-2.04 "N2."`, `0.00-2.20 "N2." final speech_final`,
		"ended 1.90", `2.20-3.10 "" final speech_final`, "metadata 3.10")
}

func TestFinalizeReusesTheWorkOfThePauseAndIsAlwaysAnswered(t *testing.T) {
	expect(t, &ears{}, "endpointing=300",
		[]any{"Finalize", live(voice(400)), live(quiet(200)), "Finalize", "Finalize", live(quiet(100))},
		`0.00-0.00 "" final from_finalize`, `0.00-0.60 "n1" final from_finalize`, `0.60-0.60 "" final from_finalize`,
		`0.60-0.70 "" final speech_final`, "metadata 0.70")
}

func TestSpeechAfterAShortPauseIsNotLost(t *testing.T) {
	e := &ears{}
	expect(t, e, "endpointing=300", []any{live(voice(400)), live(quiet(200)), live(voice(400)), live(quiet(300))},
		`0.00-1.30 "n2" final speech_final`, "metadata 1.30")
	if got := len(e.requests[1].Audio); got != 1000*ms+tail {
		t.Errorf("recognised %v", audio.Duration(got))
	}
}

func TestADraftNeverHoldsUpAFinal(t *testing.T) {
	expect(t, &ears{slowDrafts: true}, "interim_results=true&endpointing=false", []any{live(voice(900)), "Finalize"},
		`0.00-0.90 "n2" final from_finalize`, "metadata 0.90")
}

func TestOnlyRecentSpeechLeadsIn(t *testing.T) {
	e := &ears{}
	if _, err := play(t, e, "endpointing=300", voice(400), quiet(600), voice(400), quiet(3000), voice(400)); err != nil {
		t.Fatal(err)
	}
	var leads []int
	for _, r := range e.requests {
		leads = append(leads, len(r.LeadWords))
	}
	if !slices.Equal(leads, []int{0, 1, 0}) {
		t.Errorf("words of lead: %v", leads)
	}
}

func TestAClipIsOneUtteranceUpToWhispersLimit(t *testing.T) {
	expect(t, &ears{}, "endpointing=false", []any{voice(900), quiet(4000), voice(900)}, `0.00-5.80 "n1" final speech_final`, "metadata 5.80")

	e := &ears{}
	expect(t, e, "endpointing=false", []any{quiet(1000), voice(23900), quiet(200), voice(15900)},
		`0.00-25.00 "n1" final`, `25.00-41.00 "n2" final speech_final`, "metadata 41.00")
	if got := len(e.requests[0].Audio) + len(e.requests[1].Audio); got != 40000*ms+head {
		t.Errorf("recognised %v", audio.Duration(got))
	}
}

func TestBadClientsAreClosed(t *testing.T) {
	for name, c := range map[string]struct {
		steps []any
		want  error
	}{
		"unknown message":        {[]any{"Flush"}, errBadData},
		"idle":                   {[]any{quiet(20), 11 * time.Second}, errIdle},
		"kept alive":             {[]any{quiet(20), 6 * time.Second, "KeepAlive", 6 * time.Second}, nil},
		"kept alive, never used": {[]any{6 * time.Second, "KeepAlive", 6 * time.Second}, errIdle},
	} {
		if _, err := play(t, &ears{}, "", c.steps...); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add([]byte{0, 201, 2, 100, 17, 3, 2, 2, 252, 253, 1})
	f.Fuzz(func(t *testing.T, script []byte) {
		var steps []any
		for _, b := range script[:min(len(script), 40)] {
			n := int(b) * 13
			steps = append(steps, []any{voice(n), quiet(n), "Finalize", live(voice(n / 10)[:n/10*7])}[b%4])
		}
		log, err := play(t, &ears{}, "interim_results=true&endpointing=300", steps...)
		if err != nil && !errors.Is(err, errIdle) {
			t.Fatal(err)
		}
		// Finals cover the audio with no gap and no overlap.
		at := "0.00"
		for _, line := range log {
			if times, _, _ := strings.Cut(line, " "); strings.Contains(line, " final") {
				from, to, _ := strings.Cut(times, "-")
				if math.Abs(number(from)-number(at)) > 0.011 {
					t.Fatalf("%s follows %s", line, at)
				}
				at = to
			}
		}
	})
}

func number(s string) (v float64) {
	_, _ = fmt.Sscan(s, &v)
	return v
}
