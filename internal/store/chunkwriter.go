package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/pgvector/pgvector-go"
)

// Chunk is a text to embed, and the key that a search returns for it.
type Chunk struct{ Key, Text string }

// ChunkWriter stores embeddings. Only one exists at a time among all nodes.
type ChunkWriter struct{ conn *pgx.Conn }

const (
	// chunkLock is the first key of the writer's advisory lock.
	chunkLock int32 = 0x766f6563
	// mostExact is the number of chunks up to which an exact scan is about as quick as HNSW.
	mostExact = 2000
	// mostIndexedDimensions is pgvector's limit for HNSW.
	mostIndexedDimensions = 4000
	embedBatch            = 64
)

// WriteChunks waits for any other writer, and runs work. It has a connection of
// its own, so that no call waits for it and an index has time to be built.
func (s *Store) WriteChunks(ctx context.Context, work func(*ChunkWriter) error) error {
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer hangUp(conn) // which releases the lock
	// Keep-alives release it too, within a minute, if this node vanishes.
	if _, err := conn.Exec(ctx, `SET statement_timeout = 0; SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3`); err != nil {
		return err
	}
	// A statement that waited for the lock would deadlock with its holder's CREATE INDEX CONCURRENTLY.
	for {
		var locked bool
		if err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1, 0)`, chunkLock).Scan(&locked); err != nil {
			return err
		} else if locked {
			return work(&ChunkWriter{conn})
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Keep reports whether a scope is stored, and if so marks it as current.
func (w *ChunkWriter) Keep(ctx context.Context, scope ChunkScope) (bool, error) {
	tag, err := w.conn.Exec(ctx, `UPDATE chunk_menus SET current_at = now() WHERE id = (SELECT found FROM (`+findChunkMenu+`) f (found))`,
		scope.Branch, scope.Kind, scope.Model, scope.Dimensions, scope.MenuVersion)
	return tag.RowsAffected() > 0, err
}

// Save makes a scope searchable. It calls embed only for texts that the model
// has not embedded for any branch, and keeps each batch even if a later one fails.
func (w *ChunkWriter) Save(ctx context.Context, scope ChunkScope, chunks []Chunk, embed func(context.Context, []string) ([][]float32, error)) error {
	var setID int64
	if err := w.conn.QueryRow(ctx, `
		INSERT INTO chunk_sets (branch_id, kind, model, dimensions) VALUES ($1, $2, $3, $4)
		ON CONFLICT (branch_id, kind, model, dimensions) DO UPDATE SET kind = excluded.kind RETURNING id`,
		scope.Branch, scope.Kind, scope.Model, scope.Dimensions).Scan(&setID); err != nil {
		return err
	}
	var keys []string
	var digests [][]byte
	for batch := range slices.Chunk(chunks, embedBatch) {
		var texts []string
		for _, c := range batch {
			keys, texts, digests = append(keys, cleanText(c.Key)), append(texts, cleanText(c.Text)), append(digests, digestOf(cleanText(c.Text)))
		}
		if err := w.add(ctx, scope, setID, texts, embed); err != nil {
			return err
		}
	}
	indexed := len(chunks) > mostExact && scope.Dimensions <= mostIndexedDimensions
	if indexed {
		if err := w.index(ctx, setID, scope.Dimensions, len(chunks)); err != nil {
			return fmt.Errorf("build the HNSW index: %w", err)
		}
	}
	_, err := w.conn.Exec(ctx, `
		WITH m AS (INSERT INTO chunk_menus (set_id, menu_version, indexed) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id)
		INSERT INTO chunk_members (menu_id, chunk_id, key)
		SELECT m.id, (SELECT id FROM chunks WHERE digest = u.digest AND set_id = $1), u.key FROM m, unnest($4::bytea[], $5::text[]) u (digest, key)`,
		setID, scope.MenuVersion, indexed, digests, keys)
	return err
}

func digestOf(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

func (w *ChunkWriter) add(ctx context.Context, scope ChunkScope, setID int64, texts []string, embed func(context.Context, []string) ([][]float32, error)) error {
	// The plan is made anew each time, since the table may have been empty a moment ago.
	rows, _ := w.conn.Query(ctx, `
		WITH wanted AS (SELECT DISTINCT content, sha256(convert_to(content, 'UTF8')) AS digest FROM unnest($2::text[]) content),
		lacking AS MATERIALIZED (
			SELECT w.*, (SELECT c.embedding FROM chunks c JOIN chunk_sets s ON s.id = c.set_id
				WHERE c.digest = w.digest AND s.model = $3 AND s.dimensions = $4 LIMIT 1) AS embedding
			FROM wanted w WHERE NOT EXISTS (SELECT FROM chunks WHERE digest = w.digest AND set_id + 0 = $1 OFFSET 0)),
		copied AS (INSERT INTO chunks (set_id, digest, content, embedding) SELECT $1, digest, content, embedding FROM lacking WHERE embedding IS NOT NULL)
		SELECT content FROM lacking WHERE embedding IS NULL ORDER BY content`,
		pgx.QueryExecModeDescribeExec, setID, texts, scope.Model, scope.Dimensions)
	missing, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(missing) == 0 {
		return err
	}
	vectors, err := embed(ctx, missing)
	if err != nil {
		return err
	}
	if len(vectors) != len(missing) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) != scope.Dimensions }) {
		return fmt.Errorf("the model %s did not give %d vectors of %d dimensions", scope.Model, len(missing), scope.Dimensions)
	}
	var batch pgx.Batch
	for i, text := range missing {
		batch.Queue(`INSERT INTO chunks (set_id, digest, content, embedding) VALUES ($1, $2, $3, $4::halfvec)`,
			setID, digestOf(text), text, pgvector.NewHalfVector(vectors[i]))
	}
	return w.conn.SendBatch(ctx, &batch).Close()
}

func indexName(setID int64) string { return fmt.Sprintf("chunks_hnsw_%d", setID) }

// index builds a set's index, unless it is there. One whose build was cut short is built again.
func (w *ChunkWriter) index(ctx context.Context, setID int64, dimensions, size int) error {
	var valid bool
	err := w.conn.QueryRow(ctx, `SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass($1)`, indexName(setID)).Scan(&valid)
	if valid || err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	for _, statement := range []string{
		// A graph that outgrows this memory is built many times more slowly.
		fmt.Sprintf(`SET maintenance_work_mem = '%dMB'`, min(1024, 64+size*(2*dimensions+1024)>>20)),
		// A parallel build needs as much shared memory, which a container seldom has.
		`SET max_parallel_maintenance_workers = 0`,
		`DROP INDEX CONCURRENTLY IF EXISTS ` + indexName(setID),
		fmt.Sprintf(`CREATE INDEX CONCURRENTLY %s ON chunks USING hnsw ((embedding::halfvec(%d)) halfvec_cosine_ops) WHERE set_id = %d`, indexName(setID), dimensions, setID),
		`ANALYZE chunks`,
	} {
		if _, err := w.conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Prune deletes the menus that were last current longer ago than age, and what only they used.
func (w *ChunkWriter) Prune(ctx context.Context, age time.Duration) error {
	// Only the sets that lost a menu are swept: another may be half embedded.
	rows, _ := w.conn.Query(ctx, `SELECT DISTINCT set_id FROM chunk_menus WHERE current_at < now() - $1::interval`, age)
	sets, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return err
	}
	for _, id := range sets {
		var batch pgx.Batch
		batch.Queue(`DELETE FROM chunk_menus WHERE set_id = $1 AND current_at < now() - $2::interval`, id, age)
		batch.Queue(`DELETE FROM chunks c WHERE set_id = $1 AND NOT EXISTS (
			SELECT FROM chunk_menus m JOIN chunk_members ON menu_id = m.id WHERE m.set_id = $1 AND chunk_id = c.id)`, id)
		batch.Queue(`DELETE FROM chunk_sets WHERE id = $1 AND NOT EXISTS (SELECT FROM chunk_menus WHERE set_id = $1)`, id)
		if err := w.conn.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
	rows, _ = w.conn.Query(ctx, `
		SELECT indexrelid::regclass::text FROM pg_index JOIN pg_class ON oid = indexrelid
		WHERE indrelid = 'chunks'::regclass AND relname LIKE 'chunks\_hnsw\_%' AND relname NOT IN (SELECT 'chunks_hnsw_' || id FROM chunk_sets)`)
	unused, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, name := range unused {
		_, dropErr := w.conn.Exec(ctx, `DROP INDEX CONCURRENTLY `+name)
		err = errors.Join(err, dropErr)
	}
	return err
}
