package main

import (
	"log/slog"
	"os"

	"voiced/internal/speech"
)

// speechFlags are the flags of every command that can start local speech.
type speechFlags struct {
	Whisper string `default:"base" enum:"tiny,base,small" env:"VOICED_SPEECH_WHISPER" help:"Size of the local recognition model: ${enum}."`
	Models  string `type:"path" env:"VOICED_SPEECH_MODELS" placeholder:"DIR" help:"Folder of local models, in place of the cache folder. Missing ones are downloaded into it."`
}

func (f speechFlags) speechConfig(log *slog.Logger) speech.Config {
	return speech.Config{ModelDir: f.Models, Whisper: f.Whisper, Progress: os.Stderr, Log: log}
}
