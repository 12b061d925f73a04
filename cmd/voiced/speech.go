package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"voiced/internal/speech"
	"voiced/internal/speech/local"
)

type speechCmd struct {
	Listen       string `default:"127.0.0.1:8090" env:"VOICED_SPEECH_LISTEN" placeholder:"ADDR" help:"Address to listen on (${default})."`
	Whisper      string `default:"base" enum:"tiny,base,small" env:"VOICED_SPEECH_WHISPER" help:"Size of the recognition model: ${enum}."`
	Models       string `type:"path" env:"VOICED_SPEECH_MODELS" placeholder:"DIR" help:"Folder of models, in place of the cache folder. Missing ones are downloaded into it."`
	Key          string `env:"VOICED_SPEECH_KEY" help:"Key that clients must present."`
	DownloadOnly bool   `env:"VOICED_SPEECH_DOWNLOAD_ONLY" help:"Install the programs and models, then exit."`
}

func (c *speechCmd) Run(ctx context.Context) error {
	cfg := speech.Config{ModelDir: c.Models, Whisper: c.Whisper, Key: c.Key, Progress: os.Stderr, Log: slog.Default()}
	if c.DownloadOnly {
		return local.Download(ctx, cfg)
	}
	server, err := local.Start(ctx, c.Listen, cfg)
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Printf("VOICED_STT_URL=%s\nVOICED_TTS_URL=%s\n", server.STTURL, server.TTSURL)
	return server.Wait(ctx)
}
