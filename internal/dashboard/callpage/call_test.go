package callpage

import (
	"bytes"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/order"
	"voiced/telephony"
)

func (s *site) answer() call {
	s.t.Helper()
	select {
	case c := <-s.calls:
		return c
	case <-time.After(time.Minute):
		s.t.Fatal("no call came")
		return call{}
	}
}

// next returns the next event that is audio, or the next that is not. It is zero after a hang-up.
func (c call) next(t *testing.T, sound bool) telephony.Event {
	t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case e, open := <-c.Events():
			if !open || (e.Kind == telephony.Audio) == sound {
				return e
			}
		case <-timeout:
			t.Fatal("nothing came from the page")
		}
	}
}

func (c call) expect(t *testing.T, kind telephony.EventKind, text string) {
	t.Helper()
	if e := c.next(t, false); e.Kind != kind || e.Text != text {
		t.Fatalf("got event %d %q, want %d %q", e.Kind, e.Text, kind, text)
	}
}

func (c call) show(t *testing.T, updates ...telephony.Update) {
	t.Helper()
	for _, u := range updates {
		noErrors(t, c.Line.(telephony.Display).Show(u))
	}
}

func noErrors(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func said(agent bool, text string) telephony.Update {
	return telephony.Update{Caption: &telephony.Caption{Agent: agent, Text: text}}
}

func guessed(text string) telephony.Update {
	return telephony.Update{Caption: &telephony.Caption{Text: text, Partial: true}}
}

func tone(hz float64, length time.Duration) []byte {
	pcm := make([]int16, audio.Bytes(length))
	for i := range pcm {
		pcm[i] = int16(8000 * math.Sin(2*math.Pi*hz*float64(i)/8000))
	}
	return audio.Encode(pcm)
}

// share is how much of a sound's power is at one pitch.
func share(mulaw []byte, hz float64) float64 {
	var at complex128
	power := 1.0
	for i, sample := range audio.Decode(mulaw) {
		at += cmplx.Rect(float64(sample), 2*math.Pi*hz*float64(i)/8000)
		power += float64(sample) * float64(sample)
	}
	return 2 * math.Pow(cmplx.Abs(at), 2) / float64(len(mulaw)) / power
}

func TestCallWithAMicrophone(t *testing.T) {
	s := newSite(t)
	var wav bytes.Buffer
	path := filepath.Join(t.TempDir(), "tone.wav")
	noErrors(t, audio.WriteWAV(&wav, bytes.Repeat(append(tone(0, 300*time.Millisecond), tone(1000, 200*time.Millisecond)...), 120)), os.WriteFile(path, wav.Bytes(), 0o644))
	tab := s.Open(browsertest.Open(t, browsertest.Microphone(path)...), "/")
	tab.Click("#call-button")
	c := s.answer()
	if got := c.Info().Branch; got != "quay" {
		t.Errorf("called %q", got)
	}
	for frames := 0; ; frames++ {
		frame := c.next(t, true).Audio
		if len(frame) != 160 || frames > 1500 {
			t.Fatalf("no tone by frame %d, which has %d bytes", frames, len(frame))
		}
		if share(frame, 1000) > 0.9 {
			break
		}
	}

	// A mark comes back only after its audio has had time to play, and marks keep their order.
	began := time.Now()
	noErrors(t, c.Play(tone(440, 500*time.Millisecond)), c.Mark("total"), c.Mark("end1"))
	c.expect(t, telephony.Played, "total")
	if took := time.Since(began); took < 500*time.Millisecond {
		t.Errorf("500 ms of audio was reported as played after %v", took)
	}
	c.expect(t, telephony.Played, "end1")
	tab.WaitFor("#call-status", "Listening")

	// Cleared audio does not hold up what follows, which would take longer than expect waits.
	noErrors(t, c.Play(tone(440, 80*time.Second)), c.Mark("dropped"))
	tab.WaitFor("#call-status", "Speaking")
	noErrors(t, c.Clear(), c.Mark("end2"))
	c.expect(t, telephony.Played, "end2")

	c.show(t, said(true, "Hello."), guessed("two"), guessed("two burr"))
	tab.WaitFor("#captions .partial", "two burr")
	c.show(t, telephony.Update{Cart: &telephony.Cart{Lines: order.Ticket(s.Menu, []order.Line{webtest.Fries}), Total: "3.00", Currency: "USD", Pending: true}})
	tab.WaitFor("#cart-number", "Waits for approval")
	cart := &telephony.Cart{Lines: order.Ticket(s.Menu, []order.Line{webtest.Burgers, {SKU: "ODD", Quantity: 1}}), Total: "32.00", Currency: "USD", Number: 7}
	c.show(t, said(false, "<i class=leak>two</i> burgers"), telephony.Update{Cart: cart})
	tab.WaitFor("#cart-number", "Placed as #7")
	webtest.WantTexts(t, tab, "#captions li", "Assistant: Hello.", "You: <i class=leak>two</i> burgers")
	webtest.WantTexts(t, tab, "#cart .price", "$28.00", "$4.00", "$32.00")
	webtest.WantTexts(t, tab, "#cart .without", "no onions")
	webtest.WantTexts(t, tab, ".leak")

	tab.Click("#mic-button")
	tab.Click("#keypad-button")
	tab.Click(`#keypad [value="#"]`)
	c.expect(t, telephony.Key, "#")
	for range 30 { // longer than a gap between the tones
		if frame := c.next(t, true).Audio; !bytes.Equal(frame, bytes.Repeat([]byte{audio.Silence}, 160)) {
			t.Fatalf("with the microphone off: %x", frame)
		}
	}
	tab.Click("#call-button")
	c.expect(t, 0, "")
	tab.WaitFor("#call-status", "Call ended")
}

func TestCallWithNoMicrophone(t *testing.T) {
	s := newSite(t)
	tab := s.Open(browsertest.Open(t, browsertest.RefusedMicrophone()...), "/")
	tab.Click("#call-button")
	tab.WaitFor("#call-notice", "The microphone is blocked")
	c := s.answer()
	c.show(t, said(true, "Hello."))
	tab.Type("#typed", "hi\r")
	if first := <-c.Events(); first.Kind != telephony.Typed || first.Text != "hi" {
		t.Errorf("the first event is %+v, want the typed turn and no audio", first)
	}
	c.hangUp()
	tab.WaitFor("#call-status", "Call ended")

	// Typing starts a call, and the turn waits for the answer.
	tab.Type("#typed", "two cokes\r")
	c = s.answer()
	c.show(t, said(true, "Hello again."))
	c.expect(t, telephony.Typed, "two cokes")
	webtest.WantTexts(t, tab, "#captions li", "Assistant: Hello again.")

	// The server ends a line that breaks its limit, which the box would not have let a person type.
	browsertest.Eval[string](tab, `document.getElementById("typed").value = "x".repeat(2001)`)
	browsertest.Eval[bool](tab, `document.getElementById("type-form").dispatchEvent(new Event("submit", {cancelable: true}))`)
	tab.WaitFor("#call-notice", "The line dropped. Please call again. The server said: a typed turn may have at most 2000")

	s.Stop()
	tab.WaitFor("#alarm", "Connection lost") // it moves the button down
	tab.Click("#call-button")
	tab.WaitFor("#call-notice", "could not be connected")
}
