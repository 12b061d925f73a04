package app

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"voiced/internal/branch"
	"voiced/internal/call"
	"voiced/internal/dialog"
	"voiced/internal/phrase"
	"voiced/internal/store"
	"voiced/internal/voice"
	"voiced/telephony"
)

const (
	// maxAgents is how many menus stay indexed in memory.
	maxAgents = 512
	// warmBranches is how many branches get their menu indexed and their
	// phrases synthesised before anyone calls. The others pay on their first call.
	warmBranches = 50
	mostRest     = 3 * time.Second
)

// directory keeps the branches in memory, so that a node knows whose call it
// is, and their staff number, even while the database is down.
type directory struct {
	store       *store.Store
	voice       *voice.Voice
	anyNumber   string
	menuPhrases int
	log         *slog.Logger

	index    atomic.Pointer[index]
	agents   *lru.Cache[string, *dialog.Agent]
	building singleflight.Group
}

type index struct {
	all            []branch.Branch
	byID, byNumber map[string]branch.Branch
	gate           store.Gate
}

func newDirectory(s *store.Store, v *voice.Voice, cfg Config) *directory {
	agents, _ := lru.New[string, *dialog.Agent](maxAgents) // fails only for a size below one
	d := &directory{store: s, voice: v, anyNumber: cfg.AnyNumber, menuPhrases: cfg.TTSMenuPhrases, log: cfg.Log, agents: agents}
	d.index.Store(&index{})
	return d
}

func (d *directory) load(ctx context.Context) error {
	all, err := d.store.Branches(ctx)
	if err != nil {
		return err
	}
	gate, err := d.store.Gate(ctx)
	if err != nil {
		return err
	}
	next := &index{all, map[string]branch.Branch{}, map[string]branch.Branch{}, gate}
	for _, b := range all {
		next.byID[b.ID] = b
		for _, number := range b.Numbers {
			next.byNumber[number] = b
		}
	}
	d.index.Store(next)
	return nil
}

// follow keeps the directory current and warm until ctx ends. Warming runs
// apart, since a slow voice must not hold up a new staff number.
func (d *directory) follow(ctx context.Context) {
	changed, loaded := make(chan struct{}, 1), make(chan struct{}, 1)
	defer d.store.WatchBranches(func(string) { nudge(changed) })()
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() { d.repeat(ctx, loaded, d.warm) })
	d.repeat(ctx, changed, func(ctx context.Context) error {
		began := time.Now()
		err := d.load(ctx)
		nudge(loaded)
		// Among thousands of branches one is always changing, and reading them all must not take the calls' core.
		select {
		case <-time.After(min(10*time.Since(began), mostRest)):
		case <-ctx.Done():
		}
		return err
	})
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// repeat does work now, after each signal, and a while after each failure.
func (d *directory) repeat(ctx context.Context, signal <-chan struct{}, work func(context.Context) error) {
	for {
		var retry <-chan time.Time
		if err := work(ctx); err != nil && ctx.Err() == nil {
			d.log.Warn("branches could not be made ready for calls", "error", err)
			retry = time.After(15 * time.Second)
		}
		select {
		case <-ctx.Done():
			return
		case <-signal:
		case <-retry:
		}
	}
}

// pronounced returns texts as a call gives them to the voice, which is how their audio is found.
func pronounced(agent *dialog.Agent, texts []string) []string {
	said := make([]string, len(texts))
	for i, text := range texts {
		said[i] = agent.Pronounce(text)
	}
	return said
}

func (d *directory) warm(ctx context.Context) error {
	all := d.index.Load().all
	phrases := call.Phrases()
	var agents []*dialog.Agent
	for _, b := range all[:min(len(all), warmBranches)] {
		snapshot, err := d.store.Snapshot(ctx, b.ID)
		if err != nil {
			return err
		}
		fixed := phrase.Fixed(b)
		if snapshot.MenuVersion != "" {
			agent, err := d.agent(ctx, snapshot.MenuVersion)
			if err != nil {
				return err
			}
			fixed = pronounced(agent, fixed)
			if !slices.Contains(agents, agent) {
				agents = append(agents, agent)
			}
		}
		phrases = append(phrases, slices.DeleteFunc(fixed, func(p string) bool { return slices.Contains(phrases, p) })...)
	}
	if err := d.voice.Warm(ctx, phrases); err != nil || d.menuPhrases == 0 {
		return err
	}
	var heads []string
	for _, agent := range agents {
		likeliest := phrase.Heads(agent.Menu())
		heads = append(heads, pronounced(agent, likeliest[:min(len(likeliest), d.menuPhrases/len(agents))])...)
	}
	if err := d.voice.Stock(ctx, heads); err != nil {
		return err
	}
	d.log.Info("the voice is warm", "phrases", len(phrases)+len(heads))
	return nil
}

// find returns the branch that a call is for.
func (d *directory) find(ctx context.Context, info telephony.Info) (branch.Branch, error) {
	known := d.index.Load()
	b, found := known.byNumber[info.To]
	if info.Branch != "" {
		b, found = known.byID[info.Branch]
	}
	if found {
		return b, nil
	}
	// It may have been made a moment ago.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if info.Branch != "" {
		return d.store.Branch(ctx, info.Branch)
	}
	b, err := d.store.BranchByNumber(ctx, info.To)
	if fallback, has := known.byID[d.anyNumber]; err != nil && has {
		return fallback, nil
	}
	return b, err
}

// agent returns what is built for a version of a menu.
func (d *directory) agent(ctx context.Context, version string) (*dialog.Agent, error) {
	if agent, ok := d.agents.Get(version); ok {
		return agent, nil
	}
	agent, err, _ := d.building.Do(version, func() (any, error) {
		// Other calls may be waiting on this, so one's hang-up must not end it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startTimeout)
		defer cancel()
		m, err := d.store.Menu(ctx, version)
		if err != nil {
			return nil, err
		}
		agent := dialog.NewAgent(m)
		d.agents.Add(version, agent)
		return agent, nil
	})
	if err != nil {
		return nil, err
	}
	return agent.(*dialog.Agent), nil
}
