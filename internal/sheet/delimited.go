package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

func readDelimited(text string, isHeader func(Row) bool) ([]Row, error) {
	text = withDoubleQuotes(sepLine.ReplaceAllString(text, "\n"))
	delimiter := delimiterOf(text, isHeader)
	rows, err := split(text, delimiter, false, MaxRows+1)
	if err != nil && !errors.Is(err, errTooLong) { // such as the bare quote of 12" pizza
		rows, err = split(text, delimiter, true, MaxRows+1)
	}
	if err == nil && !slices.ContainsFunc(rows, func(r Row) bool { return len(r.Filled()) > 1 }) {
		rows, err = splitAgain(rows, isHeader)
	}
	return rows, err
}

// singleQuoted is a cell in apostrophes, with the delimiter before it. One inside it is doubled, escaped, or bare if no delimiter follows.
var singleQuoted = regexp.MustCompile(`(?m)(^|[,;\t|] ?)'((?:''|\\'|[^'\n]|'[^,;\t|'\n])*)'`)

// withDoubleQuotes rewrites a file that quotes its cells with apostrophes, as some databases do. Most of its first lines must show it,
// since a name can begin with one too.
func withDoubleQuotes(text string) string {
	lines, quoted := 0, 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if at := singleQuoted.FindStringIndex(line); at != nil && strings.IndexAny(line[at[1]:]+"\n", ",;\t|\n") == 0 && !strings.Contains(line[:at[0]], `"`) {
			quoted++
		}
		if lines++; lines == HeaderRows {
			break
		}
	}
	if 2*quoted <= lines {
		return text
	}
	unescape := strings.NewReplacer(`''`, `'`, `\'`, `'`, `"`, `""`)
	return singleQuoted.ReplaceAllStringFunc(text, func(cell string) string {
		before, rest, _ := strings.Cut(cell, "'")
		return before + `"` + unescape.Replace(rest[:len(rest)-1]) + `"`
	})
}

// splitAgain reads lines that are each one cell, as Excel saves a file that it opened with the wrong delimiter.
func splitAgain(rows []Row, isHeader func(Row) bool) ([]Row, error) {
	var text strings.Builder
	line := 1
	for _, r := range rows {
		text.WriteString(strings.Repeat("\n", r.Number-line) + r.Filled()[0])
		line = r.Number
	}
	return split(text.String(), delimiterOf(text.String(), isHeader), true, MaxRows+1)
}

// sepLine is Excel's hint at the delimiter.
var sepLine = regexp.MustCompile(`^"?(?i:sep)=."?\n`)

func delimiterOf(text string, isHeader func(Row) bool) rune {
	best, most := ',', 0
	for _, d := range "\t;|," { // The comma is last, since it may be a decimal mark.
		rows, _ := split(text, d, true, HeaderRows) // A fault shows when the file is read whole.
		score := 0
		for _, r := range rows {
			if len(r.Cells) > 1 {
				score++
			}
		}
		if slices.ContainsFunc(rows, isHeader) {
			score += HeaderRows
		}
		if score > most {
			best, most = d, score
		}
	}
	return best
}

func split(text string, delimiter rune, lazy bool, limit int) (rows []Row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = delimiter, -1, lazy, delimiter != '\t'
	for count := 0; len(rows) < limit; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		line, _ := r.FieldPos(0)
		for _, c := range cells { // An open quote swallows the rows after it.
			if lazy && strings.Contains(c, "\n") && strings.ContainsRune(c, delimiter) && (strings.Contains(c, `"`) || r.InputOffset() == int64(len(text))) {
				return rows, fmt.Errorf("row %d: a cell opens with a quotation mark and does not close with one", line)
			}
		}
		if err := checkWidth(line, cells); err != nil {
			return rows, err
		}
		rows = appendRow(rows, line, cells)
		if count += len(cells); count > maxCells || len(rows) > MaxRows {
			return rows, errTooLong
		}
	}
	return rows, nil
}
