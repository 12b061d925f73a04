package store_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

// points embeds "name N" as a vector that depends on N alone, or near the first axis if the name is "decoy".
type points struct {
	dimensions, embedded int
	// failAfter, if set, is the number of texts after which it fails.
	failAfter int
}

func (p *points) vector(text string) []float32 {
	var name string
	var n uint64
	_, _ = fmt.Sscan(text, &name, &n)
	random, v := rand.New(rand.NewPCG(n, 0)), make([]float32, p.dimensions)
	for i := range v {
		v[i] = float32(random.NormFloat64())
	}
	if name == "decoy" {
		v[0] = 12
	}
	return v
}

func (p *points) embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	if p.failAfter > 0 && p.embedded >= p.failAfter {
		return nil, errors.New("down")
	}
	p.embedded += len(texts)
	for _, text := range texts {
		vectors = append(vectors, p.vector(text))
	}
	return vectors, nil
}

func (p *points) scope(branchID, version string) store.ChunkScope {
	return store.ChunkScope{Branch: branchID, MenuVersion: version, Kind: "facts", Model: "points", Dimensions: p.dimensions}
}

func (p *points) save(ctx context.Context, s *store.Store, scope store.ChunkScope, chunks []store.Chunk) error {
	return s.WriteChunks(ctx, func(w *store.ChunkWriter) error { return w.Save(ctx, scope, chunks, p.embed) })
}

func numberedChunks(name string, from, to int) (chunks []store.Chunk) {
	for n := from; n < to; n++ {
		text := fmt.Sprintf("%s %d", name, n)
		chunks = append(chunks, store.Chunk{Key: text, Text: text})
	}
	return chunks
}

func nearestKeys(t *testing.T, s *store.Store, scope store.ChunkScope, vector []float32) (keys []string) {
	t.Helper()
	hits, err := s.NearestChunks(t.Context(), scope, vector, 10)
	storetest.Must(t, err)
	for _, hit := range hits {
		keys = append(keys, hit.Key)
	}
	return keys
}

func TestChunksAreScopedAndEmbeddedOnce(t *testing.T) {
	s, p, ctx := storetest.Open(t, storetest.Database(t)), &points{dimensions: 8}, t.Context()
	for _, step := range []struct {
		branch, version    string
		from, to, embedded int
	}{{"a", "v1", 0, 3, 3}, {"a", "v2", 1, 4, 4}, {"b", "v1", 0, 3, 4}, {"b", "v3", 7, 8, 5}} {
		storetest.Must(t, p.save(ctx, s, p.scope(step.branch, step.version), numberedChunks("fact", step.from, step.to)))
		if p.embedded != step.embedded {
			t.Errorf("after %+v, %d texts were embedded", step, p.embedded)
		}
	}
	if got := nearestKeys(t, s, p.scope("a", "v1"), p.vector("fact 0")); len(got) != 3 || got[0] != "fact 0" || slices.Contains(got, "fact 3") {
		t.Errorf("the earlier menu gave %q", got)
	}
	if got := nearestKeys(t, s, p.scope("a", "v2"), p.vector("fact 0")); len(got) != 3 || slices.Contains(got, "fact 0") {
		t.Errorf("the later menu gave %q", got)
	}
	other := p.scope("a", "v1")
	other.Model = "another"
	for _, scope := range []store.ChunkScope{p.scope("a", "v3"), other} {
		if _, err := s.NearestChunks(ctx, scope, p.vector("fact 0"), 10); !errors.Is(err, store.ErrNotEmbedded) {
			t.Errorf("%+v: %v", scope, err)
		}
	}
}

func TestChunksOfAnyLengthStandSideBySide(t *testing.T) {
	s := storetest.Open(t, storetest.Database(t))
	for _, dimensions := range []int{3, 1536, 4096} {
		p := &points{dimensions: dimensions}
		storetest.Must(t, p.save(t.Context(), s, p.scope("a", "v"), numberedChunks("fact", 0, 20)))
		if got := nearestKeys(t, s, p.scope("a", "v"), p.vector("fact 5")); got[0] != "fact 5" {
			t.Errorf("%d dimensions: %q", dimensions, got)
		}
	}
}

