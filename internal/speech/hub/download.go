package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	maxAttempts = 4
	retryPause  = 250 * time.Millisecond
	// A mirror may fetch a whole file before it sends the first byte.
	stallLimit = 2 * time.Minute
	// Smaller files arrive too quickly to be worth a line.
	quietBelow = 1 << 20
)

var errRefused = errors.New("the server refused")

// download brings f to dest, going on from whatever an earlier try left.
func (s Store) download(ctx context.Context, f File, dest string) error {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	url := endpoint + "/" + path.Join(f.Repo, "resolve", f.Revision, f.Path)
	part := dest + ".part"
	var err error
	for attempt := range maxAttempts {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(attempt) * retryPause):
		}
		if err = s.resume(ctx, url, f, part); errors.Is(err, errRefused) {
			break
		} else if err != nil {
			continue
		}
		if err = verify(part, f); err == nil {
			return os.Rename(part, dest)
		}
		if err := os.Remove(part); err != nil {
			return err
		}
	}
	return fmt.Errorf("download %s of %s: %w (set HF_ENDPOINT to use a mirror, or put the file at %s)", f.Path, f.Repo, err, dest)
}

// resume appends the rest of the file to part.
func (s Store) resume(ctx context.Context, url string, f File, part string) (err error) {
	out, err := os.OpenFile(part, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	have, err := out.Seek(0, io.SeekEnd)
	if err != nil || have >= f.Size {
		return err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %v", stallLimit)) })
	defer stall.Stop()
	resp, err := get(ctx, url, have)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode == http.StatusOK {
		have = 0
		if err := out.Truncate(0); err != nil {
			return err
		}
	}
	bar := s.bar(f, have)
	defer func() { _ = bar.Exit() }()
	n, err := io.Copy(io.MultiWriter(out, bar, watchdog{stall}), io.LimitReader(resp.Body, f.Size-have))
	if err == nil && have+n < f.Size {
		return fmt.Errorf("the server sent %d of %d bytes", have+n, f.Size)
	}
	return err
}

// get asks for the bytes from offset on. The default client honours the proxy variables.
func get(ctx context.Context, url string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, fmt.Errorf("HF_ENDPOINT: %w", err)
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent {
		return resp, nil
	}
	_ = resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}
	return nil, fmt.Errorf("%w: %s", errRefused, resp.Status)
}

// bar draws on a terminal. A log gets one line instead.
func (s Store) bar(f File, have int64) *progressbar.ProgressBar {
	if f.Size < quietBelow {
		return progressbar.DefaultBytesSilent(f.Size)
	}
	if tty, ok := s.Progress.(*os.File); !ok || !term.IsTerminal(int(tty.Fd())) {
		s.say("Downloading %s (%d MB to go)\n", f.Repo, (f.Size-have)/1e6)
		return progressbar.DefaultBytesSilent(f.Size)
	}
	bar := progressbar.NewOptions64(f.Size,
		progressbar.OptionSetWriter(s.Progress),
		progressbar.OptionSetDescription("Downloading "+f.Repo),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(15),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
	_ = bar.Set64(have)
	return bar
}

// watchdog puts off its timer whenever bytes arrive.
type watchdog struct{ timer *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(stallLimit)
	return len(p), nil
}
