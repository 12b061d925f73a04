package call

import (
	"flag"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/menu"
)

var (
	menuFile   = flag.String("menu", "", "the menu for TestEndOfTurn, as JSON")
	casesFile  = flag.String("cases", "", "the cases for TestEndOfTurn, as for voiced eval")
	pauseCount = flag.Int("pauses", 3, "how many calls with a pause each case gets")
	pauseSeed  = flag.Uint64("seed", 1, "chooses the pauses")
	shortest   = flag.Int("shortest", 500, "the shortest pause, in ms")
	longest    = flag.Int("longest", 1000, "the longest pause, in ms")
	endpoint   = flag.Duration("endpoint", 300*ms, "the silence after which the recogniser finalises unasked")
	lateBy     = flag.Duration("recogniser", sttDelay, "how late each of the recogniser's results is")
)

// dangling words cannot end an English sentence. They are listed by word class, and owe nothing to the parser.
var dangling = strings.Fields(`a an the some my your our their another any each every
	and or but plus because if  with without of for to from at in on into under
	i we i'd i'll i'm we'd we'll let's can could would will may should am i've
	want like need get have take order add hold give make gimme wanna gonna
	no extra light double half just  um uh er`)

// counting words need a noun, unless the sentence is "make it two" or the like.
var counting = strings.Fields(`one two three four five six seven eight nine ten eleven twelve fifteen twenty 1 2 3 4 5 6 7 8 9 10 12
	small medium large regular big personal`)

func cannotEnd(said []string) bool {
	words := strings.Fields(strings.ToLower(strings.Join(said, " ")))
	typed := words[len(words)-1]
	last, tail := strings.TrimRight(typed, ",.?!"), " "+strings.Join(words[max(len(words)-4, 0):], " ")
	switch {
	case last != typed && last != "um" && last != "uh": // its writer ended a clause there
		return false
	case last == "no" && len(words) == 1:
		return false
	case slices.Contains(counting, last):
		return !strings.Contains(tail, " make ") && !strings.HasSuffix(tail, " that one") && !strings.HasSuffix(tail, " other one")
	}
	return slices.Contains(dangling, last)
}

// pause is a silence before one word of one turn.
type pause struct {
	turn, word int
	length     time.Duration
}

// outcome is how a case went when it was spoken.
type outcome struct {
	cart  string
	heard []string
	// early says that a turn was taken before the one with the pause was over.
	early bool
	gaps  []time.Duration
}

func speak(t *testing.T, a *dialog.Agent, turns [][]string, p pause) (o outcome) {
	var hired *agent
	simulate(t, func(r *rig) {
		var repliedAt, saidAt time.Time
		r.stt.delay, r.stt.endpoint, r.cfg.Log = *lateBy, *endpoint, slog.New(slog.DiscardHandler)
		r.cfg.OnTurn = func(Timing) { r.line.with(func() { repliedAt = time.Now() }) }
		r.hire(a)
		r.answer()
		for i, words := range turns {
			before := r.agent.heard()
			if p.length > 0 && i == p.turn {
				// A recogniser takes a pause for the end of a sentence.
				r.say(strings.TrimRight(strings.Join(words[:p.word], " "), ",.") + ".")
				time.Sleep(p.length)
				words = words[p.word:]
			}
			r.say(strings.Join(words, " "))
			o.early = o.early || r.agent.heard() > before
			r.settle()
			r.line.with(func() {
				if saidAt = r.line.saidAt; repliedAt.After(saidAt) {
					o.gaps = append(o.gaps, repliedAt.Sub(saidAt))
				} else if !r.line.closed {
					o.gaps = append(o.gaps, time.Hour)
				}
			})
		}
		o.cart, hired = r.agent.cart(), r.agent
	})
	for _, record := range hired.Records {
		if words := record.Input.Words.Text; words != "" {
			o.heard = append(o.heard, words)
		}
	}
	return o
}

