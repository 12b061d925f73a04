package listen

import (
	"strings"
	"unicode"

	"voiced/internal/audio"
	"voiced/internal/speech/whisper"
)

var mono = [2]int{0, 1}

type results struct {
	Type         string  `json:"type"`
	ChannelIndex [2]int  `json:"channel_index"`
	Start        float64 `json:"start"`
	Duration     float64 `json:"duration"`
	finality
	Channel struct {
		Alternatives [1]alternative `json:"alternatives"`
	} `json:"channel"`
	Metadata provenance `json:"metadata"`
}

// provenance says what made a result. The vendor's SDK requires every field.
type provenance struct {
	RequestID string    `json:"request_id"`
	ModelUUID string    `json:"model_uuid"`
	ModelInfo modelInfo `json:"model_info"`
}

type modelInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Arch    string `json:"arch"`
}

func provenanceOf(requestID string) provenance {
	return provenance{requestID, "00000000-0000-0000-0000-000000000000", modelInfo{"voiced", "1", "whisper"}}
}

type finality struct {
	IsFinal      bool `json:"is_final"`
	SpeechFinal  bool `json:"speech_final"`
	FromFinalize bool `json:"from_finalize"`
}

type alternative struct {
	Transcript string  `json:"transcript"`
	Confidence float64 `json:"confidence"`
	Words      []word  `json:"words"`
}

type word struct {
	Word       string  `json:"word"`
	Start      float64 `json:"start"`
	End        float64 `json:"end"`
	Confidence float64 `json:"confidence"`
	Punctuated string  `json:"punctuated_word,omitempty"`
}

type speechStarted struct {
	Type      string  `json:"type"`
	Channel   [2]int  `json:"channel"`
	Timestamp float64 `json:"timestamp"`
}

type utteranceEnd struct {
	Type        string  `json:"type"`
	Channel     [2]int  `json:"channel"`
	LastWordEnd float64 `json:"last_word_end"`
}

type metadata struct {
	Type      string  `json:"type"`
	RequestID string  `json:"request_id"`
	SHA256    string  `json:"sha256"`
	Created   string  `json:"created"`
	Duration  float64 `json:"duration"`
	Channels  int     `json:"channels"`
	// TransactionKey has no meaning left, but the vendor's SDK requires it.
	TransactionKey string `json:"transaction_key"`
}

func seconds(bytes int) float64 { return float64(bytes) / audio.Rate }

// newAlternative reports words that were timed from the offset origin. Their times are kept within voice.
func newAlternative(words []whisper.Word, origin int, voice span, punctuate bool) alternative {
	a := alternative{Words: make([]word, len(words))}
	texts := make([]string, len(words))
	for i, w := range words {
		bare := strings.ToLower(strings.TrimRightFunc(w.Text, func(r rune) bool { return unicode.IsPunct(r) && r != '%' }))
		a.Words[i] = word{
			Word:       bare,
			Start:      seconds(voice.clamp(origin + audio.Bytes(w.Start))),
			End:        seconds(voice.clamp(origin + audio.Bytes(w.End))),
			Confidence: w.Confidence,
		}
		texts[i] = bare
		if punctuate {
			a.Words[i].Punctuated, texts[i] = w.Text, w.Text
		}
		a.Confidence += w.Confidence / float64(len(words))
	}
	a.Transcript = strings.Join(texts, " ")
	return a
}
