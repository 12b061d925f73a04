// Package importer makes a menu from the file that a restaurant has: a menu in
// JSON, or a price list, Square's item library or Clover's inventory in CSV,
// TSV or XLSX. It tells them apart by content, and does no I/O.
package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"voiced/internal/menuedit"
	"voiced/internal/pricelist"
	"voiced/internal/textfile"
	"voiced/menu"
)

// Options settle what a file leaves open. The zero value suits most files.
// Errors name an option as the flag of "voiced menu import" that sets it.
type Options struct {
	// Currency is an ISO 4217 code. If neither it nor the file names one, it is that of Previous, or USD.
	Currency string
	// Name and Country replace the menu's own.
	Name, Country string
	// Decimal is "point" or "comma": the decimal mark of a price such as 1.250.
	Decimal string
	// Sheet is the only sheet of a workbook to take items from.
	Sheet string
	// NameColumn and PriceColumn are headings, in any letter case.
	NameColumn, PriceColumn string
	// SkipBadRows makes a row that cannot be read a warning, and leaves it out.
	SkipBadRows bool
	// Previous is the menu that this one replaces. What the owner added to it is kept.
	Previous *menu.Menu
}

// Result is a menu, and what its owner should know about it.
type Result struct {
	Menu *menu.Menu
	// Warnings tell of every row that was left out, repeated or read as a category. They are for people, and their wording may change.
	Warnings []string
}

// Import reads a file of up to menu.MaxFileSize bytes. It guesses no price:
// its error names the row, the cause and the remedy of each fault, one a line.
func Import(data []byte, o Options) (Result, error) {
	if len(data) > menu.MaxFileSize {
		return Result{}, fmt.Errorf("the file is over the limit of %d MB", menu.MaxFileSize>>20)
	}
	o.Currency = strings.ToUpper(o.Currency)
	if _, err := currency.ParseISO(cmp.Or(o.Currency, "USD")); err != nil {
		return Result{}, fmt.Errorf("--currency: %q is not an ISO 4217 code such as USD or EUR", o.Currency)
	}
	read, keep := readSpreadsheet, (*pricelist.List).Keep
	if isJSON(data) {
		read, keep = readJSON, (*pricelist.List).Fill
	}
	list, err := read(data, o)
	if err != nil {
		return Result{}, err
	}
	if o.Previous != nil {
		old, err := menuedit.Open(o.Previous)
		switch {
		case err != nil:
			return Result{}, err
		case !list.Continues(old):
			list.Warnings = append(list.Warnings, "few items are on the menu that this replaces, so none of its aliases, allergens or facts are kept")
		case list.File.Currency == "":
			o.Currency = old.Currency
			return Import(data, o)
		default:
			own := list.File.Country
			keep(list, old)
			// A country that only followed the old currency follows the new one.
			if old.Country == countryOf(old.Currency) && own == "" {
				list.File.Country = cmp.Or(countryOf(list.File.Currency), list.File.Country)
			}
		}
	}
	f := list.File
	if f.Currency == "" {
		list.Warnings = append(list.Warnings, "the file names no currency, so prices are in USD: --currency sets another")
	}
	if o.Name != "" && o.Name != f.Name {
		f.Pronunciation = ""
	}
	f.Name, f.Country = cmp.Or(o.Name, f.Name), cmp.Or(o.Country, f.Country)
	if f.Country == "" {
		f.Country = countryOf(f.Currency)
	}
	m, err := f.Build()
	return Result{m, list.Warnings}, err
}

// countryOf returns the country whose own currency this is, as GB for GBP, or nothing, as for EUR.
func countryOf(code string) string {
	region, err := language.ParseRegion(code[:min(len(code), 2)])
	if unit, ok := currency.FromRegion(region); err != nil || !ok || !region.IsCountry() || unit.String() != code || region.String() == "EU" {
		return ""
	}
	return region.String()
}

func isJSON(data []byte) bool {
	text, err := textfile.Decode(data)
	text = bytes.TrimSpace(text)
	return err == nil && (bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("/*")) ||
		bytes.HasPrefix(text, []byte("[")) && bytes.HasSuffix(text, []byte("]")))
}

func readSpreadsheet(data []byte, o Options) (*pricelist.List, error) {
	mark, ok := map[string]string{"": "", "point": ".", "comma": ","}[o.Decimal]
	if !ok {
		return nil, fmt.Errorf("--decimal: %q is neither point nor comma", o.Decimal)
	}
	return pricelist.Read(data, pricelist.Options{
		Currency: o.Currency, Decimal: mark, Sheet: o.Sheet, NameColumn: o.NameColumn, PriceColumn: o.PriceColumn, SkipBadRows: o.SkipBadRows,
	})
}

func readJSON(data []byte, o Options) (*pricelist.List, error) {
	m, err := menu.Parse(data)
	if err != nil {
		return nil, err
	}
	if o.Currency != "" && o.Currency != string(m.Currency) {
		return nil, fmt.Errorf(`--currency is %s, and the menu is in %s: set "currency" in the file`, o.Currency, m.Currency)
	}
	list, named := &pricelist.List{}, map[string]string{}
	for _, item := range m.Items {
		if sku, repeated := named[strings.ToLower(item.Name)]; repeated {
			list.Warnings = append(list.Warnings, fmt.Sprintf("%s and %s are both named %q, so a caller cannot tell them apart", sku, item.SKU, item.Name))
		}
		named[strings.ToLower(item.Name)] = item.SKU
	}
	list.File, err = menuedit.Open(m)
	return list, err
}
