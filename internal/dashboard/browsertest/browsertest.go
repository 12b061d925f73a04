// Package browsertest drives the pages in a real Chromium, for tests.
package browsertest

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"voiced/internal/testenv"
)

// patience bounds one step. It is only ever used up by a failure.
const patience = 90 * time.Second

// Tab is an open browser. Its methods end the test when they fail.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Microphone makes a WAV file the microphone. The file is read, and played
// once, each time that a page turns the microphone on.
func Microphone(wav string) []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{
		chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-audio-capture", wav+"%noloop"),
	}
}

// RefusedMicrophone is a user who answers "Block".
func RefusedMicrophone() []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{
		chromedp.Flag("deny-permission-prompts", true),
		chromedp.Flag("use-fake-device-for-media-stream", true),
	}
}

// Open starts a browser. An uncaught exception or a breach of the content
// security policy, on any page, fails the test.
func Open(t testing.TB, extra ...chromedp.ExecAllocatorOption) *Tab {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], extra, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Chromium(t)),
		chromedp.Env("TMPDIR=" + scratch(t)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // It will not start as root otherwise.
		chromedp.WindowSize(1280, 800),
	})
	var mu sync.Mutex
	var faults []string
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
		case *log.EventEntryAdded:
			if strings.Contains(e.Entry.Text, "Content Security Policy") {
				faults = append(faults, e.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stop()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Errorf("in the browser: %s", fault)
		}
	})
	// The browser lives as long as the context of its first action, so that one has no timeout.
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	return &Tab{t, ctx}
}

// scratch is a folder for what a killed Chromium leaves. A socket goes in it, and the path of t.TempDir can be too long for one.
func scratch(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func run[T any](tab *Tab, what string, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	// An element that was found as its page loaded may be gone from the browser's list. Nothing was done to it.
	for err != nil && ctx.Err() == nil && strings.Contains(err.Error(), "node with given id") {
		result, err = chromedp.Run(ctx, action)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(tab.ctx, 10*time.Second)
		defer cancel()
		page, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
		tab.t.Fatalf("%s: %v\nThe page says:\n%s", what, err, page)
	}
	return result
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Go loads a page.
func (tab *Tab) Go(url string) {
	tab.t.Helper()
	run(tab, "loading a page", chromedp.Navigate(url))
}

// SetCookie gives the browser a cookie, as name=value, for a site.
func (tab *Tab) SetCookie(url, cookie string) {
	tab.t.Helper()
	name, value, _ := strings.Cut(cookie, "=")
	run(tab, "setting a cookie", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.SetCookie, network.SetCookieParams{Name: name, Value: value, URL: url})
		return err
	}))
}

// Wait returns once the page's scripts have run and a JavaScript expression is true. It lasts through a page load.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	run(tab, "waiting for "+expression, until(expression))
}

func until(expression string) chromedp.Action[chromedp.Void] {
	look := chromedp.Evaluate[bool](`new Promise(done => {
		const look = () => document.readyState === "complete" && (`+expression+`) ? done(true) : setTimeout(look, 20);
		look();
	})`, chromedp.EvalAwaitPromise)
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		for {
			if _, err := look(ctx, target); !pageLeft(err) {
				return err
			}
		}
	})
}

// pageLeft reports whether a script failed because another page took the place of its own.
func pageLeft(err error) bool {
	return err != nil && slices.ContainsFunc([]string{"target navigated", "context was destroyed", "Cannot find context", "Cannot find default execution context"},
		func(words string) bool { return strings.Contains(err.Error(), words) })
}

// WaitFor returns once an element matches selector and holds text. It lasts through a page load.
func (tab *Tab) WaitFor(selector, text string) {
	tab.t.Helper()
	tab.Wait(all(selector) + `.some(e => e.textContent.includes(` + strconv.Quote(text) + `))`)
}

// Texts returns the text of each element that matches, with its white space collapsed.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Eval[[]string](tab, all(selector)+`.map(e => e.textContent.replace(/\s+/g, " ").trim())`)
}

func all(selector string) string {
	return `[...document.querySelectorAll(` + strconv.Quote(selector) + `)]`
}

// Screen sets the window's size and colour scheme.
func (tab *Tab) Screen(width, height int64, scheme string) {
	tab.t.Helper()
	run(tab, "resizing", chromedp.Steps(chromedp.EmulateViewport(width, height), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: scheme},
			{Name: "prefers-reduced-motion", Value: "reduce"},
		}})
		return err
	})))
}

// Picture saves the whole page as NAME.png in the folder VOICED_SCREENSHOTS, if that is set.
func (tab *Tab) Picture(name string) {
	tab.t.Helper()
	if dir := os.Getenv("VOICED_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(dir+"/"+name+".png", run(tab, "taking a picture", chromedp.FullScreenshot(100)), 0o644); err != nil {
			tab.t.Fatal(err)
		}
	}
}
