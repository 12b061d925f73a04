// Package sheet reads a spreadsheet, saved as XLSX or as delimited text, into
// rows of text. It tells the two apart by content, and does no I/O.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/textfile"
)

// The limits of one file, over all of its sheets.
const (
	MaxUnpacked = 64 << 20
	MaxRows     = 50_000
	maxCells    = 5_000_000
)

// The limits of one row are Excel's own.
const (
	maxColumns = 16_384
	maxCell    = 32_767
)

func checkWidth(number int, cells []string) error {
	if len(cells) > maxColumns || slices.ContainsFunc(cells, func(c string) bool { return utf8.RuneCountInString(c) > maxCell }) {
		return fmt.Errorf("row %d is over the limit of %d cells, or of %d characters in a cell", number, maxColumns, maxCell)
	}
	return nil
}

// HeaderRows is how far down a header may stand.
const HeaderRows = 50

var errTooLong = fmt.Errorf("the file is over the limit of %d rows or %d cells", MaxRows, maxCells)

// Sheet is one table. Empty rows are left out.
type Sheet struct {
	// Name is empty for a text file.
	Name   string
	Hidden bool
	Rows   []Row
}

// Row has the number that a spreadsheet program, or for text an editor, shows.
type Row struct {
	Number int
	Cells  []string
}

// Cell is empty for a column that the row does not have.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Filled lists the cells that are not empty.
func (r Row) Filled() []string {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(c string) bool { return c == "" })
}

// Read reads a file. The delimiter of a text file is the one that yields a row which isHeader.
func Read(data []byte, isHeader func(Row) bool) ([]Sheet, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("this is an old Excel file, or one with a password: save it as XLSX or CSV, with no password")
	case bytes.HasPrefix(data, []byte("%PDF")):
		return nil, errors.New("this is a PDF: put the names and prices in a spreadsheet, and save it as XLSX or CSV")
	}
	decoded, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	text := sepLine.ReplaceAllString(string(decoded), "\n")
	delimiter := delimiterOf(text, isHeader)
	rows, err := split(text, delimiter, false, MaxRows+1)
	if err != nil && !errors.Is(err, errTooLong) { // such as the bare quote of 12" pizza
		rows, err = split(text, delimiter, true, MaxRows+1)
	}
	if err == nil && !slices.ContainsFunc(rows, func(r Row) bool { return len(r.Filled()) > 1 }) {
		rows, err = splitAgain(rows, isHeader)
	}
	return []Sheet{{Rows: rows}}, err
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

func appendRow(rows []Row, number int, cells []string) []Row {
	filled := false
	for i, c := range cells {
		if c != "" {
			cells[i] = clean(c)
			filled = filled || cells[i] != ""
		}
	}
	if !filled {
		return rows
	}
	return append(rows, Row{number, cells})
}

// clean folds white space, and takes off the wrappers that keep a cell text in Excel.
func clean(cell string) string {
	cell = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, cell)
	cell = norm.NFC.String(strings.Join(strings.Fields(cell), " "))
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return strings.TrimSpace(cell[2 : len(cell)-1])
	}
	if len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("=+-@0123456789", rune(cell[1])) {
		return cell[1:]
	}
	return cell
}
