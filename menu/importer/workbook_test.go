package importer_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"voiced/menu"
	"voiced/menu/importer"
)

type tab struct {
	name string
	rows [][]any
	// format is the number format of column B.
	format string
}

func workbook(t testing.TB, tabs ...tab) string {
	t.Helper()
	book := excelize.NewFile()
	for _, tab := range tabs {
		_, err := book.NewSheet(tab.name)
		for i, row := range tab.rows {
			err = errors.Join(err, book.SetSheetRow(tab.name, fmt.Sprint("A", i+1), &row))
		}
		if tab.format != "" {
			style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &tab.format})
			err = errors.Join(err, styleErr, book.SetColStyle(tab.name, "B", style))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func clover(t testing.TB) string {
	return workbook(t, tab{name: "Items", rows: [][]any{
		{"Clover ID", "Name", "Price", "Price Type", "Hidden?", "Modifier Groups", "Categories"},
		{"C1", "Cortado", 4.3499999999999996, "Fixed", "No", "Milk", "Coffee"}, {nil, nil, nil, nil, nil, "Shots"},
		{"C2", "Secret", 1, "Fixed", "Yes", "Milk"}, {nil, nil, nil, nil, nil, "Shots"}, {"C3", "Beans", 20, "Per Unit", "No"}, {"C4", "Bun", 2, "Fixed", "No"},
	}}, tab{name: "Modifier Groups", rows: [][]any{
		{"Modifier Group Name", "Modifier", "Price", "Required Quantity", "Max Quantity"},
		{"Milk", "Whole", 0, 1, 1}, {nil, "Soy", 0.6}, {nil, "Rice (Disabled)", 0}, {"Shots", "Ristretto", 1},
	}})
}

func TestWorkbooks(t *testing.T) {
	pho := [][]any{{"Dish", "Price"}, {"Pho", 9.45}}
	for want, file := range map[string]string{
		"USD C1=Cortado [Coffee] 4.35 {Milk 1-1: Whole+0 Soy+60} {Shots 0-0: Ristretto+100}; C4=Bun 2.00": clover(t),
		"USD pho=Pho 10.40":                               workbook(t, tab{"Menu", [][]any{pho[0], {"Pho", 10.395}}, "0.00"}),
		"USD pho=Pho [Soups] 9.45":                        workbook(t, tab{"Items", pho, ""}, tab{"Categories", [][]any{{"Category Name", "Item Sort Order"}, {"Soups", "Miso"}, {nil, "Pho"}}, ""}),
		"GBP pho=Pho 9.45":                                workbook(t, tab{"Menu", pho, `"£"#,##0`}),
		"USD pho=Pho [Soups] 9.45; tea=Tea [Drinks] 2.00": workbook(t, tab{"Soups", pho, ""}, tab{"Drinks", [][]any{pho[0], {"Tea", 2}}, ""}),
	} {
		if got := describe(must(t, file, importer.Options{}).Menu); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestRefusedFiles(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: 65 << 20}); errors.Join(err, archive.Close()) != nil {
		t.Fatal(err)
	}
	for want, file := range map[string]string{
		"limit of 16 MB":                     strings.Repeat("a", menu.MaxFileSize+1),
		"unpacked, the file is over":         packed.String(),
		"limit of 50000 rows":                "Item,Price\n" + strings.Repeat("a,1\n", 50_000),
		"row 2 is over the limit":            "Item,Price\n" + strings.Repeat("a", 40_000) + ",1",
		"cut short":                          clover(t)[:900],
		"old Excel file":                     "\xD0\xCF\x11\xE0",
		`Menu, row 2: "Pho": "1-May" is not`: workbook(t, tab{"Menu", [][]any{{"Dish", "Price"}, {"Pho", 46143}}, "d-mmm"}),
	} {
		if _, err := importer.Import([]byte(file), importer.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// BenchmarkImport reads 5,000 items. The same menu as JSON is the baseline.
func BenchmarkImport(b *testing.B) {
	text, rows := "Item,Price\n", [][]any{{"Item", "Price"}}
	for i := range 5000 {
		name := fmt.Sprintf("Dish %d w/ Rice", i)
		text, rows = text+name+",9.50\n", append(rows, []any{name, 9.5})
	}
	exported, _ := must(b, text, importer.Options{}).Menu.MarshalJSON()
	for _, c := range [][2]string{{"JSON", string(exported)}, {"CSV", text}, {"XLSX", workbook(b, tab{"Menu", rows, ""})}} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				must(b, c[1], importer.Options{})
			}
		})
	}
}
