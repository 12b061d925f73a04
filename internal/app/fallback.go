package app

import (
	"fmt"

	"voiced/internal/failover"
	"voiced/internal/observe"
	"voiced/internal/voice"
	"voiced/stt/deepgram"
	"voiced/tts/cartesia"
)

// FallbackSettings name the speech services that take over while the first ones fail.
type FallbackSettings struct {
	STTFallbackURL string `name:"stt-fallback-url" env:"VOICED_STT_FALLBACK_URL" placeholder:"URL" help:"A second recogniser, for while the first fails."`
	STTFallbackKey string `name:"stt-fallback-key" env:"VOICED_STT_FALLBACK_KEY" placeholder:"KEY" help:"The second recogniser's key."`
	TTSFallbackURL string `name:"tts-fallback-url" env:"VOICED_TTS_FALLBACK_URL" placeholder:"URL" help:"A second voice, for while the first fails."`
	TTSFallbackKey string `name:"tts-fallback-key" env:"VOICED_TTS_FALLBACK_KEY" placeholder:"KEY" help:"The second voice's key."`
}

func (a *App) openFallbacks(speaker *voice.Voice) error {
	if a.cfg.STTFallbackURL != "" {
		second, err := deepgram.New(deepgram.Config{URL: a.cfg.STTFallbackURL, Key: a.cfg.STTFallbackKey})
		if err != nil {
			return fmt.Errorf("VOICED_STT_FALLBACK_URL: %w", err)
		}
		pair := failover.NewRecognizer(a.speech.Recognizer, a.metrics.Recognizer(observe.STTFallback, second), a.cfg.Log)
		a.speech.Recognizer, a.closers = pair, append(a.closers, pair.Close)
	}
	if a.cfg.TTSFallbackURL != "" {
		synthesizer, err := cartesia.New(cartesia.Config{URL: a.cfg.TTSFallbackURL, Key: a.cfg.TTSFallbackKey})
		if err != nil {
			return fmt.Errorf("VOICED_TTS_FALLBACK_URL: %w", err)
		}
		second := voice.New(a.metrics.Synthesizer(observe.TTSFallback, synthesizer), voice.Config{Log: a.cfg.Log})
		pair := failover.NewVoice(speaker, second, a.cfg.Log)
		a.speech.Voice, a.closers = pair, append(a.closers, func() { _ = synthesizer.Close() }, second.Close, pair.Close)
	}
	return nil
}
