package importer_test

import (
	"testing"

	"voiced/menu"
	"voiced/menu/importer"
)

func TestImportTurnsNotesOnAndKeepsTheOwnersRules(t *testing.T) {
	const file, items = "Item,Price\nPho,9\n", `"items": [{"sku": "P", "name": "Pho", "base_price": 9`
	if m := must(t, file, importer.Options{}).Menu; !m.Notes || m.Additions != menu.AdditionsWarn {
		t.Errorf("a spreadsheet gave notes %t, additions %q", m.Notes, m.Additions)
	}
	plain := must(t, `{`+items+`}]}`, importer.Options{}).Menu
	if plain.Notes || !must(t, file, importer.Options{Previous: plain}).Menu.Notes {
		t.Error("notes are on in JSON, or stay off where the owner never chose")
	}
	old := must(t, `{"notes": false, "additions": "charge", "addition_price": 2, `+items+`, "pronunciation": "fuh"}]}`, importer.Options{}).Menu
	m := must(t, file, importer.Options{Previous: old}).Menu
	if m.Notes || m.AdditionPrice != 200 || m.Items[0].Pronunciation != "fuh" {
		t.Errorf("got notes %t, price %d, said as %q", m.Notes, m.AdditionPrice, m.Items[0].Pronunciation)
	}
	if m := must(t, `{`+items+`}]}`, importer.Options{Previous: old}).Menu; m.Items[0].Pronunciation != "fuh" {
		t.Error("a JSON file took off a pronunciation")
	}
	for _, rules := range []string{`"additions": "charge"`, `"addition_price": 1`, `"additions": "ask"`, `"additions": "charge", "addition_price": -1`} {
		if _, err := importer.Import([]byte(`{`+rules+`, `+items+`}]}`), importer.Options{}); err == nil {
			t.Errorf("{%s} was accepted", rules)
		}
	}
}

func TestACountryFollowsACorrectedCurrency(t *testing.T) {
	const list = "Name,Price\nKorma,9\n"
	for first, want := range map[string]string{"": "GB", "GI": "GI"} {
		old := must(t, list, importer.Options{Country: first}).Menu
		if m := must(t, list, importer.Options{Previous: old, Currency: "GBP"}).Menu; m.Country != want {
			t.Errorf("after %q the country is %s, want %s", first, m.Country, want)
		}
	}
}
