package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/pgvector/pgvector-go"
)

// ChunkScope is the chunks of one kind in one branch's version of a menu, as one model embeds them.
type ChunkScope struct {
	Branch, MenuVersion, Kind, Model string
	Dimensions                       int
}

// ChunkHit is a chunk's key, and its cosine similarity to what was searched for.
type ChunkHit struct {
	Key        string
	Similarity float64
}

// ErrNotEmbedded is for a menu whose chunks are not all stored yet.
var ErrNotEmbedded = errors.New("the menu is not embedded yet")

const findChunkMenu = `
	SELECT m.id, s.id, m.indexed FROM chunk_sets s JOIN chunk_menus m ON m.set_id = s.id
	WHERE s.branch_id = $1 AND s.kind = $2 AND s.model = $3 AND s.dimensions = $4 AND m.menu_version = $5`

// exactSearch starts from the menu's members, so other menus cost it nothing.
const exactSearch = `
	SELECT key, 1 - (SELECT embedding <=> $2::halfvec FROM chunks WHERE id = chunk_id) AS similarity
	FROM chunk_members WHERE menu_id = $1 ORDER BY similarity DESC, key LIMIT $3`

// An HNSW scan filters after it has chosen its rows, and so can lose them all.
// The index is therefore the set's own, and the scan is iterative, to get past
// the chunks of the branch's other menus. OFFSET 0 keeps the check a filter.
const (
	indexSettings = `SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', '200', true),
		set_config('enable_sort', 'off', true), set_config('jit', 'off', true)`
	indexSearch = `
	SELECT (SELECT min(key) FROM chunk_members WHERE menu_id = $1 AND chunk_id = c.id), 1 - (embedding::halfvec(%[1]d) <=> $2::halfvec)
	FROM chunks c
	WHERE set_id = %[2]d AND EXISTS (SELECT FROM chunk_members WHERE menu_id = $1 AND chunk_id = c.id OFFSET 0)
	ORDER BY embedding::halfvec(%[1]d) <=> $2::halfvec LIMIT $3`
)

// NearestChunks returns the n chunks nearest to a vector, the nearest first.
func (s *Store) NearestChunks(ctx context.Context, scope ChunkScope, vector []float32, n int) ([]ChunkHit, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var menuID, setID int64
	var indexed bool
	err := s.pool.QueryRow(ctx, findChunkMenu, scope.Branch, scope.Kind, scope.Model, scope.Dimensions, scope.MenuVersion).Scan(&menuID, &setID, &indexed)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrNotEmbedded
	} else if err != nil {
		return nil, err
	}
	var batch pgx.Batch // which is one transaction
	search := exactSearch
	if indexed {
		batch.Queue(indexSettings)
		search = fmt.Sprintf(indexSearch, scope.Dimensions, setID)
	}
	var hits []ChunkHit
	batch.Queue(search, menuID, pgvector.NewHalfVector(vector), n).Query(func(rows pgx.Rows) (err error) {
		hits, err = pgx.CollectRows(rows, pgx.RowToStructByPos[ChunkHit])
		return err
	})
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(hits, func(a, b ChunkHit) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return hits, nil
}
