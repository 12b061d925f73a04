package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"voiced/internal/app"
	"voiced/internal/devstack"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/semantic"
	"voiced/internal/speech"
	"voiced/internal/store"
)

// semanticFlags turn search by meaning on in a rehearsal.
type semanticFlags struct {
	Semantic    bool   `env:"VOICED_SEMANTIC" help:"Also search the menu and its facts by meaning, as a server with embeddings does."`
	DatabaseURL string `env:"VOICED_DATABASE_URL" placeholder:"URL" help:"Where --semantic keeps embeddings. By default, a throw-away database."`
	app.EmbedSettings
}

// rehearsalBranch can be no real branch's id.
const rehearsalBranch = "(eval)"

// searchByMeaning embeds the runner's menu, if that is asked for. Its stop is to be called even after an error.
func (f semanticFlags) searchByMeaning(ctx context.Context, runner *eval.Runner, local speech.Config) (stop func(), err error) {
	var stops []func()
	stop = func() {
		for _, stop := range slices.Backward(stops) {
			stop()
		}
	}
	if !f.Semantic {
		return stop, nil
	}
	f.EmbedURL = cmp.Or(f.EmbedURL, app.EmbedLocal)
	model, err := f.Embedder(local)
	if model == nil {
		return stop, cmp.Or(err, errors.New("--semantic needs a model, and VOICED_EMBED_URL is 'off'"))
	}
	stops = append(stops, model.Close)
	if f.DatabaseURL == "" {
		dir, err := os.MkdirTemp("", "voiced-eval-")
		if err != nil {
			return stop, err
		}
		stops = append(stops, func() { _ = os.RemoveAll(dir) })
		postgres, err := devstack.StartPostgres(ctx, dir, os.Stderr)
		if err != nil {
			return stop, err
		}
		f.DatabaseURL, stops = postgres.URL(), append(stops, func() { _ = postgres.Stop() })
	}
	db, err := store.Open(ctx, f.DatabaseURL)
	if err != nil {
		return stop, err
	}
	stops = append(stops, db.Close)
	index := semantic.New(db, model, slog.Default())
	if err := index.Sync(ctx, rehearsalBranch, runner.Menu); err != nil {
		return stop, fmt.Errorf("embed the menu: %w", err)
	}
	runner.Refiners = append(runner.Refiners, func(a *dialog.Agent) dialog.Refiner { return a.ByMeaning(index.Search(rehearsalBranch, a.Menu())) })
	return stop, nil
}
