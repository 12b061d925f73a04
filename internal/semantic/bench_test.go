package semantic_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/pgvector/pgvector-go"

	"voiced/internal/answer/answertest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/menu"
	"voiced/retrieval"
)

// timed runs work for as long as the benchmark does, and reports its percentiles.
func timed(b *testing.B, work func(i int)) {
	b.Helper()
	var took []time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		work(i)
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}

// grown is the questions' menu with items added up to n, each a variation on one of its own.
func grown(b *testing.B, n int) *menu.Menu {
	b.Helper()
	var file map[string]any
	storetest.Must(b, json.Unmarshal(answertest.Read(b, "menu.json"), &file))
	items, own := file["items"].([]any), answertest.Menu(b).Items
	styles := strings.Fields("smoked spiced glazed rustic coastal alpine royal crispy tangy golden")
	places := strings.Fields("Lisbon Oaxaca Kyoto Tunis Lima Hanoi Naples Accra")
	for i := 0; len(items) < n; i++ {
		base, round := own[i%len(own)], i/len(own)
		name := places[round/len(styles)%len(places)] + " " + styles[round%len(styles)] + " " + base.Name
		items = append(items, map[string]any{"sku": "V" + strconv.Itoa(i), "name": name, "category": base.Category, "description": base.Description, "base_price": "9.00"})
	}
	file["items"] = items
	data, err := json.Marshal(file)
	storetest.Must(b, err)
	m, err := menu.Parse(data)
	storetest.Must(b, err)
	return m
}

// BenchmarkHybridSearch times one phrase on a menu of 2,000 items: MiniLM, pgvector and the fusion.
// The baseline is the search by words and sound alone.
func BenchmarkHybridSearch(b *testing.B) {
	m, all := grown(b, 2000), phrases(b)
	index, words := synced(b, m), retrieval.New(m)
	b.Run("words and sound", func(b *testing.B) {
		timed(b, func(i int) { words.Search(all[i%len(all)].text) })
	})
	b.Run("with meaning", func(b *testing.B) {
		timed(b, func(i int) {
			text := all[i%len(all)].text
			near := nearest(b.Context(), index.Search("main", m), text) // a new call, which remembers nothing
			if len(near) == 0 || len(words.Search(text, near)) == 0 {
				b.Fatalf("nothing was found for %q", text)
			}
		})
	})
}

// BenchmarkEmbedQuestion times the embedding that precedes a search of the facts.
func BenchmarkEmbedQuestion(b *testing.B) {
	model := miniLM(b)
	embed := func(int) {
		_, err := model.Embed(b.Context(), []string{"do you use peanut oil in your gluten free crust"})
		storetest.Must(b, err)
	}
	embed(0)
	timed(b, embed)
}

// BenchmarkPassages times a search of 100,000 stored chunks, and reports its
// recall@10. The baseline, and the truth, is an exact scan of the branch's chunks.
func BenchmarkPassages(b *testing.B) {
	for _, branches := range []int{500, 1} {
		b.Run(fmt.Sprintf("%d branches", branches), func(b *testing.B) { benchmarkPassages(b, branches, 100_000/branches) })
	}
}

func benchmarkPassages(b *testing.B, branches, each int) {
	url, ctx := testenv.Postgres(b), b.Context()
	db, sql, space := storetest.Open(b, url), storetest.SQL(b, url), newClusters()
	scope := func(i int) store.ChunkScope {
		return store.ChunkScope{Branch: strconv.Itoa(i % branches), MenuVersion: "v", Kind: "passages", Model: "clusters", Dimensions: dimensions}
	}
	storetest.Must(b, db.WriteChunks(ctx, func(w *store.ChunkWriter) error {
		for branch := range branches {
			chunks := make([]store.Chunk, each)
			for i := range chunks {
				text := fmt.Sprintf("%d/%d", branch, i)
				chunks[i] = store.Chunk{Key: text, Text: text}
			}
			if err := w.Save(ctx, scope(branch), chunks, space.embed); err != nil {
				return err
			}
		}
		return nil
	}))
	_, err := sql.Exec(ctx, "VACUUM ANALYZE")
	storetest.Must(b, err)

	questions, _ := space.embed(ctx, make([]string, 1000))
	exact := func(i int) []string {
		rows, _ := sql.Query(ctx, `SELECT content FROM chunks WHERE set_id = (SELECT id FROM chunk_sets WHERE branch_id = $1)
			ORDER BY embedding <=> $2::halfvec LIMIT 10`, scope(i).Branch, pgvector.NewHalfVector(questions[i%len(questions)]))
		keys, err := pgx.CollectRows(rows, pgx.RowTo[string])
		storetest.Must(b, err)
		return keys
	}
	search := func(i int) []store.ChunkHit {
		hits, err := db.NearestChunks(ctx, scope(i), questions[i%len(questions)], 10)
		storetest.Must(b, err)
		return hits
	}
	b.Run("exact scan", func(b *testing.B) { timed(b, func(i int) { exact(i) }) })
	b.Run("search", func(b *testing.B) {
		timed(b, func(i int) { search(i) })
		const asked = 200
		var found float64
		for i := range asked {
			truth := exact(i)
			for _, hit := range search(i) {
				if slices.Contains(truth, hit.Key) {
					found++
				}
			}
		}
		b.ReportMetric(found/(10*asked), "recall@10")
	})
}

const dimensions = 384

// clusters makes vectors shaped like sentence embeddings: 300 subjects that
// overlap, spread over 48 underlying directions, with some noise in all 384.
type clusters struct {
	random         *rand.Rand
	axes, subjects [][]float64
}

func newClusters() *clusters {
	c := &clusters{random: rand.New(rand.NewPCG(1, 2))}
	for range 48 {
		c.axes = append(c.axes, c.normal(dimensions, 1))
	}
	for range 300 {
		c.subjects = append(c.subjects, c.normal(len(c.axes), 1))
	}
	return c
}

func (c *clusters) normal(n int, deviation float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = deviation * c.random.NormFloat64()
	}
	return v
}

func (c *clusters) embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for t := range texts {
		v, subject := c.normal(dimensions, 3), c.subjects[c.random.IntN(len(c.subjects))]
		for a, axis := range c.axes {
			along := subject[a] + c.random.NormFloat64()
			for i := range v {
				v[i] += along * axis[i]
			}
		}
		var squares float64
		for _, x := range v {
			squares += x * x
		}
		for _, x := range v {
			vectors[t] = append(vectors[t], float32(x/math.Sqrt(squares)))
		}
	}
	return vectors, nil
}
