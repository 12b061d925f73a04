package voice

import (
	"flag"
	"os"
	"strings"
	"testing"

	"voiced/internal/speech/speechtest"
	"voiced/stt"
	"voiced/stt/deepgram"
)

var remake = flag.Bool("remake", false, "synthesise the recordings again")

// The recordings must say their text, as judged by real recognition.
func TestRecordings(t *testing.T) {
	url, _ := speechtest.URLs(t)
	recognizer, err := deepgram.New(deepgram.Config{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		file     string
		transfer bool
		ending   string
	}{{"call-again", false, "again in a few minutes"}, {"hold", true, "member of staff"}} {
		recording := Apology(c.transfer)
		if *remake {
			recording.Audio = speechtest.Say(t, recording.Text)
			if err := os.WriteFile("recordings/"+c.file+".ulaw", recording.Audio, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		heard, err := stt.Transcribe(t.Context(), recognizer, recording.Audio, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"trouble with our system", c.ending} {
			if !strings.Contains(heard, want) || !strings.Contains(recording.Text, want) {
				t.Errorf("%s says %q for the text %q; want %q in both", c.file, heard, recording.Text, want)
			}
		}
	}
}
