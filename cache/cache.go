// Package cache is all that voiced keeps in Redis: each branch's snapshot, a
// filter of the keys seen, and leases. Redis is only speed: a node uses the
// snapshot there just when it bears the stamp that the node last read from the
// source, and neither the filter nor a lease decides anything.
package cache

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"voiced/internal/branch"
)

// Source is where snapshots come from.
type Source interface {
	// Installation tells this source from others that use the same Redis.
	Installation() string
	// StampedSnapshot returns a branch as it is now, a positive stamp that rises
	// with each change, and when entries of SoldOut come back by themselves.
	StampedSnapshot(ctx context.Context, branchID string) (snapshot branch.Snapshot, stamp int64, until map[string]time.Time, err error)
	// WatchBranches calls changed after a change on any node, and with an empty
	// id when any branch may have changed.
	WatchBranches(changed func(branchID string)) (stop func())
}

// Cache is one node's view of the snapshots. It is safe for concurrent use.
type Cache struct {
	source Source
	redis  *remote
	log    *slog.Logger

	wake    chan struct{}
	unwatch func()
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu       sync.Mutex
	branches map[string]knowledge
}

// knowledge is what a node knows of a branch that it has been asked for.
type knowledge struct {
	// stamp is the source's, or 0 if the branch has changed since it was read.
	stamp int64
	// changes counts notices, so that a read which one overtook is not trusted.
	changes int
}

const (
	refreshEvery   = 60 * time.Second
	refreshTimeout = 5 * time.Second
)

// New returns a cache on the Redis at url, which need not be up. With an empty
// url, every snapshot is read from the source.
func New(url string, source Source, log *slog.Logger) (*Cache, error) {
	r, err := newRemote(url, source.Installation(), log)
	if err != nil {
		return nil, err
	}
	return start(r, source, log, refreshEvery), nil
}

func start(r *remote, source Source, log *slog.Logger, every time.Duration) *Cache {
	ctx, cancel := context.WithCancel(context.Background())
	c := &Cache{source: source, redis: r, log: log, cancel: cancel, wake: make(chan struct{}, 1), branches: map[string]knowledge{}}
	c.unwatch = source.WatchBranches(c.notice)
	if r.client != nil {
		r.probe(ctx)
		c.workers.Go(func() { r.keepProbing(ctx, func() { c.notice("") }) })
		c.workers.Go(func() { c.keepFresh(ctx, every) })
	}
	return c
}

// Snapshot returns a branch as it is now. It fails only if the source does.
func (c *Cache) Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error) {
	held := c.redis.get(ctx, branchID)
	c.mu.Lock()
	trusted := c.branches[branchID].stamp
	c.mu.Unlock()
	if trusted != 0 && held.Stamp == trusted {
		return held.at(time.Now()), nil
	}
	fresh, err := c.load(ctx, branchID, held.Stamp)
	return fresh.at(time.Now()), err
}

// Changed makes this node's next Snapshot show a change that was just
// committed. Without it, every node shows the change once the source's notice arrives.
func (c *Cache) Changed(ctx context.Context, branchID string) error {
	c.distrust(branchID)
	return c.refresh(ctx, branchID)
}

// Ping reports whether Redis answers. Snapshots are served even if it does not.
func (c *Cache) Ping(ctx context.Context) error { return c.redis.ping(ctx) }

// Close stops the refreshing and closes the connections.
func (c *Cache) Close() error {
	c.unwatch()
	c.cancel()
	c.workers.Wait()
	return c.redis.close()
}

// notice has a branch reloaded in the background, or every branch for an empty id.
func (c *Cache) notice(branchID string) {
	c.distrust(branchID)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// distrust forgets a branch's stamp, or every branch's for an empty id.
func (c *Cache) distrust(branchID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, k := range c.branches {
		if id == branchID || branchID == "" {
			c.branches[id] = knowledge{changes: k.changes + 1}
		}
	}
}

func (c *Cache) refresh(ctx context.Context, branchID string) error {
	_, err := c.load(ctx, branchID, c.redis.get(ctx, branchID).Stamp)
	return err
}

// load reads the source, and puts the result in Redis, where seen was the stamp beforehand.
func (c *Cache) load(ctx context.Context, branchID string, seen int64) (document, error) {
	c.mu.Lock()
	before := c.branches[branchID]
	c.branches[branchID] = before // so that notices are counted from here on
	c.mu.Unlock()

	var d document
	var err error
	d.Snapshot, d.Stamp, d.Until, err = c.source.StampedSnapshot(ctx, branchID)

	c.mu.Lock()
	now, known := c.branches[branchID]
	if errors.Is(err, branch.ErrUnknown) {
		delete(c.branches, branchID)
	} else if err == nil && known && now == before {
		c.branches[branchID] = knowledge{d.Stamp, now.changes}
	}
	c.mu.Unlock()
	if err != nil {
		return document{}, err
	}
	c.redis.put(ctx, d, seen)
	return d, nil
}

// keepFresh reloads changed branches at once, and all of them at intervals.
func (c *Cache) keepFresh(ctx context.Context, every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		all := false
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case <-ticker.C:
			all = true
		}
		var due []string
		c.mu.Lock()
		for id, k := range c.branches {
			if all || k.stamp == 0 {
				due = append(due, id)
			}
		}
		c.mu.Unlock()
		for _, id := range due {
			one, cancel := context.WithTimeout(ctx, refreshTimeout)
			err := c.refresh(one, id)
			cancel()
			if err != nil && ctx.Err() == nil && !errors.Is(err, branch.ErrUnknown) {
				c.log.Warn("cannot refresh a branch's snapshot", "branch", id, "error", err)
			}
		}
	}
}

// document is what Redis holds for a branch.
type document struct {
	Stamp    int64                `json:"stamp"`
	Snapshot branch.Snapshot      `json:"snapshot"`
	Until    map[string]time.Time `json:"until,omitempty"`
}

// at returns the snapshot without the sold-out entries that have lapsed by now.
func (d document) at(now time.Time) branch.Snapshot {
	s := d.Snapshot
	s.Back = d.Until
	s.SoldOut = s.SoldOutAt(now)
	return s
}
