package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"voiced/internal/audio"
	"voiced/internal/textfile"
)

// maxScript is the size of the largest file of turns.
const maxScript = 1 << 20

// turn is typed text, or a WAV file's name and its audio.
type turn struct {
	text  string
	audio []byte
	err   error
}

func readTurn(text string) turn {
	if !strings.EqualFold(filepath.Ext(text), ".wav") {
		if info, err := os.Stat(text); err == nil && info.Mode().IsRegular() && strings.ContainsAny(text, "./") {
			return turn{err: fmt.Errorf("%s is a file, but only a file whose name ends in .wav can be a turn", text)}
		}
		return turn{text: text}
	}
	speech, err := audio.ReadWAVFile(text)
	if err == nil && len(speech) == 0 {
		err = fmt.Errorf("%s holds no audio", text)
	}
	return turn{text, speech, err}
}

// Load reads every turn that is known before the call: the arguments, or else
// the input if that is a file. Other input is read during the call.
func (c *Console) Load(args []string) error {
	if len(args) == 0 {
		if info, err := c.in.Stat(); err != nil || !info.Mode().IsRegular() {
			c.live = true
			return nil //nolint:nilerr // If the input is broken, reading it will say so.
		}
		var err error
		if args, err = readScript(c.in); err != nil {
			return fmt.Errorf("standard input: %w", err)
		}
	}
	for _, arg := range args {
		t := readTurn(arg)
		if t.err != nil {
			return t.err
		}
		c.script = append(c.script, t)
	}
	return nil
}

func readScript(r io.Reader) ([]string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxScript+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxScript {
		return nil, errors.New("a file of turns may have at most 1 MiB")
	}
	return textLines(data)
}

// textLines returns the lines that are not blank.
func textLines(data []byte) ([]string, error) {
	data, err := textfile.Decode(data)
	var lines []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines, err
}

// HasAudio reports whether a loaded turn is a WAV file.
func (c *Console) HasAudio() bool {
	return slices.ContainsFunc(c.script, func(t turn) bool { return t.audio != nil })
}

// HasText reports whether a loaded turn is typed.
func (c *Console) HasText() bool {
	return slices.ContainsFunc(c.script, func(t turn) bool { return t.audio == nil })
}

// readLive delivers the input's turns as they come. A read cannot be cancelled,
// so its goroutine lasts until the next line or the end of the input.
func (c *Console) readLive(ctx context.Context) <-chan turn {
	turns := make(chan turn)
	deliver := func(t turn) {
		select {
		case turns <- t:
		case <-ctx.Done():
		}
	}
	go func() {
		defer close(turns)
		scanner := bufio.NewScanner(c.in)
		for ctx.Err() == nil && scanner.Scan() {
			lines, err := textLines(scanner.Bytes())
			if err != nil {
				deliver(turn{err: fmt.Errorf("standard input: %w", err)})
			}
			for _, line := range lines {
				deliver(readTurn(line))
			}
		}
		if err := scanner.Err(); err != nil {
			deliver(turn{err: fmt.Errorf("standard input: %w", err)})
		}
	}()
	return turns
}