func TestAnInterruptedEmbeddingGoesOnWhereItStopped(t *testing.T) {
	s, p, chunks := storetest.Open(t, storetest.Database(t)), &points{dimensions: 8, failAfter: 100}, numberedChunks("fact", 0, 300)
	if p.save(t.Context(), s, p.scope("a", "v"), chunks) == nil {
		t.Fatal("the model's failure was not passed on")
	}
	if _, err := s.NearestChunks(t.Context(), p.scope("a", "v"), p.vector("fact 0"), 10); !errors.Is(err, store.ErrNotEmbedded) {
		t.Fatalf("half a menu was searchable: %v", err)
	}
	p.failAfter = 0
	storetest.Must(t, p.save(t.Context(), s, p.scope("a", "v"), chunks))
	if p.embedded != len(chunks) {
		t.Errorf("%d texts were embedded", p.embedded)
	}
}

func TestAnIndexedSearchGetsPastOtherMenus(t *testing.T) {
	url, ctx := storetest.Database(t), t.Context()
	s, sql, p := storetest.Open(t, url), storetest.SQL(t, url), &points{dimensions: 12}
	// More decoys lie nearer to the question than one pass of HNSW returns.
	storetest.Must(t, p.save(ctx, s, p.scope("a", "old"), numberedChunks("decoy", 5000, 5400)))
	storetest.Must(t, p.save(ctx, s, p.scope("b", "new"), numberedChunks("decoy", 5000, 5400)))
	storetest.Must(t, p.save(ctx, s, p.scope("a", "new"), numberedChunks("fact", 0, 2001)))
	got := nearestKeys(t, s, p.scope("a", "new"), p.vector("decoy 1"))
	if len(got) != 10 || strings.Contains(strings.Join(got, " "), "decoy") {
		t.Errorf("got %q", got)
	}

	// A backend reports its scans as it ends.
	s.Close()
	for scans := 0; scans == 0; {
		wait, cancel := context.WithTimeout(ctx, 10*time.Second)
		err := sql.QueryRow(wait, `SELECT idx_scan FROM pg_stat_user_indexes, pg_sleep(0.02) WHERE indexrelname LIKE 'chunks_hnsw_%'
			AND (idx_scan > 0 OR now() - (SELECT backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()) < '60 s')`).Scan(&scans)
		if cancel(); err != nil {
			t.Fatalf("the search used no HNSW index: %v", err)
		}
	}

	s = storetest.Open(t, url)
	_, err := sql.Exec(ctx, `UPDATE chunk_menus SET current_at = now() - interval '2 days'`)
	storetest.Must(t, err)
	for _, step := range []struct {
		keep            []store.ChunkScope
		chunks, indexes int
	}{{[]store.ChunkScope{p.scope("a", "new")}, 2001, 1}, {nil, 0, 0}} {
		storetest.Must(t, s.WriteChunks(ctx, func(w *store.ChunkWriter) error {
			for _, scope := range step.keep {
				if kept, err := w.Keep(ctx, scope); !kept {
					return fmt.Errorf("%+v was not found: %w", scope, err)
				}
			}
			return w.Prune(ctx, time.Duration(len(step.keep))*time.Hour)
		}))
		var chunks, indexes int
		storetest.Must(t, sql.QueryRow(ctx, `SELECT (SELECT count(*) FROM chunks), count(*) FROM pg_class WHERE relname LIKE 'chunks_hnsw_%'`).Scan(&chunks, &indexes))
		if chunks != step.chunks || indexes != step.indexes {
			t.Errorf("keeping %v left %d chunks and %d indexes", step.keep, chunks, indexes)
		}
	}
}
