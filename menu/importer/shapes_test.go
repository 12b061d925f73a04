package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/menu/importer"
)

// shapes are price lists as they are laid out for print.
var shapes = []fileCase{
	{name: "a category heads the names", file: "Pizza,\"Small 10\"\"\",Sicilian,Description,Allergens\nHam,9,12,Smoked,milk\nWings,6 pc,12 pc,,\nHot,7,13,,egg\nSides,Price,,,\nSlaw,2,,,",
		want: "USD ham=Ham [Pizza] 9.00 {size 1-1: Small 10 inch+0 Sicilian+300} <milk>; hot=Hot [Wings] 7.00 {size 1-1: 6 piece+0 12 piece+600} <egg>; slaw=Slaw [Sides] 2.00"},
	{name: "a title like a header", file: "Spring,Prices\nItem,Price\nPho,9", want: "USD pho=Pho 9.00", says: "above the header"},
	{name: "ids are no names", file: "Ref,Description,Price\nX-100,Pho,9", want: "USD pho=Pho 9.00"},
	{name: "sizes in a cell", file: "Item,Price\nRice,S 3.25 L 5\nSoup,$2 (Pt.) / $4 (Qt.)\nPie,\"10\"\" 9, 14\"\" 12\"",
		want: "USD rice=Rice 3.25 {size 1-1: Small+0 Large+175}; soup=Soup 2.00 {size 1-1: Pint+0 Quart+200}; pie=Pie 9.00 {size 1-1: 10 inch+0 14 inch+300}"},
	{name: "sizes above a cell", file: "Item,Price (Half/Full)\nDal,4/7\nRoti,1\nSoups,Pt. / Qt.\nMiso,2 / 3",
		want: "USD dal=Dal 4.00 {size 1-1: Half+0 Full+300}; roti=Roti 1.00; miso=Miso [Soups] 2.00 {size 1-1: Pint+0 Quart+100}"},
	{name: "prices with no sizes", file: "Item,Price\nDal,4/7", says: `row 2: "Dal": "4/7" is not one price`},
	{name: "meats in columns", file: "Dish,Lamb,Tofu,Fish\nKorma,9,7,1", want: "USD korma=Korma 7.00 {kind 1-1: Lamb+200 Tofu+0}", says: `the column "Fish" is not read`},
	{name: "columns by flag", file: "Dish,Thin,Thick,Stock\nPie,9,11,4", options: importer.Options{PriceColumn: "thin,thick"}, want: "USD pie=Pie 9.00 {kind 1-1: Thin+0 Thick+200}"},
	{name: "side by side", file: "Item,Price,Item,Price,,Drinks,Small,Large\nPho,9,Pie,9,,Tea,1,2", want: "USD pho=Pho 9.00; pie=Pie 9.00; tea=Tea [Drinks] 1.00 {size 1-1: Small+0 Large+100}"},
	{name: "one list", file: "Name,Price,Title,Sale Price\nPho,9,Best pho,9", want: "USD pho=Pho 9.00"},
	{name: "numbers after names", file: "Item,Price\nA (11),1\nB (12),1\nC (13),1\nD (14),1\nE (15),1",
		want: "USD a=A 1.00 (number 11); b=B 1.00 (number 12); c=C 1.00 (number 13); d=D 1.00 (number 14); e=E 1.00 (number 15)"},
	{name: "not offered", file: "Item,Half,Full\nNaan,NA,2\nThali,x,9", want: "USD naan=Naan 2.00; thali=Thali 9.00"},
	{name: "halves in names", file: "Item,Price\nHalf Duck,9\nWhole Duck,16\nWhole Milk,2\nMilk,1", want: "USD duck=Duck 9.00 {size 1-1: Half+0 Whole+700}; whole-milk=Whole Milk 2.00; milk=Milk 1.00"},
	{name: "each and by weight", file: "Item,Price\nTaco,$3.25 ea\nBrisket,$16/lb", want: "USD taco=Taco 3.25", says: `row 3: "Brisket" is left out`},
	{name: "a sign for a mark", file: "Plat;Prix\nSoupe;8€50", want: "EUR soupe=Soupe 8.50"},
	{name: "dinars", file: "Item,Price (KD)\nHummus,1.250", want: "KWD hummus=Hummus 1.250"},
	{name: "pieces", file: "Item,Pieces,Price\nEel,2,5\nEel,4,9\nGyoza (6),,6", want: "USD eel=Eel 5.00 {size 1-1: 2 pieces+0 4 pieces+400}; gyoza-6-pieces=Gyoza (6 pieces) 6.00"},
	{name: "codes in names", file: "Gericht;Preis\nSuppe (a, g, 3);5\nCola (1);3", want: "USD suppe=Suppe 5.00; cola=Cola 3.00", says: "not read as allergens"},
	{name: "allergens in words", file: "Item;Price;Allergens\nA;1;Egg & Sesame\nB;1;Ei, Milch\nC;1;gluten tree nuts\nD;1;Vegan\nE;1;fish (may contain soy)\nF;1;GLU/MLK\nG;1;milk, kiwi",
		want: "USD a=A 1.00 <egg, sesame>; b=B 1.00 <egg, milk>; c=C 1.00 <gluten, tree nuts>; d=D 1.00; e=E 1.00 <fish, soy>; f=F 1.00; g=G 1.00 <milk, kiwi>", says: `"kiwi" is kept`},
	{name: "no category", file: "Item,Price\nFISH,\nDab,\nCod,6\nSIDES,\n* cooked in lard,\nPeas,1", want: "USD cod=Cod [FISH] 6.00; peas=Peas [SIDES] 1.00", says: `row 3: "Dab" is left out`},
	{name: "one name in two categories", file: "Category,Item,Price\nPopular,Fish,3\nTacos,Fish,3\nTortas,Fish,9",
		want: "USD fish-tacos=Fish Tacos [Tacos] 3.00 (Fish); fish-tortas=Fish Tortas [Tortas] 9.00 (Fish)", says: `row 2: "Fish" repeats row 3`},
	{name: "markup and two scripts", file: "Item,Price\n<b>Pho</b>&nbsp;,9\nMiso 味噌汁,3", want: "USD pho=Pho 9.00; miso=Miso 3.00 (Miso 味噌汁)"},
	{name: "not sold", file: "Token,Item Name,Price,Sellable,Enabled A,Enabled B\nT1,Tea,2,Y,N,Y\nT2,Lids,1,N,Y,Y\nT3,Flan,3,Y,N,N", want: "USD T1=Tea 2.00", says: "no location sells it"},
}

