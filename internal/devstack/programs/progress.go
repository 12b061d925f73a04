package programs

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/term"
)

// showProgress reports how the downloads folder grows, until stop is called. The installers' own output
// differs from one to the next and runs to pages, so it goes to a log.
func showProgress(w io.Writer, downloads string) (stop func()) {
	every, format, end := 5*time.Second, "  %d MB downloaded, %s\n", ""
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		every, format, end = 250*time.Millisecond, "\r\x1b[K  %d MB downloaded, %s", "\n"
	}
	began, before := time.Now(), archiveBytes(downloads)
	report := func() {
		_, _ = fmt.Fprintf(w, format, max(0, archiveBytes(downloads)-before)/1e6, time.Since(began).Round(time.Second))
	}
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-time.After(every):
				report()
			case <-quit:
				report()
				_, _ = io.WriteString(w, end)
				return
			}
		}
	}()
	return func() { close(quit); <-done }
}

// archiveBytes adds up the package archives under dir, whole or partial. Installers nest them by channel or not at all.
func archiveBytes(dir string) (total int64) {
	entries, _ := os.ReadDir(dir) // It does not exist until the installer makes it.
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			if !unpacked.MatchString(name) {
				total += archiveBytes(filepath.Join(dir, name))
			}
		} else if info, err := entry.Info(); err == nil && archive.MatchString(name) {
			total += info.Size()
		}
	}
	return total
}

var (
	archive  = regexp.MustCompile(`\.(conda|tar\.bz2|json\.zst)`)
	unpacked = regexp.MustCompile(`-\d[^-]*-[^-]+$`) // name-version-build
)
