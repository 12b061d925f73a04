// Package speechtest gives tests the real local speech server, and a caller's voice.
package speechtest

import (
	"bytes"
	"context"
	"os"
	"sync"
	"testing"

	"voiced/internal/speech"
	"voiced/internal/speech/local"
	"voiced/tts"
	"voiced/tts/cartesia"
)

// server is shared by every test in the binary, and ends with it.
var server = sync.OnceValues(func() (*local.Speech, error) {
	return local.Start(context.Background(), "", speech.Config{Progress: os.Stderr})
})

// URLs returns the ws:// endpoints of recognition and synthesis.
func URLs(t testing.TB) (sttURL, ttsURL string) {
	t.Helper()
	s, err := server()
	if err != nil {
		t.Fatal(err)
	}
	return s.STTURL, s.TTSURL
}

// Say returns text spoken as 8 kHz mu-law, with no silence around it. The same text always sounds the same.
func Say(t testing.TB, text string) []byte {
	t.Helper()
	_, url := URLs(t)
	voice, err := cartesia.New(cartesia.Config{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	defer voice.Close()
	var mulaw bytes.Buffer
	if err := voice.Synthesize(t.Context(), &mulaw, tts.Request{Text: text}); err != nil {
		t.Fatal(err)
	}
	return mulaw.Bytes()
}
