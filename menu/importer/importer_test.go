package importer_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"voiced/menu"
	"voiced/menu/importer"
)

// describe writes a menu on one line: sku=name [category] price (aliases) {choices} <allergens>.
func describe(m *menu.Menu) string {
	var items []string
	for _, i := range m.Items {
		s := i.SKU + "=" + i.Name
		if i.Category != "" {
			s += " [" + i.Category + "]"
		}
		s += " " + m.Currency.Format(i.Price)
		if len(i.Aliases) > 0 {
			s += " (" + strings.Join(i.Aliases, ", ") + ")"
		}
		for _, g := range i.Groups {
			s += fmt.Sprintf(" {%s %d-%d:", g.Name, g.Min, g.Max)
			for _, o := range g.Options {
				s += fmt.Sprintf(" %s+%d", o.Name, o.Price)
			}
			s += "}"
		}
		if i.Allergens != nil {
			s += " <" + strings.Join(i.Allergens, ", ") + ">"
		}
		items = append(items, s)
	}
	return string(m.Currency) + " " + strings.Join(items, "; ")
}

func must(t testing.TB, file string, o importer.Options) importer.Result {
	t.Helper()
	r, err := importer.Import([]byte(file), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestResavedFilesGiveTheSameMenu(t *testing.T) {
	const clean = "Name,Price\nCrème Soup,4.50\nBanquet,1250\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	windows, _ := charmap.Windows1252.NewEncoder().String(clean)
	want := must(t, clean, importer.Options{}).Menu
	if got := describe(want); got != "USD creme-soup=Crème Soup 4.50; banquet=Banquet 1250.00" {
		t.Fatal(got)
	}
	for name, file := range map[string]string{
		"UTF-16 and tabs": utf16, "Windows-1252": windows,
		"mark and CRLF":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"German":         "sep=;\nPREIS;Gericht\n4,50;Crème Soup\n1.250;Banquet\n",
		"title and gaps": "Our menu, spring\n\n,dish , Price ($)\n,,\n, Crème  Soup ,$ 4.5\n,dish,Price ($)\n,Banquet,\"$1,250.00\"\n,Total,1254.50\n",
		"no header":      "Crème Soup,4.50\nBanquet,1250\n",
		"with costs":     "Item|Cost|Price\nCrème Soup|1|4.50 USD\nBanquet|2|1 250,-\n",
	} {
		if r, err := importer.Import([]byte(file), importer.Options{}); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if r.Menu.Version() != want.Version() {
			t.Errorf("%s: %s", name, describe(r.Menu))
		}
	}
}

const square = "Token,Item Name,Variation Name,Categories,Price,Archived,Enabled Pier,Price Pier,Modifier Set - Dips\n" +
	"T1,Tea,Regular,Hot > Teas (ABCDEFGHIJKLMNOPQRSTUVWX),2.00,N,Y,,Y\nT2,Dip,Ranch,,1.00,N,Y,1.25,N\nT3,Dip,Salsa,,1.00,N,Y,,N\n" +
	"T4,Old Pie,Regular,,3.00,Y,Y,,N\nT5,Flan,Regular,,3.00,N,N,,N\n"

type fileCase struct {
	name, file string
	options    importer.Options
	// want is the menu, and says a part of the warnings; with no menu, a part of the error.
	want, says string
}

var files = []fileCase{
	{name: "sizes in columns", file: "Item,S,Large Price\nCola,1,1.75\nMilk,-,2", want: "USD cola=Cola 1.00 {size 1-1: Small+0 Large+75}; milk=Milk 2.00"},
	{name: "sizes by category", file: "Pies,Small,Large,Party\nHam,5,7,20\nSubs,Half,Whole,\nTuna,4,6,",
		want: "USD ham=Ham [Pies] 5.00 {size 1-1: Small+0 Large+200}; tuna=Tuna [Subs] 4.00 (Tuna Sub) {size 1-1: Half+0 Whole+200}", says: `the column "Party" is not read`},
	{name: "names as descriptions", file: "Item,Description,Price\n7,Pho,9", want: "USD pho=Pho 9.00 (number 7)"},
	{name: "other digits", file: "Item,Price\nPho,1.25E+01\nTea,２．５０", want: "USD pho=Pho 12.50; tea=Tea 2.50"},
	{name: "no names", file: "Item,Description,Price\n,Hot broth,9", says: "it has no name"},
	{name: "a row like a header", file: "Item,Size,Price\nDrink,Large,2 USD", want: "USD drink=Drink 2.00"},
	{name: "sizes in rows", file: "Item,Size,Price\nPie,\"10\"\"\",9\n,14 in.,12", want: "USD pie=Pie 9.00 {size 1-1: 10 inch+0 14 inch+300}"},
	{name: "sizes in names", file: "Item,Price\nStew (Lg),9\nStew,7\nSm Cola,1\nCola - Large,2\nLarge Marge,5",
		want: "USD stew=Stew 7.00 {size 1-1: Large+200 Regular+0}; cola=Cola 1.00 {size 1-1: Small+0 Large+100}; large-marge=Large Marge 5.00"},
	{name: "numbers", file: "No.,Item,Price\n4,7 Up,1\n,12. Pho,9", want: "USD 7-up=7 Up 1.00; pho=Pho 9.00 (number 12)"},
	{name: "a column of numbers", file: "#,Item,Price\n04,7 Up,1", want: "USD 7-up=7 Up 1.00 (number 4)"},
	{name: "speakable", file: "Item,Price\n6pc Wings w/ Dip* (GF),8", want: "USD 6-piece-wings-with-dip=6 piece Wings with Dip 8.00 (6pc Wings w/ Dip*)"},
	{name: "a dash", file: "Item,Price\nStew - Goat,8", want: "USD stew-goat=Stew Goat 8.00 (Stew - Goat, Goat Stew)"},
	{name: "a bare quote", file: "Item,Price\nSub 6\" Ham,8", want: "USD sub-6-inch-ham=Sub 6 inch Ham 8.00"},
	{name: "category rows", file: "Item,Price\nSoups,\nPho,£9\nRoll,80p", want: "GBP pho=Pho [Soups] 9.00; roll=Roll [Soups] 0.80", says: `row 2: "Soups" has no price`},
	{name: "allergens", file: "Item,Price,Allergens\nA,1,Milk; Egg\nB,1,\nC,1,none\nD,1,\"A,G\"\nE,1,-",
		want: "USD a=A 1.00 <milk, egg>; b=B 1.00; c=C 1.00 <>; d=D 1.00; e=E 1.00", says: `row 5: "A,G" does not name allergens`},
	{name: "two prices", file: "Item,Price\nPho,9\nPho,11", want: "USD pho=Pho 9.00; pho-2=Pho 11.00", says: `row 3: "Pho" at 11.00 is also on row 2 at 9.00`},
	{name: "a repeat", file: "Item,Price\nPho,9\nPHO,9", want: "USD pho=Pho 9.00", says: "row 3: \"PHO\" repeats row 2"},
	{name: "market price", file: "Item,Price\nPho,9\nCrab,Market", want: "USD pho=Pho 9.00", says: `row 3: "Crab" is left out`},
	{name: "a location", file: square, options: importer.Options{PriceColumn: "price pier"},
		want: "USD T1=Tea [Teas] 2.00; dip=Dip 1.00 {kind 1-1: Ranch+25 Salsa+0}", says: "Archived is Y"},
	{name: "which location", file: square, says: `row 3: the column "Price" has "1.00" and "Price Pier" has "1.25": say which callers pay with --price-column`},
	{name: "which mark", file: "Item;Price\nFeast;1.250", says: "--decimal"},
	{name: "this mark", file: "Item;Price\nFeast;1.250", options: importer.Options{Decimal: "comma"}, want: "USD feast=Feast 1250.00"},
	{name: "yen", file: "Item;Price\nSoba;¥1,250", options: importer.Options{Currency: "jpy"}, want: "JPY soba=Soba 1250"},
	{name: "which crowns", file: "Navn;Pris\nSuppe;59 kr.", says: "row 2: \"kr.\" may be DKK, SEK, NOK, ISK: say which with --currency"},
	{name: "two currencies", file: "Item,Price\nA,€1\nB,$2", says: "row 3: the price is in"},
	{name: "a range", file: "Item,Price\nPho,9\nCrab,12-15", says: `row 3: "Crab": "12-15" is not one price`},
	{name: "two amounts", file: "Item,Price\nCrab,12 15", says: "is not one price"},
	{name: "skipped", file: "Item,Price\nPho,9\nCrab,12-15", options: importer.Options{SkipBadRows: true}, want: "USD pho=Pho 9.00", says: "row 3: left out"},
	{name: "a split price", file: "Item,Price\nPho,9,50", says: "row 2: it has more cells"},
	{name: "a split price before an empty cell", file: "Item,Price,Notes\nTea,2,\nPho,9,50,", says: "row 3: it has more cells"},
	{name: "an open quote", file: "Item,Price\nTea,1\n\"Pho,9\nPie,3\n", says: "row 3: a cell opens"},
	{name: "which columns", file: "Foo,Bar,Baz\nPho,x,9", says: "--name-column and --price-column"},
	{name: "these columns", file: "Foo,Bar,Baz\nPho,x,9", options: importer.Options{NameColumn: "foo", PriceColumn: "baz"}, want: "USD pho=Pho 9.00"},
	{name: "empty", says: "the file is empty"},
}

func TestFiles(t *testing.T) {
	for _, c := range slices.Concat(files, shapes, dumps) {
		r, err := importer.Import([]byte(c.file), c.options)
		got, said := "", fmt.Sprint(err)
		if err == nil {
			got, said = describe(r.Menu), strings.Join(r.Warnings, "\n")
		}
		if got != c.want || !strings.Contains(said, c.says) {
			t.Errorf("%s:\n got %s\nwant %s\nsaid %s\nwant %s", c.name, got, c.want, said, c.says)
		}
	}
}

func TestImportingAgainKeepsWhatTheOwnerAdded(t *testing.T) {
	old := must(t, `{"name": "Lotus", "currency": "GBP", "facts": [{"topic": "parking", "text": "Behind."}],
		"modifier_groups": [{"id": "heat", "options": [{"id": "hot", "name": "hot"}]}], "items": [
		{"sku": "P", "name": "Pho", "base_price": 9, "aliases": ["soup", "number 1"], "allergens": ["fish"], "modifier_groups": ["heat"]},
		{"sku": "R", "name": "Roll", "base_price": 3, "allergens": []}]}`, importer.Options{}).Menu
	const file = "SKU,No,Item,Price,Allergens\nR,1,Satay,6,\nX,2,Pho,10,soy\n"
	m := must(t, file, importer.Options{Previous: old}).Menu
	if got := describe(m); got != "GBP R=Satay 6.00 (number 1); P=Pho 10.00 (soup, number 2) {heat 0-0: hot+0} <fish, soy>" || m.Name != "Lotus" || len(m.Facts) != 1 {
		t.Errorf("got %s, %q, %v", got, m.Name, m.Facts)
	}
	if again := must(t, file, importer.Options{Previous: m}).Menu; again.Version() != m.Version() {
		t.Errorf("the same file changed the menu to %s", describe(again))
	}
	bare := must(t, `{"items": [{"sku": "P", "name": "Pho", "base_price": 9}]}`, importer.Options{Previous: old}).Menu
	if got := describe(bare); got != "USD P=Pho 9.00 (soup, number 1) <fish>" || len(bare.Facts) != 1 {
		t.Errorf("got %s, %v", got, bare.Facts)
	}
	if other := must(t, "Item,Price\nTaco,3", importer.Options{Previous: old}).Menu; other.Name != "" || other.Facts != nil {
		t.Errorf("another restaurant's menu took %q and %v", other.Name, other.Facts)
	}
}

// FuzzImport holds that a menu which imports also round-trips, and can be imported over itself.
func FuzzImport(f *testing.F) {
	for _, c := range slices.Concat(files, shapes, dumps) {
		f.Add([]byte(c.file))
	}
	f.Add([]byte(clover(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := importer.Import(data, importer.Options{})
		if err != nil {
			return
		}
		exported, _ := r.Menu.MarshalJSON()
		for _, file := range [][]byte{exported, data} {
			if again, err := importer.Import(file, importer.Options{Previous: r.Menu}); err != nil || again.Menu.Version() != r.Menu.Version() {
				t.Fatalf("%s became %s, %v", exported, describe(cmp.Or(again.Menu, r.Menu)), err)
			}
		}
	})
}

func TestTheCountryFollowsTheCurrency(t *testing.T) {
	for options, want := range map[importer.Options]string{
		{Currency: "GBP"}: "GB", {Currency: "AUD"}: "AU", {Currency: "GBP", Country: "IE"}: "IE", {Currency: "EUR"}: "US", {Currency: "XOF"}: "US", {}: "US",
	} {
		if got, err := importer.Import([]byte("Dish,Price\nSoup,4\n"), options); err != nil || got.Menu.Country != want {
			t.Errorf("%+v: %+v, %v; want %s", options, got.Menu, err, want)
		}
	}
}
