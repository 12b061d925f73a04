// Package semantic searches a branch's menu by meaning, in pgvector, and keeps
// the menus' embeddings up to date. It only ever improves an answer: while it
// is slow, down or not yet ready, a search finds nothing.
package semantic

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"

	"voiced/internal/embed"
	"voiced/internal/store"
)

// mostSearches is how many run at once on a node. It leaves most of the
// database's connections, and of the processor, to the calls.
const mostSearches = 4

// Index is the embedded menus of every branch. It is safe for concurrent use.
type Index struct {
	store    *store.Store
	embedder embed.Embedder
	log      *slog.Logger

	model atomic.Pointer[model]
	slots chan struct{}
	// failing is true from a search that fails until one that works, so that an outage is logged once.
	failing atomic.Bool
}

// New does no I/O. Searches find nothing until Sync or Follow has run.
func New(s *store.Store, e embed.Embedder, log *slog.Logger) *Index {
	return &Index{store: s, embedder: e, log: log, slots: make(chan struct{}, mostSearches)}
}

// model is what is learned of an embedder by trying it.
type model struct {
	dimensions int
	// chance is the similarity of unrelated texts: near 0 for some models, and 0.7 for others.
	chance float64
}

// relevance puts a similarity on a scale that one floor fits, whatever the model.
func (m *model) relevance(similarity float64) float64 {
	return (similarity - m.chance) / (1 - m.chance)
}

var unrelated = []string{
	"How do I renew a passport?", "The violin has four strings.", "Glaciers carve deep valleys.", "two bowls of noodles",
	"Is the goalkeeper injured?", "A prime number has no divisors.", "blue cotton socks", "The printer is out of toner.",
}

func (x *Index) tryModel(ctx context.Context) error {
	if x.model.Load() != nil {
		return nil
	}
	vectors, err := x.embedder.Embed(ctx, unrelated)
	if err != nil {
		return err
	}
	var sum, pairs float64
	for i, a := range vectors {
		for _, b := range vectors[:i] {
			sum, pairs = sum+dot(a, b), pairs+1
		}
	}
	if sum/pairs > 0.98 {
		return fmt.Errorf("the model %s gives every text the same embedding", x.embedder.Model())
	}
	x.model.Store(&model{len(vectors[0]), max(0, sum/pairs)})
	return nil
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func (x *Index) scope(branchID, version string, k kind) store.ChunkScope {
	return store.ChunkScope{Branch: branchID, MenuVersion: version, Kind: string(k), Model: x.embedder.Model(), Dimensions: x.model.Load().dimensions}
}
