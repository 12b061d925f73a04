// Package sheet reads a spreadsheet, saved as XLSX or as delimited text, into
// rows of text. It tells the two apart by content, and does no I/O.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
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
	rows, err := readDelimited(string(decoded), isHeader)
	return []Sheet{{Rows: rows}}, err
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
