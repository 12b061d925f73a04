package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"voiced/internal/load"
)

// Files are where a report goes. An empty path is left out.
type Files struct{ JSON, HTML, Table, Plot string }

// Check finds a path that cannot be written, before a long run is spent.
func (f Files) Check() error {
	for _, path := range []string{f.JSON, f.HTML, f.Table, f.Plot} {
		if path == "" {
			continue
		}
		_, missing := os.Stat(path)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		if err != nil {
			return err
		}
		if err = file.Close(); missing != nil {
			err = errors.Join(err, os.Remove(path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Save writes the report's files.
func (r Report) Save(files Files) error {
	for _, file := range []struct {
		path  string
		write func(io.Writer) error
	}{
		{files.JSON, r.WriteJSON},
		{files.HTML, r.WriteHTML},
		{files.Plot, func(w io.Writer) error { _, err := io.WriteString(w, r.gapPlot()); return err }},
		{files.Table, func(w io.Writer) error { r.WriteSummary(w); return nil }},
	} {
		if file.path == "" {
			continue
		}
		var content bytes.Buffer
		if err := file.write(&content); err != nil {
			return err
		}
		if err := os.WriteFile(file.path, content.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// ShowProgress keeps one line up to date on a terminal, and otherwise writes one every 10 s.
func ShowProgress(out *os.File) func(load.Progress) {
	terminal, next := term.IsTerminal(int(out.Fd())), 10*time.Second
	return func(p load.Progress) {
		switch {
		case terminal && p.Elapsed == p.Total:
			fmt.Fprint(out, "\x1b[K")
		case terminal:
			fmt.Fprintf(out, "%s\x1b[K\r", p)
		case p.Elapsed >= next:
			next += 10 * time.Second
			fmt.Fprintln(out, p)
		}
	}
}
