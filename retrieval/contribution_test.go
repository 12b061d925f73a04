package retrieval_test

import (
	"log/slog"
	"slices"
	"strings"
	"testing"

	"voiced/internal/answer/answertest"
	"voiced/internal/embed"
	"voiced/internal/semantic"
	"voiced/internal/speech"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/retrieval"
)

// With -v it prints how often each ranking, and each fusion, puts the right item first.
func TestWhatEachRankingAdds(t *testing.T) {
	m, model := answertest.Menu(t), embed.NewLocal(speech.Config{})
	defer model.Close()
	meanings := semantic.New(storetest.Open(t, testenv.Postgres(t)), model, slog.Default())
	storetest.Must(t, meanings.Sync(t.Context(), "main", m))
	index, search := retrieval.New(m), meanings.Search("main", m)

	right, asked := map[string]map[string]int{}, map[string]int{}
	ways := []string{"bm25", "phonetic", "dense", "bm25+phonetic", "bm25+dense", "phonetic+dense", "bm25+phonetic+dense"}
	for line := range strings.Lines(string(answertest.Read(t, "phrases.tsv"))) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) < 3 {
			continue
		}
		kind, phrase, sku := fields[0], fields[1], fields[2]
		rankings := map[string][]retrieval.Entry{}
		rankings["bm25"], rankings["phonetic"] = index.Rankings(phrase)
		for _, near := range search.Entries(t.Context(), phrase) {
			rankings["dense"] = append(rankings["dense"], near.Entry)
		}
		asked[kind]++
		for _, way := range ways {
			var parts [][]retrieval.Entry
			for name := range strings.SplitSeq(way, "+") {
				parts = append(parts, rankings[name])
			}
			items := slices.DeleteFunc(retrieval.Fuse(parts...), func(e retrieval.Entry) bool { return e.Item == nil })
			if right[way] == nil {
				right[way] = map[string]int{}
			}
			if len(items) > 0 && items[0].Item.SKU == sku {
				right[way][kind]++
			}
		}
	}
	for _, way := range ways {
		r := right[way]
		t.Logf("%-20s exact %d/%d, misheard %d/%d, described %d/%d", way, r["exact"], asked["exact"], r["misheard"], asked["misheard"], r["described"], asked["described"])
	}
	all := right["bm25+phonetic+dense"]
	if all["exact"] != asked["exact"] {
		t.Error("the fusion loses an exact name")
	}
	if all["misheard"] <= right["bm25+dense"]["misheard"] {
		t.Error("sound adds nothing for misheard names")
	}
	if all["described"] <= right["bm25+phonetic"]["described"] {
		t.Error("meaning adds nothing for descriptions")
	}
}
