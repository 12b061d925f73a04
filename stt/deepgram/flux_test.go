package deepgram

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/audio"
	"voiced/internal/speechws/fluxtest"
	"voiced/internal/speechws/wstest"
	"voiced/stt"
)

func fluxClient(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	c, err := New(Config{URL: "ws://vendor.test/v2/listen", Key: fluxtest.Key})
	if err != nil {
		t.Fatal(err)
	}
	c.endpoint.NetDial = wstest.Serve(t, handler)
	return c
}

func openFlux(t *testing.T, vendor *fluxtest.Vendor) stt.Stream {
	t.Helper()
	s, err := fluxClient(t, vendor.ServeHTTP).Open(t.Context(), stt.Options{KeyTerms: []string{"gyro"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func silence(d time.Duration) []byte { return bytes.Repeat([]byte{audio.Silence}, audio.Bytes(d)) }

// story returns the events up to the stream's end, without repeats.
func story(s stt.Stream) (events []string, err error) {
	names := map[stt.EventKind]string{stt.Partial: "partial", stt.Final: "final", stt.Pause: "pause", stt.Eager: "eager"}
	for {
		e, err := s.Recv()
		if err != nil {
			return events, err
		}
		if e.Unhurried != (e.Kind == stt.Partial && e.Text != "") {
			return nil, fmt.Errorf("%+v is wrongly marked", e)
		}
		if e.Kind != stt.Partial || e.Text != "" {
			if told := strings.TrimSpace(names[e.Kind] + " " + e.Text); e.Kind != stt.Partial || !slices.Contains(events, told) {
				events = append(events, told)
			}
		}
	}
}

func TestFluxGivesAFinalOnlyAtTheEndOfATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openFlux(t, new(fluxtest.Vendor))
		time.Sleep(3 * time.Minute) // pings hold it open
		err := errors.Join(s.Send(nil), s.Send(fluxtest.Say("goodbye")), s.Send(silence(fluxtest.EagerAfter)), s.Finalize(),
			s.Send(fluxtest.Say("wait")), s.Send(silence(time.Second)), s.Send(fluxtest.Say("fries")), s.CloseSend())
		if err != nil {
			t.Fatal(err)
		}
		got, err := story(s)
		want := []string{"partial goodbye", "eager", "partial goodbye wait", "eager", "final goodbye wait", "pause", "partial fries", "final fries"}
		got = slices.DeleteFunc(got, func(e string) bool { return e == "final" }) // the silence may answer Finalize
		if !slices.Equal(got, want) || !errors.Is(err, io.EOF) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestFluxSettlesASoundWithNoWords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openFlux(t, new(fluxtest.Vendor))
		if err := errors.Join(s.Send(silence(2*time.Second)), s.Finalize(), s.Send(silence(time.Second)), s.CloseSend()); err != nil {
			t.Fatal(err)
		}
		if got, _ := story(s); !slices.Equal(got, []string{"final"}) {
			t.Errorf("got %q, want one empty final", got)
		}
	})
}

func TestAMuteFluxStreamEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		vendor := new(fluxtest.Vendor)
		s, began := openFlux(t, vendor), time.Now()
		time.AfterFunc(time.Minute, func() { vendor.Mute.Store(true) })
		go func() {
			for s.Send(silence(audio.FrameTime)) == nil {
				time.Sleep(audio.FrameTime)
			}
		}()
		_, err := story(s)
		if took := time.Since(began) - time.Minute; !errors.Is(err, errFluxMute) || took < fluxMute*3/4 || took > fluxMute*3/2 {
			t.Errorf("got %v, %v after it went mute", err, took)
		}
		time.Sleep(time.Second)
	})
}

func TestFluxTranscribesAClip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clip := slices.Concat(fluxtest.Say("a gyro"), silence(time.Second), fluxtest.Say("please"))
		if got, err := stt.Transcribe(t.Context(), fluxClient(t, new(fluxtest.Vendor).ServeHTTP), clip, nil); got != "a gyro please" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func FuzzFluxMessages(f *testing.F) {
	f.Add(`{"type":"TurnInfo","event":"EndOfTurn","audio_window_start":9,"audio_window_end":1.4,"transcript":"Fries.","words":[{"word":"Fries."}]}`)
	f.Add(`{"type":"Error","code":"X","description":"no"}`)
	f.Fuzz(func(t *testing.T, message string) {
		events, _ := new(fluxStream).decode([]byte(message))
		for _, e := range events {
			if e.Start < 0 || e.End < e.Start {
				t.Errorf("%+v runs backwards", e)
			}
		}
	})
}