func loadCases(t *testing.T) (*menu.Menu, []eval.Case) {
	data, err := os.ReadFile(*menuFile)
	if err != nil {
		t.Fatal(err)
	}
	m, err := menu.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if data, err = os.ReadFile(*casesFile); err != nil {
		t.Fatal(err)
	}
	cases, err := eval.ParseCases(data, filepath.Dir(*casesFile), m)
	if err != nil {
		t.Fatal(err)
	}
	return m, cases
}

// wordsOf returns the turns of a typed case that starts at the greeting, and the places for a pause in them.
func wordsOf(c eval.Case) (turns [][]string, places []pause) {
	for i, turn := range c.Turns {
		if turn.Text == nil || strings.TrimSpace(*turn.Text) == "" || c.Start != nil {
			return nil, nil
		}
		turns = append(turns, strings.Fields(*turn.Text))
		for word := 1; word < len(turns[i]); word++ {
			places = append(places, pause{turn: i, word: word})
		}
	}
	return turns, places
}

// tally counts how often something was so.
type tally struct{ so, of int }

func (t *tally) add(so bool) {
	if t.of++; so {
		t.so++
	}
}

func (t tally) percent() float64 { return 100 * float64(t.so) / float64(max(t.of, 1)) }

// TestEndOfTurn measures the end of turns, as docs/turn-taking.md describes.
func TestEndOfTurn(t *testing.T) {
	if *menuFile == "" && *casesFile == "" {
		t.Skip("a measurement: give -menu and -cases")
	}
	m, cases := loadCases(t)
	a, random := dialog.NewAgent(m), rand.New(rand.NewPCG(*pauseSeed, 0))
	var earlyMidway, early, quick, same tally
	var gaps []time.Duration
	for _, c := range cases {
		turns, places := wordsOf(c)
		if len(places) == 0 {
			continue
		}
		whole := speak(t, a, turns, pause{})
		gaps = append(gaps, whole.gaps...)
		for i, gap := range whole.gaps {
			if quick.add(gap <= 300*ms); gap > 300*ms {
				t.Logf("slow (%v): %s", gap, strings.Join(turns[i], " "))
			}
		}
		for range *pauseCount {
			p := places[random.IntN(len(places))]
			p.length = time.Duration(*shortest+random.IntN(*longest-*shortest+1)) * ms
			got, words := speak(t, a, turns, p), turns[p.turn]
			cut := strings.Join(words[:p.word], " ") + " | " + strings.Join(words[p.word:], " ")
			if early.add(got.early); cannotEnd(words[:p.word]) {
				if earlyMidway.add(got.early); got.early {
					t.Logf("early (%v): %s", p.length, cut)
				}
			}
			if same.add(got.cart == whole.cart); got.cart != whole.cart {
				t.Logf("cart (%v): %s\n%s, not %s\nheard %q, not %q", p.length, cut, got.cart, whole.cart, got.heard, whole.heard)
			}
		}
	}
	if len(gaps) == 0 {
		t.Fatal("no case has a typed turn of two words or more")
	}
	slices.Sort(gaps)
	median := gaps[len(gaps)/2]
	t.Logf("answered early, where no sentence can end: %d of %d (%.1f%%)", earlyMidway.so, earlyMidway.of, earlyMidway.percent())
	t.Logf("answered early, of all pauses: %d of %d (%.1f%%)", early.so, early.of, early.percent())
	t.Logf("whole turns answered within 300 ms: %d of %d (%.1f%%), median %v", quick.so, quick.of, quick.percent(), median)
	t.Logf("the same cart as without the pause: %d of %d (%.1f%%)", same.so, same.of, same.percent())
	if earlyMidway.percent() > 5 || median > 300*ms || same.percent() < 98 {
		t.Error("want at most 5% early where no sentence can end, a median of 300 ms, and 98% of carts the same")
	}
}
