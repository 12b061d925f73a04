package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"
)

const (
	// beat is how often a board is read even with no news, which tells screens
	// that the server and the database are alive. static/stream.js counts on it.
	beat = 5 * time.Second
	// maxScreens is the most streams that one server holds open.
	maxScreens = 2000
)

// views are the templates that a screen can follow.
var views = []string{"columns", "latest"}

// frame is a board at one moment.
type frame struct {
	// html is by view, each a JSON string. It is nil if the board could not be read.
	html map[string]string
}

// feeds reads and renders each watched board once, however many screens show it.
type feeds struct {
	store   Store
	log     *slog.Logger
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	byBranch map[string]*feed
	screens  int
}

type feed struct {
	stop    context.CancelFunc
	last    *frame
	screens map[chan frame]struct{}
}

func newFeeds(s Store, log *slog.Logger) *feeds {
	ctx, cancel := context.WithCancel(context.Background())
	return &feeds{store: s, log: log, ctx: ctx, cancel: cancel, byBranch: map[string]*feed{}}
}

func (fs *feeds) close() {
	fs.mu.Lock()
	fs.cancel()
	fs.mu.Unlock()
	fs.running.Wait()
}

// follow gives a branch's frames, starting with the current one. A slow screen skips to the newest.
func (fs *feeds) follow(branchID string) (frames <-chan frame, leave func(), err error) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if fs.ctx.Err() != nil {
		return nil, nil, errors.New("the server is shutting down")
	}
	if fs.screens >= maxScreens {
		return nil, nil, fmt.Errorf("this server has reached its limit of %d open screens", maxScreens)
	}
	f := fs.byBranch[branchID]
	if f == nil {
		ctx, stop := context.WithCancel(fs.ctx)
		f = &feed{stop: stop, screens: map[chan frame]struct{}{}}
		fs.byBranch[branchID] = f
		fs.running.Go(func() { fs.run(ctx, branchID, f) })
	}
	screen := make(chan frame, 1)
	if f.last != nil {
		screen <- *f.last
	}
	f.screens[screen] = struct{}{}
	fs.screens++
	return screen, func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		fs.screens--
		if delete(f.screens, screen); len(f.screens) == 0 {
			f.stop()
			delete(fs.byBranch, branchID)
		}
	}, nil
}

func (fs *feeds) run(ctx context.Context, branchID string, f *feed) {
	changed, stop := fs.store.WatchOrders(branchID)
	defer stop()
	for failing := false; ; {
		next, err := fs.read(ctx, branchID)
		if ctx.Err() != nil {
			return
		}
		if err != nil && !failing {
			fs.log.WarnContext(ctx, "board cannot be read", "branch", branchID, "error", err)
		}
		fs.publish(f, next)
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

func (fs *feeds) read(ctx context.Context, branchID string) (frame, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	_, b, err := readBoard(ctx, fs.store, branchID)
	if err != nil {
		return frame{}, err
	}
	html := map[string]string{}
	for _, view := range views {
		var text strings.Builder
		if err := templates.ExecuteTemplate(&text, view, b); err != nil {
			return frame{}, err
		}
		html[view] = quote(text.String())
	}
	return frame{html}, nil
}

func (fs *feeds) publish(f *feed, next frame) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f.last = &next
	for screen := range f.screens {
		select {
		case <-screen:
		default:
		}
		screen <- next // There is room: nothing else sends without the lock.
	}
}

// quote writes HTML as a JSON string, in which no line break can end an event.
func quote(html string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(html) // A string always encodes.
	return strings.TrimSpace(quoted.String())
}
