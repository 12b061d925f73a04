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
	phrase = price.ReplaceAllStringFunc(phrase, sayPrice)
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

var price = regexp.MustCompile(`\$(\d+(?:,\d{3})*)(?:\.(\d\d)\b)?`)

// sayPrice rewrites "$12.50", which espeak-ng would read as "dollar twelve point five zero".
func sayPrice(written string) string {
	parts := price.FindStringSubmatch(written)
	count := func(n, unit string) string {
		if n == "1" {
			return "1 " + unit
		}
		return n + " " + unit + "s"
	}
	dollars, cents := parts[1], strings.TrimLeft(parts[2], "0")
	switch {
	case cents == "":
		return count(dollars, "dollar")
	case dollars == "0":
		return count(cents, "cent")
	}
	return count(dollars, "dollar") + " and " + count(cents, "cent")
}

// ESpeak phonemises with the espeak-ng program at path, whose phonemes the voice was trained on.
// The voice is American, but it learnt from British phonemes, and is much less clear on any others.
func ESpeak(path string) Phonemiser {
	return func(ctx context.Context, clause string) (string, error) {
		out, err := run(ctx, plain(clause), path, "-q", "--ipa", "-v", "en", "-b", "1", "--stdin")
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
