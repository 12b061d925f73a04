package local

import (
	"context"

	"voiced/internal/devstack/programs"
	"voiced/internal/speech"
	"voiced/internal/speech/minilm"
	"voiced/internal/speech/onnx"
)

// Embedder loads the sentence embedder, and installs what it lacks. It uses cfg's folders, Runtime and Progress.
func Embedder(ctx context.Context, cfg speech.Config) (_ *minilm.Embedder, err error) {
	if err := onnx.Available(); err != nil {
		return nil, err
	}
	if cfg.CacheDir == "" {
		if cfg.CacheDir, err = programs.CacheDir(); err != nil {
			return nil, err
		}
	}
	if cfg.Runtime == "" {
		if cfg.Runtime, err = programs.Runtime(ctx, cfg.Progress); err != nil {
			return nil, err
		}
	}
	if err := onnx.Load(cfg.Runtime); err != nil {
		return nil, err
	}
	return minilm.Open(ctx, cfg.Store())
}
