package app

import (
	"context"
	"errors"
	"fmt"

	"voiced/internal/embed"
	"voiced/internal/semantic"
	"voiced/internal/speech"
)

// The values of VOICED_EMBED_URL that are not URLs.
const (
	EmbedLocal = "local"
	embedOff   = "off"
)

// EmbedSettings choose the model with which menus are searched by meaning.
type EmbedSettings struct {
	EmbedURL   string `name:"embed-url" env:"VOICED_EMBED_URL" placeholder:"URL" help:"The model for search by meaning: an OpenAI-compatible endpoint, 'local' or 'off'."`
	EmbedKey   string `name:"embed-key" env:"VOICED_EMBED_KEY" placeholder:"KEY" help:"That endpoint's key."`
	EmbedModel string `name:"embed-model" env:"VOICED_EMBED_MODEL" placeholder:"NAME" help:"That endpoint's embedding model."`
}

// Embedder returns the chosen model, or nil if there is none. It does no I/O.
func (s EmbedSettings) Embedder(local speech.Config) (embed.Embedder, error) {
	switch {
	case s.EmbedURL == embedOff:
		return nil, nil
	case (s.EmbedURL == "" || s.EmbedURL == EmbedLocal) && s.EmbedKey+s.EmbedModel != "":
		return nil, errors.New("VOICED_EMBED_KEY and VOICED_EMBED_MODEL need an endpoint's URL in VOICED_EMBED_URL")
	case s.EmbedURL == "":
		return nil, nil
	case s.EmbedURL == EmbedLocal:
		return embed.NewLocal(local), nil
	}
	remote, err := embed.NewRemote(s.EmbedURL, s.EmbedKey, s.EmbedModel)
	if err != nil {
		return nil, fmt.Errorf("VOICED_EMBED_URL is not 'local' or 'off', and %w", err)
	}
	if s.EmbedModel == "" {
		return nil, errors.New("VOICED_EMBED_URL needs VOICED_EMBED_MODEL, the name of the endpoint's embedding model")
	}
	return remote, nil
}

// CheckEmbed names a fault in the settings.
func (s EmbedSettings) CheckEmbed() error {
	_, err := s.Embedder(speech.Config{})
	return err
}

func (a *App) openMeaning() error {
	model, err := a.cfg.Embedder(speech.Config{ModelDir: a.cfg.ModelDir})
	if model != nil {
		a.meaning, a.closers = semantic.New(a.store, model, a.cfg.Log), append(a.closers, model.Close)
	}
	return err
}

// embedMenus keeps the menus searchable by meaning until ctx ends.
func (a *App) embedMenus(ctx context.Context) {
	if a.meaning != nil {
		a.meaning.Follow(ctx)
	}
}