func TestMergedCells(t *testing.T) {
	book, err := excelize.OpenReader(strings.NewReader(workbook(t, tab{name: "Menu", rows: [][]any{
		{"Dish", "Price", nil, "Allergens"}, {nil, "Small", "Large"}, {"Shake", 3, 4, "milk"}, {"Malt"}, {"Tea", 2},
	}})))
	if err != nil {
		t.Fatal(err)
	}
	for _, cells := range []string{"A1:A2", "B1:C1", "D1:D2", "B3:B4", "C3:C4", "D3:D4"} {
		from, to, _ := strings.Cut(cells, ":")
		err = errors.Join(err, book.MergeCell("Menu", from, to))
	}
	var file bytes.Buffer
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	const want = "USD shake=Shake 3.00 {size 1-1: Small+0 Large+100} <milk>; malt=Malt 3.00 {size 1-1: Small+0 Large+100} <milk>; tea=Tea 2.00"
	if got := describe(must(t, file.String(), importer.Options{}).Menu); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestAnItemThatGainsItsCategoryKeepsItsAllergens(t *testing.T) {
	old := must(t, "Category,Item,Price,Allergens\nTacos,Cod,3,fish", importer.Options{}).Menu
	got := describe(must(t, "Category,Item,Price\nTacos,Cod,3\nTortas,Cod,9", importer.Options{Previous: old}).Menu)
	if want := "USD cod=Cod Tacos [Tacos] 3.00 (Cod) <fish>; cod-tortas=Cod Tortas [Tortas] 9.00 (Cod)"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestImportedItemsCanBeOrdered(t *testing.T) {
	agent := dialog.NewAgent(must(t, "Code,Item,Price,Category\nA12,Gyoza (8),7,\nC1,Satay,S 7 L 11,\n23,Laksa,8,\n23a,Rendang,9,\n101,Feast,30,\n"+
		",Pizza,10 inch 9 / 12 inch 11,\n,Combo #2,9,\n,Box (A),9,\n,Box (B),9,\n,Meatball Parm,8,Subs\n,Tuna Melt,8,Subs", importer.Options{}).Menu)
	for said, want := range map[string]string{
		"the Gyoza (8 pieces)": "1 gyoza-8-pieces", "an A12 and two C1 large": "1 gyoza-8-pieces, 2 satay", "one A twelve": "1 gyoza-8-pieces",
		"number A12": "1 gyoza-8-pieces", "a 12 inch pizza": "1 pizza", "the 23 and a 23A": "1 laksa, 1 rendang", "number one oh one": "1 feast",
		"two number 23": "2 laksa", "the box A": "1 box-a", "combo 2": "1 combo-number-2", "a meatball sub": "1 meatball-parm",
	} {
		call, err := eval.Begin(t.Context(), agent, "", nil)
		if err == nil {
			err = call.Say(t.Context(), said)
		}
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, line := range call.State().Cart.Lines() {
			lines = append(lines, fmt.Sprint(line.Quantity, " ", line.SKU))
		}
		if got := strings.Join(lines, ", "); got != want || call.Reply.Unsure {
			t.Errorf("%q: got %s, want %s: %s", said, got, want, call.Reply.Text())
		}
	}
}
