package main

import (
	"context"
	"fmt"
	"log/slog"

	"voiced/internal/dialog"
	"voiced/internal/menucheck"
	"voiced/internal/speech/local"
	"voiced/menu"
	"voiced/stt/deepgram"
	"voiced/tts/cartesia"
)

// spokenFlags are those of menu check that have it speak the names.
type spokenFlags struct {
	Spoken bool   `env:"VOICED_SPOKEN" help:"Also say each name through local speech, at phone quality."`
	Sample uint   `env:"VOICED_SAMPLE" default:"60" placeholder:"N" help:"How many items --spoken tries, or 0 for all."`
	Seed   uint64 `env:"VOICED_SEED" default:"1" placeholder:"N" help:"Picks the sample."`
	speechFlags
}

// checkSpoken prints each name that did not order its item, and the shares.
func (f spokenFlags) checkSpoken(ctx context.Context, m *menu.Menu) error {
	server, err := local.Start(ctx, "127.0.0.1:0", f.speechConfig(slog.New(slog.DiscardHandler)))
	if err != nil {
		return err
	}
	defer server.Stop()
	recognizer, err := deepgram.New(deepgram.Config{URL: server.STTURL})
	if err != nil {
		return err
	}
	voice, err := cartesia.New(cartesia.Config{URL: server.TTSURL})
	if err != nil {
		return err
	}
	defer voice.Close()

	speech, agent := menucheck.Speech{Voice: voice, Recognizer: recognizer}, dialog.NewAgent(m)
	items, counts := menucheck.Sample(m, int(f.Sample), f.Seed), map[menucheck.Outcome]int{}
	fmt.Printf("\nSaying %d of the %d names.\n", len(items), len(m.Items))
	for _, item := range items {
		trial, err := speech.Order(ctx, agent, item)
		if err != nil {
			return err
		}
		if counts[trial.Outcome]++; trial.Outcome != menucheck.Ordered {
			fmt.Printf("%s (%s)\n  %s: heard as %q, which gets %q\n", item.Name, item.SKU, trial.Outcome, trial.Heard, trial.Reply)
		}
	}
	fmt.Printf("%d of %d spoken names (%.1f%%) order their item at once. The agent asks about %d, and gets %d wrong without asking.\n",
		counts[menucheck.Ordered], len(items), 100*float64(counts[menucheck.Ordered])/float64(len(items)), counts[menucheck.Asked], counts[menucheck.Wrong])
	return nil
}
