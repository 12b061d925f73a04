package menu_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"voiced/menu"
)

const cafe = `{"name": "Café Nord", "currency": "EUR", "country": "DE",
 "modifier_groups": [
  {"id": "milk", "name": "milk", "min": 1, "max": 1, "default": "cow", "options": [
    {"id": "cow", "name": "whole milk", "allergens": ["Milk"]},
    {"id": "oat", "name": "oat milk", "price": 0.45, "allergens": []}]},
  {"id": "drink", "options": [{"id": "tea", "name": "tea", "modifier_groups": ["milk"]}]}],
 "items": [
  {"sku": "CREPE", "name": "crêpe", "base_price": "4.10"},
  {"sku": "MEAL", "name": "Crêpe Meal", "base_price": 6, "allergens": [], "modifier_groups": ["drink"]}],
 "facts": [{"topic": "parking", "text": "There is none."}]}`

func parse(t *testing.T, file string) *menu.Menu {
	t.Helper()
	m, err := menu.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestParse(t *testing.T) {
	m := parse(t, cafe)
	crepe, meal := m.Item("CREPE"), m.Item("MEAL")
	if crepe.Price != 410 || meal.Price != 600 || crepe.Combo != meal {
		t.Errorf("crêpe %+v, meal %+v", crepe, meal)
	}
	if crepe.Allergens != nil || meal.Allergens == nil {
		t.Errorf("unknown allergens are %#v, and none are %#v", crepe.Allergens, meal.Allergens)
	}
	milk := meal.Groups.Option("tea").Groups[0]
	if oat := milk.Options[1]; milk.Default.Allergens[0] != "milk" || oat.Price != 45 || oat.ExtraPrice != 45 || oat.HalfPrice != 23 {
		t.Errorf("default %+v, oat %+v", milk.Default, oat)
	}
}

func TestSavedFormsAreOneMenu(t *testing.T) {
	encode := func(e interface{ String(string) (string, error) }) string {
		s, err := e.String(cafe)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	want := parse(t, cafe)
	written, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"byte-order mark":     "\uFEFF" + cafe,
		"CRLF":                strings.ReplaceAll(cafe, "\n", "\r\n"),
		"UTF-16":              encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()),
		"UTF-16, no mark":     encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder()),
		"Windows-1252":        encode(charmap.Windows1252.NewEncoder()),
		"decomposed accents":  strings.ReplaceAll(cafe, "ê", "e\u0302"),
		"stray spaces":        strings.ReplaceAll(cafe, `"oat milk"`, "\" oat\u00a0 milk\""),
		"money spelled apart": strings.ReplaceAll(cafe, `"4.10"`, `4.1`),
		"null for absent":     strings.ReplaceAll(cafe, `"4.10"`, `"4.10", "allergens": null`),
		"written by us":       string(written),
	} {
		if got := parse(t, file); got.Version() != want.Version() {
			t.Errorf("%s: another menu", name)
		}
	}
	if parse(t, strings.ReplaceAll(cafe, "4.10", "4.20")).Version() == want.Version() {
		t.Error("a new price kept the version")
	}
}

func TestFaultsNameThePlaceAndTheCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{cafe, " ", "the file is empty"},
		{cafe, "[]", "the menu: must be an object, not a list"},
		{cafe, "PK\x03\x04\x00\x00", "not a text file"},
		{`"4.10"}`, `"4.10",}`, "line 8, column 58: not valid JSON: remove the comma"},
		{`none."}]}`, `none."}]`, "ends before a bracket"},
		{`"4.10"`, `"4.10", "base_price": "5"`, `the field "base_price" is given twice`},
		{`"4.10"`, `"4.105"`, `items[0] ("CREPE").base_price: "4.105" has more decimals than the 2 of EUR`},
		{`"4.10"`, `"4,10"`, `"4,10" is not an amount`},
		{`"4.10"`, `-4`, "-4.00 is negative"},
		{`"4.10"`, `1e30`, "over the limit"},
		{`"4.10"`, `true`, `base_price: must be an amount`},
		{`, "base_price": "4.10"`, ``, `items[0] ("CREPE"): "base_price" is missing`},
		{`"price": 0.45`, `"pirce": 0.45`, `modifier_groups[0] ("milk").options[1] ("oat"): unknown field "pirce"`},
		{`"min": 1`, `"min": "1"`, `min: must be a whole number, not text`},
		{`"min": 1`, `"min": 2`, "min 2 is more than max 1"},
		{`"max": 1`, `"max": 0`, "0 allows no choice"},
		{`"default": "cow"`, `"default": "goat"`, `"goat" is not one of this group's options`},
		{`"id": "oat"`, `"id": "cow"`, `already used by "whole milk"`},
		{`"id": "drink"`, `"id": "milk"`, "already used by an earlier group"},
		{`"sku": "MEAL"`, `"sku": "CREPE"`, `the SKU is already used by "crêpe"`},
		{`"name": "crêpe"`, `"name": " "`, "name: is empty"},
		{`"name": "crêpe"`, `"name": "a\u001b"`, "control character"},
		{`["drink"]`, `["drinks"]`, `no group has the id "drinks"`},
		{`["drink"]`, `["drink", "drink"]`, "listed twice"},
		{`["milk"]`, `["drink"]`, "lead round in a circle"},
		{`"4.10"`, `"4.10", "includes": ["oat"]`, `"oat" is not an option in this item's`},
		{`"4.10"`, `"4.10", "combo": "CREPE"`, "not the SKU of another item"},
		{`"EUR"`, `"euros"`, "not an ISO 4217 code"},
		{`"DE"`, `"Germany"`, "not an ISO 3166 code"},
	} {
		_, err := menu.Parse([]byte(strings.Replace(cafe, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40s: %v; want %q", c.new, err, c.want)
		}
	}
	clash := strings.NewReplacer(`"id": "tea"`, `"id": "oat"`, `["drink"]`, `["drink", "milk"]`).Replace(cafe)
	if _, err := menu.Parse([]byte(clash)); err == nil || !strings.Contains(err.Error(), `"oat" is in both "drink" and "milk"`) {
		t.Errorf("one id in two groups of an item: %v", err)
	}
}

func TestMoneyIsExact(t *testing.T) {
	for _, c := range []struct {
		currency menu.Currency
		in, out  string
		minor    menu.Money
	}{
		{"USD", "19.99", "19.99", 1999}, {"USD", "0.07", "0.07", 7}, {"USD", "-.5", "-0.50", -50}, {"USD", "1.150", "1.15", 115},
		{"JPY", "980.00", "980", 980}, {"KWD", "1.005", "1.005", 1005}, {"USD", "08", "8.00", 800},
	} {
		got, err := c.currency.Parse(c.in)
		if err != nil || got != c.minor || c.currency.Format(got) != c.out {
			t.Errorf("%s %s = %d (%s), %v", c.in, c.currency, got, c.currency.Format(got), err)
		}
	}
}

func TestSchemaJudgesFilesAsParseDoes(t *testing.T) {
	data, err := menu.Schema()
	if err != nil {
		t.Fatal(err)
	}
	read := func(data []byte) any {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return document
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:menu", read(data)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("urn:menu")
	if err := schema.Validate(read([]byte(cafe))); err != nil {
		t.Error(err)
	}
	if schema.Validate(read([]byte(strings.Replace(cafe, `"sku": "MEAL",`, "", 1)))) == nil {
		t.Error("an item with no SKU passed")
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(cafe))
	f.Add([]byte(`{"items":[{"sku":"a","name":"b","base_price":1,"aliases":[null]},null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := menu.Parse(data)
		if err != nil {
			return
		}
		written, _ := m.MarshalJSON()
		if again, err := menu.Parse(written); err != nil || again.Version() != m.Version() {
			t.Errorf("%s does not read back: %v", written, err)
		}
	})
}

func TestWholeNumbersMayHaveAPoint(t *testing.T) {
	pointed := strings.NewReplacer(`"min": 1`, `"min": 1.0`, `"max": 1`, `"max": 1.00`, `"base_price": 6`, `"base_price": 6.0`).Replace(cafe)
	if parse(t, pointed).Version() != parse(t, cafe).Version() {
		t.Error("1.0 is not read as 1")
	}
	if _, err := menu.Parse([]byte(strings.Replace(cafe, `"min": 1`, `"min": 1.05`, 1))); err == nil || !strings.Contains(err.Error(), "must be a whole number") {
		t.Errorf("a min of 1.05: %v", err)
	}
}

func TestAnUnknownCurrencyIsOneFault(t *testing.T) {
	_, err := menu.Parse([]byte(`{"currency": "dinar", "items": [{"sku": "T", "name": "tea", "base_price": "0.125"}]}`))
	if want := `currency: "DINAR" is not an ISO 4217 code such as USD or EUR`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
