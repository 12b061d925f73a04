package main

import (
	"context"
	"fmt"
	"log/slog"

	"voiced/internal/speech/local"
)

type speechCmd struct {
	speechFlags
	Listen       string `default:"127.0.0.1:8090" env:"VOICED_SPEECH_LISTEN" placeholder:"ADDR" help:"Address to listen on (${default})."`
	Key          string `env:"VOICED_SPEECH_KEY" help:"Key that clients must present."`
	DownloadOnly bool   `env:"VOICED_SPEECH_DOWNLOAD_ONLY" help:"Install the programs and models, then exit."`
}

func (c *speechCmd) Run(ctx context.Context) error {
	cfg := c.speechConfig(slog.Default())
	cfg.Key = c.Key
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
