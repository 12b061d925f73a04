package speech_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
	"voiced/internal/speech"
	"voiced/internal/speech/local"
	"voiced/internal/speech/speechtest"
	"voiced/stt"
	"voiced/stt/deepgram"
)

func transcribe(t testing.TB, mulaw []byte, terms ...string) string {
	t.Helper()
	url, _ := speechtest.URLs(t)
	ears, err := deepgram.New(deepgram.Config{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	text, err := stt.Transcribe(t.Context(), ears, mulaw, terms)
	if err != nil {
		t.Fatal(err)
	}
	return bare(text)
}

func bare(text string) string {
	return strings.ToLower(strings.NewReplacer(",", "", ".", "", "?", "", "!", "").Replace(text))
}

func TestWhatIsSaidIsHeard(t *testing.T) {
	terms := []string{"yes", "no", "that's all"}
	for _, text := range terms {
		if got := transcribe(t, speechtest.Say(t, text), terms...); got != text {
			t.Errorf("said %q, heard %q", text, got)
		}
	}
	// The models round differently on each kind of processor, which can change a small word at the start.
	const wanted = "a large pizza with mushrooms and no onions"
	if got := transcribe(t, speechtest.Say(t, "can i get "+wanted), terms...); !strings.HasSuffix(got, " get "+wanted) {
		t.Errorf("asked for %q, heard %q", wanted, got)
	}
}

func silence(d time.Duration) []byte { return bytes.Repeat([]byte{audio.Silence}, audio.Bytes(d)) }

func TestKeyTermsHelpAndDoNotIntrude(t *testing.T) {
	terms := []string{"Brekkie Bun", "spanakopita"}
	order := speechtest.Say(t, "One brekkie bun please.")
	if got := transcribe(t, order, terms...); got != "one brekkie bun please" {
		t.Errorf("heard %q", got)
	}
	if got := transcribe(t, order); strings.Contains(got, "brekkie") {
		t.Errorf("heard %q without the terms, so this shows nothing", got)
	}
	if got := transcribe(t, speechtest.Say(t, "Do you speak Spanish?"), terms...); got != "do you speak spanish" {
		t.Errorf("heard %q", got)
	}
}

func TestNoSentenceOfALongTurnIsDropped(t *testing.T) {
	for _, text := range []string{
		"Okay, here's your order. One cheeseburger, no onions. Two large fries. One vanilla shake. Pay when you pick it up. Shall I place it?",
		"Hello. Yes. I want a pizza. Wait. Make that a salad. Thank you. No onions.",
		"Nothing was ordered. Goodbye.",
		"Can I have a large coffee. Can I have a large salad.",
	} {
		got := transcribe(t, speechtest.Say(t, text), "yes", "no", "cheeseburger", "fries", "onions", "salad")
		for sentence := range strings.SplitSeq(text, ". ") {
			words := strings.Fields(bare(sentence))
			if last := words[len(words)-1]; !strings.Contains(got, last) {
				t.Errorf("%q is missing from %q", sentence, got)
			}
		}
	}
}

func TestNoiseHasNoWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, level := range []float64{0, 0.003, 0.03, 0.3} {
		for _, smooth := range []float64{0, 0.9} {
			samples, last := make([]float32, audio.Rate), 0.0
			for i := range samples {
				last = smooth*last + (1-smooth)*level*random.NormFloat64()
				samples[i] = float32(last)
			}
			burst := slices.Concat(silence(time.Second), audio.Encode(audio.PCM(samples)))
			if got := transcribe(t, burst, "yes", "no"); got != "" {
				t.Errorf("heard %q in noise at %v", got, level)
			}
		}
	}
}

func dial(t *testing.T, url string, header http.Header) (*websocket.Conn, int) {
	t.Helper()
	conn, resp, err := websocket.DefaultDialer.Dial(url, header)
	if resp == nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if conn != nil {
		t.Cleanup(func() { _ = conn.Close() })
	}
	return conn, resp.StatusCode
}

const format = "?encoding=mulaw&sample_rate=8000"

func TestASentenceInPiecesIsHeardOnceWithItsTimes(t *testing.T) {
	url, _ := speechtest.URLs(t)
	conn, _ := dial(t, url+format+"&endpointing=false", nil)
	sent := 0
	for _, piece := range []string{"i would like a large pizza with", "extra cheese", "and onions"} {
		speech := speechtest.Say(t, piece+",")
		from, to := audio.Duration(sent).Seconds()+0.3, audio.Duration(sent+len(speech)).Seconds()+0.3
		clip := slices.Concat(silence(300*time.Millisecond), speech, silence(200*time.Millisecond))
		sent += len(clip)
		var r struct {
			Channel struct {
				Alternatives [1]struct {
					Transcript string
					Words      []struct{ Start, End, Confidence float64 }
				}
			}
		}
		if err := errors.Join(conn.WriteMessage(websocket.BinaryMessage, clip), conn.WriteJSON(map[string]string{"type": "Finalize"}), conn.ReadJSON(&r)); err != nil {
			t.Fatal(err)
		}
		got := r.Channel.Alternatives[0]
		if got.Transcript != piece {
			t.Errorf("said %q, heard %q", piece, got.Transcript)
		}
		at := from - 0.02
		for _, w := range got.Words {
			if w.Start < at || w.End < w.Start || w.End > to+0.02 || w.Confidence <= 0 || w.Confidence > 1 {
				t.Errorf("%q, said from %.2f to %.2f, has the word %+v", piece, from, to, w)
			}
			at = w.End
		}
	}
}

func TestKeyLimitsAndStop(t *testing.T) {
	s, err := local.Start(t.Context(), "", speech.Config{Key: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Stop()
	listen, speak := s.STTURL+format, s.TTSURL+"?cartesia_version=2026-08-14"
	for _, url := range []string{listen, speak} {
		if _, status := dial(t, url, http.Header{"Authorization": {"Token wrong"}}); status != http.StatusUnauthorized {
			t.Errorf("%s with a wrong key: %d", url, status)
		}
	}
	key := http.Header{"Authorization": {"Token secret"}}
	conn, _ := dial(t, listen, key)
	for range 255 {
		dial(t, speak, http.Header{"X-Api-Key": {"secret"}})
	}
	if _, status := dial(t, listen, key); status != http.StatusTooManyRequests {
		t.Errorf("socket 257: %d", status)
	}
	s.Stop()
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
		t.Errorf("after Stop: %v", err)
	}
}

func TestAnOversizedMessageEndsItsSocket(t *testing.T) {
	url, _ := speechtest.URLs(t)
	conn, _ := dial(t, url+format, nil)
	_ = conn.WriteMessage(websocket.BinaryMessage, make([]byte, 1<<20+1))
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkTurn times each half of a turn, through the sockets, beside the length of the speech itself.
func BenchmarkTurn(b *testing.B) {
	const text = "Can I get a large pizza with mushrooms and no onions?"
	order, yes := speechtest.Say(b, text), speechtest.Say(b, "Yes.")
	for _, c := range []struct {
		name   string
		speech []byte
		work   func()
	}{
		{"hear an order", order, func() { transcribe(b, order, "pizza", "mushrooms", "onions") }},
		{"hear yes", yes, func() { transcribe(b, yes, "yes", "no") }},
		{"say a sentence", order, func() { speechtest.Say(b, text) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
			b.ReportMetric(float64(audio.Duration(len(c.speech)).Milliseconds()), "ms-of-speech")
		})
	}
}
