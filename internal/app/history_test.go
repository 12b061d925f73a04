package app_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/speech/speechtest"
)

func TestATurnsDelayIsKeptWithItsWords(t *testing.T) {
	s := startServer(t)
	s.typist(t).types("a cheeseburger", "that's all")
	var list struct{ Calls []struct{ ID string } }
	s.get(t, "/api/v1/branches/demo/calls", &list)
	var timed []string
	for deadline := time.Now().Add(time.Minute); len(timed) < 2 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var call struct {
			Steps []struct {
				Heard   string
				Latency *struct{}
			}
		}
		s.get(t, "/api/v1/branches/demo/calls/"+list.Calls[0].ID, &call)
		timed = nil
		for _, step := range call.Steps {
			if step.Latency != nil {
				timed = append(timed, step.Heard)
			}
		}
	}
	if !slices.Equal(timed, []string{"a cheeseburger", "that's all"}) {
		t.Errorf("the timed turns are %q", timed)
	}
}

func TestASpokenTrialOrderIsUnderstood(t *testing.T) {
	s := startServer(t)
	quiet := bytes.Repeat([]byte{audio.Silence}, audio.Bytes(600*time.Millisecond))
	clip := slices.Concat(quiet, speechtest.Say(t, "I would like two cheeseburgers."), quiet)
	var wav bytes.Buffer
	must(t, audio.WriteWAV(&wav, clip))
	microphone := filepath.Join(t.TempDir(), "microphone.wav")
	must(t, os.WriteFile(microphone, wav.Bytes(), 0o644))

	tab := browsertest.Open(t, browsertest.Microphone(microphone)...)
	tab.Go(s.URL + "/login?token=" + s.Token)
	tab.WaitFor("#connection", "Live")
	tab.Go(s.URL + "/menu/try")
	tab.Click("#speak")
	tab.Wait(`Number(document.getElementById("speak").dataset.seconds) >= 4`)
	tab.Click("#speak")
	tab.WaitFor("#ticket", "2 × ")
	if orders := s.orders(t); len(orders) > 0 {
		t.Errorf("a trial placed %+v", orders)
	}
}
