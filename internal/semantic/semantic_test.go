package semantic_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/answer/answertest"
	"voiced/internal/branch"
	"voiced/internal/dialog"
	"voiced/internal/embed"
	"voiced/internal/eval"
	"voiced/internal/semantic"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

func call(t *testing.T, index *semantic.Index, m *menu.Menu) *eval.Rehearsal {
	t.Helper()
	agent := dialog.NewAgent(m)
	r, err := eval.Begin(t.Context(), agent, "", nil, agent.ByMeaning(patient{index.Search("main", m)}))
	storetest.Must(t, err)
	return r
}

func says(t *testing.T, r *eval.Rehearsal, words, want string) {
	t.Helper()
	storetest.Must(t, r.Say(t.Context(), words))
	if got := r.Reply.Text(); !strings.Contains(got, want) {
		t.Errorf("%q: got %q, want %q", words, got, want)
	}
}

func TestCallersQuestions(t *testing.T) {
	m := answertest.Menu(t)
	index := synced(t, m)
	byMeaning := func(a *dialog.Agent) dialog.Refiner { return a.ByMeaning(patient{index.Search("main", m)}) }
	answertest.Score(t, eval.Runner{Menu: m, Agent: dialog.NewAgent(m), Refiners: []func(*dialog.Agent) dialog.Refiner{byMeaning}}, "cases.jsonl", 0.9)
}

// narrow is a model under which even unrelated texts are much alike, with one more dimension.
type narrow struct{ embed.Embedder }

func (narrow) Model() string { return "narrow" }

func (n narrow) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := n.Embedder.Embed(ctx, texts)
	for i, v := range vectors {
		for j := range v {
			v[j] /= 2
		}
		vectors[i] = append(v, float32(math.Sqrt(0.75)))
	}
	return vectors, err
}

func TestMeaningOffersAndAnswersAboveAFloor(t *testing.T) {
	m := answertest.Menu(t)
	for _, model := range []embed.Embedder{miniLM(t), narrow{miniLM(t)}} {
		index := syncedWith(t, m, model)
		r := call(t, index, m)
		says(t, r, "fries and three of the fizzy orange ones", "Did you mean three aranciatas?")
		if got := eval.Describe(r.State().Cart.Lines()); got != "1 FRIES" || !r.Reply.Unsure {
			t.Errorf("before the yes, the cart is %s", got)
		}
		says(t, r, "yes", "aranciatas")
		if got := eval.Describe(r.State().Cart.Lines()); got != "1 FRIES + 3 ARANCIATA" {
			t.Errorf("after the yes, the cart is %s", got)
		}
		says(t, r, "where can I leave my car?", "Alder Lane")
		says(t, r, "do you have a senior discount?", "don't know")

		r = call(t, index, m)
		r.Branch.SoldOut = []string{"CALAMARI"}
		says(t, r, "I'll have the squid thing", "sold out of the calamari")

		for _, p := range phrases(t) {
			if p.kind == "absent" && !slices.Contains([]string{"thing", "things", "one", "drink"}, p.text[strings.LastIndex(p.text, " ")+1:]) {
				says(t, call(t, index, m), "I'll have two "+p.text, "we don't have")
			}
		}
	}
}

func TestAPartialTranscriptWarmsTheSearch(t *testing.T) {
	m, model := answertest.Menu(t), &watched{Embedder: miniLM(t)}
	r := call(t, syncedWith(t, m, model), m)
	started := make(chan struct{}, 8)
	model.cue(func(context.Context, []string) error { started <- struct{}{}; return nil })
	for _, turn := range [][4]string{
		{"where can i leave my car", "Where can I leave my car?", "my car", "Alder Lane"},
		{"two of the fizzy orange ones", "Two of the fizzy orange ones.", "fizzy", "aranciata"},
	} {
		steps := len(r.Records)
		r.Weigh(turn[0])
		select {
		case <-started:
		case <-time.After(time.Minute):
			t.Fatalf("%q started no search", turn[0])
		}
		if len(r.Records) != steps {
			t.Error("a partial transcript was recorded")
		}
		says(t, r, turn[1], turn[3])
		if n := model.count(turn[2]); n != 1 {
			t.Errorf("%q was embedded %d times", turn[2], n)
		}
	}
}

func TestAFailureLosesOnlyTheImprovement(t *testing.T) {
	m, model := answertest.Menu(t), &watched{Embedder: miniLM(t)}
	index, agent, release := syncedWith(t, m, model), dialog.NewAgent(m), make(chan struct{})
	defer close(release)
	for _, fault := range []func(context.Context, []string) error{
		func(context.Context, []string) error { return errDown },
		func(context.Context, []string) error { <-release; return errDown },
	} {
		model.cue(fault)
		r, err := eval.Begin(t.Context(), agent, "", nil, agent.ByMeaning(index.Search("main", m)))
		storetest.Must(t, err)
		says(t, r, "fries and two fizzy orange ones", "we don't have fizzy orange")
		says(t, r, "where can I leave my car?", "don't know")
		says(t, r, "is there parking?", "Alder Lane")
	}
}

func TestNodesEmbedEachChangeOnce(t *testing.T) {
	url, model := storetest.Database(t), &watched{Embedder: miniLM(t)}
	db, old := storetest.Open(t, url), answertest.Menu(t)
	storetest.Must(t, db.SaveBranchAndMenu(t.Context(), branch.Branch{ID: "main"}, old))
	storetest.Must(t, db.SaveBranch(t.Context(), branch.Branch{ID: "no-menu"}))
	// The model is down when the nodes start.
	model.cue(func(context.Context, []string) error { model.cue(nil); return errDown })

	ctx, stop := context.WithCancel(t.Context())
	var nodes sync.WaitGroup
	defer nodes.Wait()
	defer stop()
	var indexes []*semantic.Index
	for range 2 {
		index := semantic.New(storetest.Open(t, url), model, quiet)
		indexes = append(indexes, index)
		nodes.Go(func() { index.Follow(ctx) })
	}
	finds := func(m *menu.Menu, want string) {
		t.Helper()
		deadline := time.After(time.Minute)
		for _, index := range indexes {
			for {
				found := index.Search("main", m).Passages(ctx, "where do I park")
				if len(found) > 0 && found[0].Fact != nil && strings.Contains(found[0].Fact.Text, want) {
					break
				}
				select {
				case <-deadline:
					t.Fatalf("%q was never found", want)
				case <-time.After(20 * time.Millisecond):
				}
			}
		}
	}
	finds(old, "Alder Lane")

	changed, err := menu.Parse([]byte(strings.Replace(string(answertest.Read(t, "menu.json")), "Alder Lane", "Birch Road", 1)))
	storetest.Must(t, err)
	storetest.Must(t, db.SaveMenu(ctx, "main", changed))
	finds(changed, "Birch Road")
	finds(old, "Alder Lane") // for a call that began on it
	for _, words := range []string{"Alder Lane", "Birch Road", "jazz trio", "ARANCIATA"} {
		if n := model.count(words); n != 1 {
			t.Errorf("%q was embedded %d times", words, n)
		}
	}
}
