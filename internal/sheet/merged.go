package sheet

import (
	"bytes"
	"encoding/xml"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

var mergedRange = regexp.MustCompile(`mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"`)

// fillMerged repeats a cell on each row that it is merged down over, as a price that three drinks share.
// The library's own list of merged cells would load the whole sheet, with no limit.
func (b *budget) fillMerged(rows []Row, sheetXML []byte) error {
	_, ranges, _ := bytes.Cut(sheetXML, []byte("mergeCells"))
	for _, m := range mergedRange.FindAllSubmatch(ranges, MaxRows) {
		column, top, err := excelize.CellNameToCoordinates(string(m[1]))
		if err != nil {
			return err
		}
		_, bottom, err := excelize.CellNameToCoordinates(string(m[2]))
		if err != nil {
			return err
		}
		first, found := slices.BinarySearchFunc(rows, top, func(r Row, number int) int { return r.Number - number })
		for i := first + 1; found && i < len(rows) && rows[i].Number <= bottom; i++ {
			missing := max(0, column-len(rows[i].Cells))
			if b.cells -= missing + 1; b.cells < 0 {
				return errTooLong
			}
			rows[i].Cells = append(rows[i].Cells, make([]string, missing)...)
			rows[i].Cells[column-1] = rows[first].Cell(column - 1)
		}
	}
	return nil
}

// sheetParts gives the XML of each sheet, by its name.
func sheetParts(book *excelize.File) map[string][]byte {
	part := func(name string) []byte {
		stored, _ := book.Pkg.Load(name)
		data, _ := stored.([]byte)
		return data
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links) != nil {
		return nil
	}
	targets, parts := map[string]string{}, map[string][]byte{}
	for _, link := range links.Relationship {
		targets[link.ID] = path.Join("xl", strings.TrimPrefix(link.Target, "/xl/"))
	}
	for _, s := range book.WorkBook.Sheets.Sheet {
		parts[s.Name] = part(targets[s.ID])
	}
	return parts
}
