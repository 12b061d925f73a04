package semantic

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"voiced/internal/store"
	"voiced/menu"
)

const (
	// keepFor is how long a menu stays searchable once no branch has it. It
	// outlasts any call that began on it, and several sweeps.
	keepFor    = 24 * time.Hour
	sweepEvery = time.Hour

	firstRetry, lastRetry = 2 * time.Second, 5 * time.Minute
)

// Sync embeds what is new in a menu, and returns once it is searchable.
func (x *Index) Sync(ctx context.Context, branchID string, m *menu.Menu) error {
	if err := x.tryModel(ctx); err != nil {
		return err
	}
	return x.store.WriteChunks(ctx, func(w *store.ChunkWriter) error {
		return x.save(ctx, w, branchID, m.Version(), func() (*menu.Menu, error) { return m, nil })
	})
}

func (x *Index) save(ctx context.Context, w *store.ChunkWriter, branchID, version string, load func() (*menu.Menu, error)) error {
	for _, k := range kinds {
		scope := x.scope(branchID, version, k)
		if stored, err := w.Keep(ctx, scope); err != nil {
			return err
		} else if stored {
			continue
		}
		m, err := load()
		if err != nil {
			return err
		}
		if err := w.Save(ctx, scope, k.chunks(m), x.embedder.Embed); err != nil {
			return err
		}
	}
	return nil
}

// Follow keeps every branch's menu embedded until ctx ends. It holds no queue:
// the work to do is whatever is not stored, so any node may do it, after any restart.
func (x *Index) Follow(ctx context.Context) {
	var mu sync.Mutex
	changed, wake := map[string]bool{}, make(chan struct{}, 1)
	defer x.store.WatchBranches(func(id string) {
		mu.Lock()
		defer mu.Unlock()
		changed[id] = true
		select {
		case wake <- struct{}{}:
		default:
		}
	})()

	f := follower{Index: x, embedded: map[string]string{}}
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	for all, wait := true, firstRetry; ctx.Err() == nil; {
		mu.Lock()
		ids := changed
		changed = map[string]bool{}
		mu.Unlock()

		var retry <-chan time.Time
		if err := f.reconcile(ctx, ids, all || ids[""]); err != nil && ctx.Err() == nil {
			x.log.Warn("menus could not be embedded, so they are searched by words alone", "error", err, "retry_in", wait)
			retry, wait = time.After(wait), min(2*wait, lastRetry)
		} else {
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
		case <-wake:
			all = retry != nil
		case <-retry:
			all = true
		case <-sweep.C:
			all = true
		}
	}
}

type follower struct {
	*Index
	// embedded is each branch's version as last seen stored. Most changes are to stock, and need nothing.
	embedded map[string]string
}

func (f follower) reconcile(ctx context.Context, ids map[string]bool, all bool) error {
	if err := f.tryModel(ctx); err != nil {
		return err
	}
	if all {
		branches, err := f.store.Branches(ctx)
		if err != nil {
			return err
		}
		clear(f.embedded)
		for _, b := range branches {
			ids[b.ID] = true
		}
	}
	delete(ids, "")
	due := map[string]string{}
	for id := range ids {
		snapshot, err := f.store.Snapshot(ctx, id)
		if err != nil {
			return err
		}
		if snapshot.MenuVersion != f.embedded[id] {
			due[id] = snapshot.MenuVersion
		}
	}
	if len(due) == 0 && !all {
		return nil
	}
	return f.store.WriteChunks(ctx, func(w *store.ChunkWriter) error {
		var failed error
		for id, version := range due {
			// One menu that the model refuses must not hold up the others.
			if err := f.save(ctx, w, id, version, func() (*menu.Menu, error) { return f.store.Menu(ctx, version) }); err != nil {
				failed = fmt.Errorf("branch %s: %w", id, err)
				continue
			}
			f.embedded[id] = version
		}
		if all {
			return errors.Join(failed, w.Prune(ctx, keepFor))
		}
		return failed
	})
}
