package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

func readWorkbook(data []byte) (sheets []Sheet, err error) {
	defer func() {
		if recover() != nil { // The library trusts the indexes in a file.
			sheets, err = nil, errors.New("the workbook is damaged: save it again as XLSX or CSV")
		}
	}()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged or cut short: %w", err)
	}
	room := uint64(MaxUnpacked)
	for _, part := range archive.File { // The zip reader holds a part to its stated size.
		if part.UncompressedSize64 > room {
			return nil, fmt.Errorf("unpacked, the file is over the limit of %d MB", MaxUnpacked>>20)
		}
		room -= part.UncompressedSize64
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxUnpacked, UnzipXMLSizeLimit: MaxUnpacked})
	if err != nil {
		return nil, fmt.Errorf("this is not an XLSX workbook (%w): save it as XLSX or CSV", err)
	}
	defer func() { _ = book.Close() }()
	left, names := budget{MaxRows, maxCells}, book.GetSheetList()
	parts := sheetParts(book)
	for _, name := range names {
		visible, err := book.GetSheetVisible(name)
		if err != nil {
			return nil, err
		}
		rows, err := left.read(book, name)
		if err == nil {
			err = left.fillMerged(rows, parts[name])
		}
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		sheets = append(sheets, Sheet{name, !visible, rows})
	}
	if len(sheets) == 0 {
		return nil, errors.New("this archive is not an XLSX workbook: save it as XLSX or CSV")
	}
	return sheets, nil
}

type budget struct{ rows, cells int }

// read goes through a sheet as it is stored and as it is shown, side by side.
func (b *budget) read(book *excelize.File, name string) (rows []Row, err error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stored.Close() }()
	shown, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = shown.Close() }()
	for number := 1; stored.Next() && shown.Next(); number++ {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		if err := checkWidth(number, cells); err != nil {
			return nil, err
		}
		looks, err := shown.Columns()
		if err != nil {
			return nil, err
		}
		for i := range min(len(cells), len(looks)) {
			cells[i] = value(cells[i], looks[i])
		}
		rows = appendRow(rows, number, cells)
		if b.cells -= len(cells) + 1; b.cells < 0 || len(rows) > b.rows {
			return nil, errTooLong
		}
	}
	b.rows -= len(rows)
	return rows, errors.Join(stored.Error(), shown.Error())
}

var (
	date        = regexp.MustCompile(`\d[-/:]\d|\d\.\d+\.\d|\d-\pL{3}|\pL{3}-\d|%`)
	twoDecimals = regexp.MustCompile(`\d\.\d\d(?:$|[^\dE])`)
	sign        = regexp.MustCompile(`[A-Z]{0,2}\p{Sc}|\b[A-Z]{3}\b|\bkr\b|zł|Kč`)
)

// value is a number as stored, which a format can round only to cents, with the currency
// that its format shows. A date stays a date, so that it is never taken for a price.
func value(stored, shown string) string {
	if stored == shown {
		return stored
	}
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil || date.MatchString(shown) || shown == "TRUE" || shown == "FALSE" {
		return shown
	}
	// Excel keeps 15 digits: 4.3499999999999996 was typed as 4.35.
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	if twoDecimals.MatchString(shown) { // A formula's 10.395 is printed, and charged, as 10.40.
		n = math.Round(n*100+math.Copysign(1e-9, n)) / 100
	}
	currency := sign.FindString(shown)
	if currency == "$" { // Excel's built-in formats show this for any currency.
		currency = ""
	}
	return strings.TrimSpace(strconv.FormatFloat(n, 'f', -1, 64) + " " + currency)
}
