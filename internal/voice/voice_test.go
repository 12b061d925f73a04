package voice

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/dialog"
	"voiced/tts"
)

// synth's audio is the text, a byte a second. It fails at an exclamation mark.
type synth struct {
	name  string
	mu    sync.Mutex
	asked []string
}

func (s *synth) Voice() string { return s.name }

func (s *synth) Synthesize(ctx context.Context, w io.Writer, req tts.Request) error {
	s.mu.Lock()
	s.asked = append(s.asked, req.Text)
	s.mu.Unlock()
	for _, b := range []byte(req.Text) {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
		if b == '!' {
			return errors.New("lost")
		}
		_, _ = w.Write([]byte{b})
	}
	return nil
}

func (s *synth) want(t *testing.T, asked ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.asked, asked) {
		t.Errorf("synthesised %q, want %q", s.asked, asked)
	}
}

func say(t *testing.T, v *Voice, phrase dialog.Phrase) {
	t.Helper()
	var got []byte
	if err := v.Say(t.Context(), phrase, func(a []byte) { got = append(got, a...) }); err != nil || string(got) != phrase.Text {
		t.Errorf("got %q, %v; want %q", got, err, phrase.Text)
	}
}

func TestCallersShareOneSynthesis(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &synth{}
		v := New(s, Config{})
		defer v.Close()
		phrase := dialog.Phrase{Text: "hello"}
		var calls sync.WaitGroup
		calls.Go(func() {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			began := time.Now()
			if err := v.Say(ctx, phrase, func([]byte) { cancel() }); err == nil || time.Since(began) != time.Second {
				t.Errorf("got %v after %v; want the first piece as it is made", err, time.Since(began))
			}
		})
		time.Sleep(time.Second / 2)
		for range 10 {
			calls.Go(func() { say(t, v, phrase) })
			time.Sleep(time.Second)
		}
		calls.Wait()
		s.want(t, "hello")
	})
}

func TestWhatIsNeverCached(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &synth{}
		v := New(s, Config{})
		defer v.Close()
		for range 2 {
			say(t, v, dialog.Phrase{Text: "Ana", Personal: true})
			if v.Say(t.Context(), dialog.Phrase{Text: "half!"}, func([]byte) {}) == nil {
				t.Error("a broken phrase gave no error")
			}
			ctx, cancel := context.WithCancel(t.Context())
			_ = v.Say(ctx, dialog.Phrase{Text: "cut"}, func([]byte) { cancel() })
			cancel()
		}
		s.want(t, "Ana", "half!", "cut", "Ana", "half!", "cut")
	})
}

func TestTheCacheIsBoundedButKeepsWhatIsPinned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &synth{}
		v := New(s, Config{MaxBytes: 4})
		defer v.Close()
		if err := v.Warm(t.Context(), []string{"ok", "toolong"}); !errors.Is(err, errFull) {
			t.Errorf("got %v", err)
		}
		for _, text := range []string{"aa", "bb", "aa", "cc", "aa", "bb", "ok"} {
			say(t, v, dialog.Phrase{Text: text})
		}
		s.want(t, "ok", "toolong", "aa", "bb", "cc", "bb")
	})
}

func TestWarmingYieldsToCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &synth{}
		v := New(s, Config{})
		defer v.Close()
		warmed := make(chan error)
		go func() { warmed <- v.Warm(t.Context(), []string{"a", "b!", "c"}) }()
		synctest.Wait()
		go say(t, v, dialog.Phrase{Text: "a long one"})
		time.Sleep(9 * time.Second)
		s.want(t, "a", "a long one")
		if err := <-warmed; err == nil || v.Cached("c") == nil {
			t.Errorf("got %v; want one failure reported, and the rest warmed", err)
		}
	})
}

func TestTheFolderOutlastsARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "phrases")
	start := func(name string, want ...string) {
		t.Helper()
		synctest.Test(t, func(t *testing.T) {
			s := &synth{name: name}
			v := New(s, Config{Dir: dir})
			defer v.Close()
			if err := v.Warm(t.Context(), []string{"one", "two"}); err != nil {
				t.Fatal(err)
			}
			say(t, v, dialog.Phrase{Text: "one"})
			say(t, v, dialog.Phrase{Text: "two"})
			s.want(t, want...)
		})
	}
	start("x", "one", "two")
	start("x")
	start("another voice", "one", "two")
	if err := os.Truncate(shelf{dir: dir, voice: "x"}.path("two"), 6); err != nil {
		t.Fatal(err)
	}
	start("x", "two")
}

type sharedMap struct{ sync.Map }

func (s *sharedMap) Phrase(_ context.Context, key string) []byte {
	data, _ := s.Load(key)
	audio, _ := data.([]byte)
	return audio
}

func (s *sharedMap) KeepPhrase(_ context.Context, key string, data []byte) { s.Store(key, data) }

func TestOneNodeStocksPhrasesForTheOthers(t *testing.T) {
	shared := &sharedMap{}
	for _, want := range [][]string{{"one", "two"}, nil} {
		synctest.Test(t, func(t *testing.T) {
			s := &synth{}
			v := New(s, Config{Shared: shared})
			defer v.Close()
			if err := v.Stock(t.Context(), []string{"one", "two", "one"}); err != nil {
				t.Fatal(err)
			}
			say(t, v, dialog.Phrase{Text: "one"})
			say(t, v, dialog.Phrase{Text: "two"})
			slices.Sort(s.asked)
			s.want(t, want...)
		})
	}
}
