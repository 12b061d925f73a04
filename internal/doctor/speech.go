package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/stt"
	"voiced/stt/deepgram"
	"voiced/tts"
	"voiced/tts/cartesia"
)

const phrase = "I would like some chicken and rice, please."

// heardRight allows for one slip.
func heardRight(heard string) bool {
	missed := 0
	for _, word := range []string{"like", "chicken", "rice", "please"} {
		if !strings.Contains(strings.ToLower(heard), word) {
			missed++
		}
	}
	return missed <= 1
}

// speech has each voice say the phrase, and each recogniser hear every clip.
func (d *doctor) speech(ctx context.Context) Report {
	var clips [2][]byte
	voice := func(i int, name, setting string, cfg cartesia.Config) func() Report {
		return d.service(ctx, name, setting, cfg.URL, i == 0, func(ctx context.Context) (r Result) {
			clips[i], r = d.say(ctx, setting, cfg)
			return r
		})
	}
	recognizer := func(first bool, name, setting string, cfg deepgram.Config) func() Report {
		return d.service(ctx, name, setting, cfg.URL, first, func(ctx context.Context) Result { return d.hear(ctx, setting, cfg, clips) })
	}
	voices := together(
		voice(0, "voice", "VOICED_TTS", d.Voice()),
		voice(1, "second voice", "VOICED_TTS_FALLBACK", cartesia.Config{URL: d.TTSFallbackURL, Key: d.TTSFallbackKey}),
	)
	return append(voices, together(
		recognizer(true, "recogniser", "VOICED_STT", deepgram.Config{URL: d.STTURL, Key: d.STTKey}),
		recognizer(false, "second recogniser", "VOICED_STT_FALLBACK", deepgram.Config{URL: d.STTFallbackURL, Key: d.STTFallbackKey}),
	)...)
}

// service checks one that is set. Its settings start with setting.
func (d *doctor) service(ctx context.Context, name, setting, url string, needed bool, run func(context.Context) Result) func() Report {
	return func() Report {
		switch {
		case url != "":
			return Report{d.check(ctx, name, run)}
		case needed:
			return Report{failed(setting+"_URL is not set",
				"Give the doctor the one that the server has. If it has none, set it to a vendor or to `voiced speech`, or start `voiced dev`, which runs its own.").of(name)}
		}
		return nil
	}
}

func fixService(setting string) string {
	return fmt.Sprintf("See that the service is running, and that %[1]s_URL and %[1]s_KEY are right.", setting)
}

func (d *doctor) say(ctx context.Context, setting string, cfg cartesia.Config) ([]byte, Result) {
	voice, err := cartesia.New(cfg)
	if err != nil {
		return nil, failed(d.cause(err), fixService(setting))
	}
	defer voice.Close()
	var clip bytes.Buffer
	if err = voice.Synthesize(ctx, &clip, tts.Request{Text: phrase}); err == nil && bytes.Count(clip.Bytes(), []byte{audio.Silence}) == clip.Len() {
		err = errors.New("it made no sound")
	}
	if err != nil {
		return nil, failed(d.cause(err), fixService(setting))
	}
	return clip.Bytes(), ok(fmt.Sprintf("it said %q", phrase))
}

func (d *doctor) hear(ctx context.Context, setting string, cfg deepgram.Config, clips [2][]byte) Result {
	recognizer, err := deepgram.New(cfg)
	if err != nil {
		return failed(d.cause(err), fixService(setting))
	}
	if clips[0] == nil && clips[1] == nil {
		stream, err := recognizer.Open(ctx, stt.Options{Clip: true})
		if err != nil {
			return failed(d.cause(err), fixService(setting))
		}
		_ = stream.Close() // Nothing was sent.
		return skipped("it connects, but no voice made a phrase for it to hear", "Fix the voice first.")
	}
	var heard string
	pause := bytes.Repeat([]byte{audio.Silence}, 25*audio.FrameBytes)
	for i, voice := range []string{"the voice", "the second voice"} {
		if clips[i] == nil {
			continue
		}
		if heard, err = stt.Transcribe(ctx, recognizer, bytes.Join([][]byte{clips[i], pause}, nil), nil); err != nil {
			return failed(d.cause(err), fixService(setting))
		}
		if !heardRight(heard) {
			return failed(fmt.Sprintf("%s said %q, and it heard %.100q", voice, phrase, heard), "See that both are English models, and that they use 8 kHz mu-law.")
		}
	}
	return ok(fmt.Sprintf("it heard %.100q", heard))
}

func (d *doctor) languageModel(ctx context.Context) Result {
	const fix = "See that VOICED_LLM_URL, VOICED_LLM_MODEL and VOICED_LLM_KEY are right, or unset them."
	model, err := d.LanguageModel(slog.New(slog.DiscardHandler), nil)
	if err != nil {
		return failed(d.cause(err), fix)
	} else if model == nil {
		return skipped("there is none", "Calls need none. VOICED_LLM_URL adds one, for turns that the parser cannot settle.")
	}
	defer model.Close()
	began := time.Now()
	if err := model.Check(ctx); err != nil {
		return failed(err.Error(), fix)
	}
	took := time.Since(began)
	if d.LLMTimeout > 0 && took > d.LLMTimeout {
		return warning(fmt.Sprintf("it answered in %d ms, and a turn waits only %v", took.Milliseconds(), d.LLMTimeout), "If it is this slow again, use a quicker model, or raise VOICED_LLM_TIMEOUT.")
	}
	return ok(fmt.Sprintf("it answered in %d ms", took.Milliseconds()))
}
