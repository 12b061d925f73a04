package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"voiced/internal/load/standin"
)

func (t *trial) relay(ctx context.Context) error {
	return t.launch(ctx, t.Core, nil, filepath.Join(t.Bin, "relay"), "-listen", t.address, "-stt", "ws://"+t.vendors+standin.STTPath)
}

func (t *trial) pipecatDefault(ctx context.Context) error { return t.pipecat(ctx) }
func (t *trial) pipecatTuned(ctx context.Context) error   { return t.pipecat(ctx, "--tuned") }

func (t *trial) pipecat(ctx context.Context, flags ...string) error {
	install := exec.CommandContext(ctx, filepath.Join(t.Source, "pipecat", "install"))
	install.Stderr = os.Stderr
	python, err := install.Output()
	if err != nil {
		return fmt.Errorf("install Pipecat: %w", err)
	}
	command := []string{strings.TrimSpace(string(python)), filepath.Join(t.Source, "pipecat", "bot.py"), "--listen", t.address, "--vendors", t.vendors}
	return t.launch(ctx, t.Core, nil, append(command, flags...)...)
}
