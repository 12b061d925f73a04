package piper

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// clause is a run of words and the mark that ends it. Phonemisers drop the marks, which carry the intonation.
type clause struct{ text, mark string }

var clauseEnd = regexp.MustCompile(`([.,;:!?])["')]*(\s+|$)|\s+-+\s+|\s*[–—…()]\s*`)

func clauses(phrase string) []clause {
	var out []clause
	from := 0
	for _, at := range clauseEnd.FindAllStringSubmatchIndex(phrase, -1) {
		mark := ","
		if at[2] >= 0 {
			mark = phrase[at[2]:at[3]]
		}
		out = append(out, clause{phrase[from:at[0]], mark})
		from = at[1]
	}
	if from < len(phrase) {
		out = append(out, clause{phrase[from:], "."})
	}
	return out
}

// ESpeak phonemises with the espeak-ng program at path, whose phonemes the voice was trained on.
func ESpeak(path string) Phonemiser {
	return func(ctx context.Context, clause string) (string, error) {
		out, err := run(ctx, plain(clause), path, "-q", "--ipa", "-v", "en-us", "-b", "1", "--stdin")
		return strings.Join(strings.Fields(out), " "), err
	}
}

// plain keeps what is to be spoken, and drops brackets and control characters, which espeak-ng takes for commands.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case unicode.IsLetter(r), unicode.IsDigit(r), unicode.Is(unicode.Sc, r), strings.ContainsRune(".,:'-&%#+@", r):
			return r
		}
		return ' '
	}, norm.NFC.String(text))
}

// run gives text to a program on its standard input, where it can never be taken for an option.
func run(ctx context.Context, text, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin = strings.NewReader(text + "\n")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("run the phonemiser %s: %w %s", program, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}
