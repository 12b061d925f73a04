package semantic_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"voiced/internal/answer"
	"voiced/internal/answer/answertest"
	"voiced/internal/dialog"
	"voiced/internal/embed"
	"voiced/internal/semantic"
	"voiced/internal/speech"
	"voiced/internal/store/storetest"
	"voiced/menu"
	"voiced/retrieval"
)

var quiet = slog.New(slog.DiscardHandler)

func miniLM(t testing.TB) embed.Embedder {
	t.Helper()
	model := embed.NewLocal(speech.Config{})
	t.Cleanup(model.Close)
	return model
}

// synced is an index in which the branch "main" has a menu.
func synced(t testing.TB, m *menu.Menu) *semantic.Index {
	t.Helper()
	return syncedWith(t, m, miniLM(t))
}

func syncedWith(t testing.TB, m *menu.Menu, model embed.Embedder) *semantic.Index {
	t.Helper()
	index := semantic.New(storetest.Open(t, storetest.Database(t)), model, quiet)
	storetest.Must(t, index.Sync(t.Context(), "main", m))
	return index
}

func nearest(ctx context.Context, search dialog.Meaning, phrase string) (entries []retrieval.Entry) {
	for _, near := range search.Entries(ctx, phrase) {
		entries = append(entries, near.Entry)
	}
	return entries
}

// watched is a model that notes what it is asked, and fails or stalls on cue.
type watched struct {
	embed.Embedder

	mu    sync.Mutex
	texts []string
	// before, if set, runs ahead of each request.
	before func(ctx context.Context, texts []string) error
}

var errDown = errors.New("the model is down")

func (w *watched) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	w.mu.Lock()
	w.texts = append(w.texts, texts...)
	before := w.before
	w.mu.Unlock()
	if before != nil {
		if err := before(ctx, texts); err != nil {
			return nil, err
		}
	}
	return w.Embedder.Embed(ctx, texts)
}

func (w *watched) cue(before func(context.Context, []string) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.before = before
}

// count is how many of the texts that it was asked for have some words.
func (w *watched) count(words string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(w.texts), func(text string) bool { return !strings.Contains(text, words) }))
}

type phrase struct{ kind, text, sku string }

func phrases(t testing.TB) (all []phrase) {
	t.Helper()
	for line := range strings.Lines(string(answertest.Read(t, "phrases.tsv"))) {
		fields := append(strings.Split(strings.TrimSpace(line), "\t"), "")
		all = append(all, phrase{fields[0], fields[1], fields[2]})
	}
	return all
}

// patient waits past the call's deadline, so that a busy machine changes no result.
type patient struct{ dialog.Meaning }

func (p patient) Passages(ctx context.Context, question string) []answer.Passage {
	return p.Meaning.Passages(context.WithoutCancel(ctx), question)
}

func (p patient) Entries(ctx context.Context, phrase string) []dialog.Near {
	return p.Meaning.Entries(context.WithoutCancel(ctx), phrase)
}
