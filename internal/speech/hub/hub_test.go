package hub

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	content = bytes.Repeat([]byte("weights "), 1000)
	file    = File{Repo: "owner/model", Revision: "abc", Path: "onnx/m.bin", SHA256: fmt.Sprintf("%x", sha256.Sum256(content)), Size: int64(len(content))}
)

// serve makes handle the hub, and returns a function that lists the Range header of each request so far.
func serve(t *testing.T, handle func(n int, w http.ResponseWriter, r *http.Request)) func() []string {
	var mu sync.Mutex
	var ranges []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/owner/model/resolve/abc/onnx/m.bin" {
			t.Errorf("asked for %s", r.URL.Path)
		}
		mu.Lock()
		ranges = append(ranges, r.Header.Get("Range"))
		n := len(ranges)
		mu.Unlock()
		handle(n, w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(ranges)
	}
}

func whole(_ int, w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func mustRead(t *testing.T, s Store) {
	t.Helper()
	if got, err := s.Read(t.Context(), file); err != nil || !bytes.Equal(got, content) {
		t.Errorf("read %d bytes, %v", len(got), err)
	}
}

func TestManyFetchesDownloadOnce(t *testing.T) {
	requests, s := serve(t, whole), Store{CacheDir: t.TempDir()}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { mustRead(t, s) })
	}
	wg.Wait()
	mustRead(t, s)
	if got := requests(); len(got) != 1 {
		t.Errorf("made %d requests", len(got))
	}
}

func TestACutDownloadGoesOn(t *testing.T) {
	for name, rest := range map[string]func(int, http.ResponseWriter, *http.Request){
		"with ranges":    whole,
		"without ranges": func(_ int, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) },
	} {
		t.Run(name, func(t *testing.T) {
			requests := serve(t, func(n int, w http.ResponseWriter, r *http.Request) {
				if n > 1 {
					rest(n, w, r)
					return
				}
				w.Header().Set("Content-Length", fmt.Sprint(len(content)))
				_, _ = w.Write(content[:3000])
			})
			mustRead(t, Store{CacheDir: t.TempDir()})
			if got := requests(); !slices.Equal(got, []string{"", "bytes=3000-"}) {
				t.Errorf("asked for %q", got)
			}
		})
	}
}

func TestFailuresNameTheCause(t *testing.T) {
	for want, handle := range map[string]func(int, http.ResponseWriter, *http.Request){
		"404 Not Found": func(_ int, w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) },
		"SHA-256":       func(_ int, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bytes.ToUpper(content)) },
	} {
		serve(t, handle)
		path, err := Store{CacheDir: t.TempDir()}.Fetch(t.Context(), file)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s: a file was kept", want)
		}
	}
}

func TestADamagedFileIsReplacedUnlessItIsTheUsers(t *testing.T) {
	serve(t, whole)
	for _, s := range []Store{{CacheDir: t.TempDir()}, {ModelDir: t.TempDir()}} {
		path, err := s.Fetch(t.Context(), file)
		if err := errors.Join(err, os.WriteFile(path, []byte("other"), 0o600)); err != nil {
			t.Fatal(err)
		}
		if s.ModelDir == "" {
			mustRead(t, s)
			continue
		}
		_, err = s.Fetch(t.Context(), file)
		if kept, _ := os.ReadFile(filepath.Join(s.ModelDir, "owner/model/onnx/m.bin")); err == nil || string(kept) != "other" {
			t.Errorf("got %v, and the file holds %.10q", err, kept)
		}
	}
}

func TestDeriveBuildsOnlyWhatDoesNotLoad(t *testing.T) {
	s, builds, last := Store{CacheDir: t.TempDir()}, 0, ""
	derive := func(wantBuilds int) {
		t.Helper()
		err := s.Derive(t.Context(), "graph", func() ([]byte, error) { builds++; return content, nil }, func(path string) error {
			last = path
			return verify(path, file)
		})
		if err != nil || builds != wantBuilds {
			t.Fatalf("%d builds, want %d (%v)", builds, wantBuilds, err)
		}
	}
	derive(1)
	derive(1)
	if err := os.Truncate(last, 10); err != nil {
		t.Fatal(err)
	}
	derive(2)
}
