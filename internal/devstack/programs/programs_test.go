package programs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// A machine has no programs but those that a test writes. The real installer is run by the tests of devstack.
type machine struct {
	*testing.T
	root string
}

func bareMachine(t *testing.T) machine {
	m := machine{t, t.TempDir()}
	t.Setenv("PATH", m.path("bin"))
	t.Setenv("VOICED_CACHE_DIR", m.path("cache"))
	t.Setenv("LD_LIBRARY_PATH", m.path("lib"))
	for _, name := range []string{"DYLD_LIBRARY_PATH", "CONDA_PREFIX", "CONDA_EXE", "MAMBA_EXE"} {
		t.Setenv(name, "")
	}
	libraries, servers := libraryDirs, postgresDirs
	libraryDirs, postgresDirs = nil, []string{m.path("pg/*/bin")}
	t.Cleanup(func() { libraryDirs, postgresDirs = libraries, servers })
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.root, name) }

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) script(name, body string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.WriteFile(m.path(name), fmt.Appendf(nil, "#!/bin/sh\nPATH=/usr/bin:/bin\ncd '%s'\n%s\n", m.root, body), 0o755))
}

// installer records its arguments, makes a Redis, and then runs last.
func (m machine) installer(name, last string) {
	m.script("bin/"+name, `echo "$@" >>calls; mkdir -p "$4/bin"; touch "$4/bin/redis-server"; `+last)
}

func (m machine) calls() []string {
	text, _ := os.ReadFile(m.path("calls"))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func TestInstallsOnceWithAnyInstaller(t *testing.T) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		t.Run(name, func(t *testing.T) {
			m := bareMachine(t)
			m.installer(name, "")
			prefix := m.path("cache/programs/redis-8.8.0")
			check := func() {
				if got, err := Redis(t.Context(), nil); got != prefix+"/bin/redis-server" {
					t.Errorf("got %q, %v", got, err)
				}
			}
			var all sync.WaitGroup
			for range 4 {
				all.Go(check)
			}
			all.Wait()
			want := "create --yes --prefix " + prefix + " --override-channels --channel conda-forge redis-server==8.8.0"
			if calls := m.calls(); len(calls) != 1 || calls[0] != want {
				t.Errorf("calls = %q, want one: %q", calls, want)
			}
			m.must(os.Remove(m.path("bin/" + name)))
			check()
		})
	}
}

func TestNoInstallerSaysWhatToDo(t *testing.T) {
	bareMachine(t)
	_, err := Redis(t.Context(), nil)
	if !errors.Is(err, ErrNoInstaller) || !strings.Contains(err.Error(), "docker compose") || !strings.Contains(err.Error(), "https://") {
		t.Errorf("got %v", err)
	}
}

func TestAHalfMadePrefixIsNeverUsed(t *testing.T) {
	m := bareMachine(t)
	m.installer("conda", `touch "$4/debris"; echo 'No space left' >&2; exit 1`)
	if _, err := Redis(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "No space left") {
		t.Errorf("got %v, want the installer's complaint", err)
	}

	m.must(syscall.Mkfifo(m.path("halfway"), 0o600))
	m.installer("conda", `touch "$4/debris"; echo >halfway; exec sleep 600`)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(m.path("halfway"))
		interrupt()
	}()
	if _, err := Redis(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}

	m.installer("conda", `head -c 3000000 /dev/zero >"$4/x"; mkdir -p "$CONDA_PKGS_DIRS"; mv "$4/x" "$CONDA_PKGS_DIRS/redis-8-0.conda"`)
	var progress strings.Builder
	_, err := Redis(t.Context(), &progress)
	m.must(err)
	if len(m.calls()) != 3 || isFile(m.path("cache/programs/redis-8.8.0/debris")) {
		t.Errorf("an unfinished install was kept; calls: %q", m.calls())
	}
	if !strings.Contains(progress.String(), "Installing Redis") || !strings.Contains(progress.String(), "3 MB downloaded") {
		t.Errorf("progress = %q", progress.String())
	}
}

// wantFound checks for path, or for an attempt to install if the program does not fit.
func (m machine) wantFound(find func(context.Context, io.Writer) (string, error), path string, fits bool) {
	m.Helper()
	got, err := find(m.Context(), nil)
	if fits && got != m.path(path) || !fits && !errors.Is(err, ErrNoInstaller) {
		m.Errorf("%s: got %q, %v; want it to fit: %v", path, got, err, fits)
	}
}

func TestUsesARedisThatFits(t *testing.T) {
	for _, c := range []struct {
		name, body string
		fits       bool
	}{
		{"redis-server", "echo Redis server v=7.0.15 sha=00000000:0", true},
		{"valkey-server", "echo Valkey server v=9.1.0 sha=00000000:0", true},
		{"redis-server", "echo Redis server v=6.2.6 sha=00000000:0", false},
		{"redis-server", "exit 127", false},
	} {
		m := bareMachine(t)
		m.script("bin/"+c.name, c.body)
		m.wantFound(Redis, "bin/"+c.name, c.fits)
	}
}

func TestUsesARuntimeThatFits(t *testing.T) {
	for name, fits := range map[string]bool{
		"libonnxruntime.so.1.24.2":           true,
		"libonnxruntime.so.1.100.0":          true,
		"libonnxruntime.1.25.0.dylib":        true,
		"libonnxruntime.so.1.23.2":           false,
		"libonnxruntime.so":                  false,
		"libonnxruntime_providers_shared.so": false,
	} {
		m := bareMachine(t)
		m.script("lib/"+name, "")
		m.wantFound(Runtime, "lib/"+name, fits)
	}
}

func TestSpeechPrefersESpeak(t *testing.T) {
	m := bareMachine(t)
	library := "lib/libonnxruntime.so.1.24.2"
	m.script(library, "")
	for _, c := range []struct {
		add  string
		want SpeechPrograms
	}{
		{"bin/flite", SpeechPrograms{Runtime: m.path(library), Flite: m.path("bin/flite")}},
		{"bin/espeak-ng", SpeechPrograms{Runtime: m.path(library), ESpeak: m.path("bin/espeak-ng")}},
	} {
		m.script(c.add, "")
		if got, err := Speech(t.Context(), nil); got != c.want {
			t.Errorf("got %+v, %v; want %+v", got, err, c.want)
		}
	}
}

func TestUsesAPostgresThatFits(t *testing.T) {
	m := bareMachine(t)
	add := func(major int, vector string) {
		dir := fmt.Sprint("pg/", major)
		m.script(dir+"/bin/postgres", fmt.Sprintf("echo 'postgres (PostgreSQL) %d.4 (Debian)'", major))
		m.script(dir+"/bin/initdb", "")
		m.script(dir+"/bin/pg_config", "echo "+m.path(dir))
		if vector != "" {
			m.script(dir+"/extension/vector.control", "default_version = '"+vector+"'")
		}
	}
	add(14, "0.8.0")
	add(15, "")
	add(16, "0.7.4")
	if got, err := Postgres(t.Context(), 0, nil); !errors.Is(err, ErrNoInstaller) {
		t.Errorf("got %+v, %v; want none to fit", got, err)
	}
	add(17, "0.8.0")
	add(19, "0.10.1")
	for ask, want := range map[int]int{0: 17, 17: 17, 19: 19, 16: 0, 18: 0} {
		if got, err := Postgres(t.Context(), ask, nil); got.Major != want || (err == nil) != (want != 0) {
			t.Errorf("asked for %d: got %+v, %v; want %d", ask, got, err, want)
		}
	}
}
