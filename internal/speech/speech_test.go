package speech_test

import (
	"strings"
	"testing"

	"voiced/internal/speech/speechtest"
	"voiced/stt"
	"voiced/stt/deepgram"
)

func transcribe(t *testing.T, mulaw []byte, terms ...string) string {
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
	return strings.ToLower(strings.NewReplacer(",", "", ".", "", "?", "", "!", "").Replace(text))
}

func TestWhatIsSaidIsHeard(t *testing.T) {
	for _, text := range []string{"yes", "no", "that's all", "can i get a large pizza with mushrooms and no onions"} {
		if got := transcribe(t, speechtest.Say(t, text), "yes", "no", "that's all"); got != text {
			t.Errorf("said %q, heard %q", text, got)
		}
	}
}
