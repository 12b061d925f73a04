package semantic

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"voiced/internal/answer"
	"voiced/internal/dialog"
	"voiced/internal/english"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/retrieval"
)

const (
	// searchTimeout ends a search that nobody waits for any more.
	searchTimeout = 5 * time.Second
	mostHits      = 10
	// mostRemembered is how many searches a call keeps the results of.
	mostRemembered = 32
)

// Search is one call's view of the index: its branch, and the version of the
// menu that it began on. It remembers results, so that a search that was begun
// on a partial transcript is not made again. The words go when the call does.
type Search struct {
	index    *Index
	branchID string
	menu     *menu.Menu

	mu      sync.Mutex
	results map[query]*result
}

type query struct {
	kind kind
	text string
}

type result struct {
	done chan struct{}
	hits []store.ChunkHit
}

// Search returns the search for one call. It does no I/O.
func (x *Index) Search(branchID string, m *menu.Menu) dialog.Meaning {
	return &Search{index: x, branchID: branchID, menu: m, results: map[query]*result{}}
}

// Passages implements answer.Finder.
func (s *Search) Passages(ctx context.Context, question string) []answer.Passage {
	var found []answer.Passage
	for _, hit := range s.find(ctx, passages, question) {
		if p := passageOf(s.menu, hit.Key); p != (answer.Passage{}) {
			p.Relevance = s.index.model.Load().relevance(hit.Similarity)
			found = append(found, p)
		}
	}
	return found
}

// Entries implements dialog.Meaning.
func (s *Search) Entries(ctx context.Context, phrase string) []dialog.Near {
	var found []dialog.Near
	for _, hit := range s.find(ctx, entries, phrase) {
		if e := entryOf(s.menu, hit.Key); e != (retrieval.Entry{}) {
			found = append(found, dialog.Near{Entry: e, Relevance: s.index.model.Load().relevance(hit.Similarity)})
		}
	}
	return found
}

// find waits for a search until ctx ends. The search runs on, since cancelling
// a query costs its connection, and the caller may well ask again.
func (s *Search) find(ctx context.Context, k kind, text string) []store.ChunkHit {
	// A final transcript often differs from the last partial in case and punctuation alone.
	q := query{k, clip(strings.Join(english.Words(text), " "))}
	if q.text == "" || ctx.Err() != nil || s.index.model.Load() == nil {
		return nil
	}
	s.mu.Lock()
	r := s.results[q]
	if r == nil {
		if len(s.results) == mostRemembered {
			clear(s.results)
		}
		r = &result{done: make(chan struct{})}
		s.results[q] = r
		go s.run(ctx, q, r)
	}
	s.mu.Unlock()
	select {
	case <-r.done:
		return r.hits
	case <-ctx.Done():
		return nil
	}
}

func (s *Search) run(ctx context.Context, q query, r *result) {
	defer close(r.done)
	var err error
	if r.hits, err = s.index.nearest(ctx, s.index.scope(s.branchID, s.menu.Version(), q.kind), q.text); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.results, q)
	}
}

// nearest gives up at ctx's end only while it waits for its turn.
func (x *Index) nearest(ctx context.Context, scope store.ChunkScope, text string) (hits []store.ChunkHit, err error) {
	select {
	case x.slots <- struct{}{}:
		defer func() { <-x.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), searchTimeout)
	defer cancel()
	vectors, err := x.embedder.Embed(ctx, []string{text})
	if err == nil {
		hits, err = x.store.NearestChunks(ctx, scope, vectors[0], mostHits)
	}
	if failed := err != nil && !errors.Is(err, store.ErrNotEmbedded); !x.failing.Swap(failed) && failed {
		x.log.Warn("search by meaning is failing, so menus are searched by words alone", "error", err)
	}
	return hits, err
}
