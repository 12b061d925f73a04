package web

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// beat is how often a view is read even with no news, which tells screens
// that the server and the database are alive. static/stream.js counts on it.
const beat = 5 * time.Second

// feeds reads and renders each watched view once, however many screens show it.
type feeds struct {
	ctx     context.Context
	log     *slog.Logger
	running sync.WaitGroup

	mu  sync.Mutex
	all map[feedKey]*feed
}

type feedKey struct {
	view     *view
	branchID string
}

type feed struct {
	feedKey
	stop context.CancelFunc
	// last is nil before the first reading, and empty after one that failed.
	last    atomic.Pointer[string]
	screens map[chan<- struct{}]struct{}
}

func newFeeds(ctx context.Context, log *slog.Logger) *feeds {
	return &feeds{ctx: ctx, log: log, all: map[feedKey]*feed{}}
}

// wait returns once every feed has stopped. ctx must have ended.
func (fs *feeds) wait() {
	fs.mu.Lock()
	fs.mu.Unlock() //nolint:staticcheck // Whoever was starting a feed has now done so.
	fs.running.Wait()
}

// follow signals news at each reading. A slow screen skips to the newest.
func (fs *feeds) follow(v *view, branchID string, news chan<- struct{}) (f *feed, leave func()) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	key := feedKey{v, branchID}
	if f = fs.all[key]; f == nil {
		ctx, stop := context.WithCancel(fs.ctx)
		f = &feed{feedKey: key, stop: stop, screens: map[chan<- struct{}]struct{}{}}
		fs.all[key] = f
		if ctx.Err() == nil {
			fs.running.Go(func() { fs.run(ctx, f) })
		}
	}
	if f.last.Load() != nil {
		signal(news)
	}
	f.screens[news] = struct{}{}
	return f, func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if delete(f.screens, news); len(f.screens) == 0 {
			f.stop()
			delete(fs.all, key)
		}
	}
}

func (fs *feeds) run(ctx context.Context, f *feed) {
	changed, stop := f.view.Watch(f.branchID)
	defer stop()
	for failing := false; ; {
		html, err := f.view.html(ctx, f.branchID)
		if ctx.Err() != nil {
			return
		}
		if err != nil && !failing {
			fs.log.WarnContext(ctx, "a live view cannot be read", "view", f.view.Name, "branch", f.branchID, "error", err)
		}
		fs.publish(f, html)
		wait := beat
		if failing = err != nil; failing {
			wait = time.Second
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(wait):
		}
	}
}

func (fs *feeds) publish(f *feed, html string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f.last.Store(&html)
	for screen := range f.screens {
		signal(screen)
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
