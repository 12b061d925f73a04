package web

import (
	"encoding/json"
	"html/template"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"voiced/menu"
)

var funcs = template.FuncMap{
	"money":    Money,
	"phone":    Phone,
	"sentence": Sentence,
	"capital":  capital,
	"segment":  url.PathEscape,
	"suffix":   strings.HasSuffix,
	"join":     strings.Join,
	"dict":     dict,
	"json": func(v any) (string, error) {
		text, err := json.Marshal(v)
		return string(text), err
	},
}

// dict makes a map of keys and values in turn.
func dict(pairs ...any) map[string]any {
	made := map[string]any{}
	for i := 0; i+1 < len(pairs); i += 2 {
		key, _ := pairs[i].(string)
		made[key] = pairs[i+1]
	}
	return made
}

// Money writes an amount with its currency's sign.
func Money(c menu.Currency, amount menu.Money) string {
	sign := string(c)
	if unit, err := currency.ParseISO(sign); err == nil {
		sign = message.NewPrinter(language.English).Sprint(currency.NarrowSymbol(unit))
	}
	if last, _ := utf8.DecodeLastRuneInString(sign); unicode.IsLetter(last) {
		sign += "\u00a0"
	}
	return sign + c.Format(amount)
}

// tenDigits matches a North American caller ID, or a number as a caller gave it.
var tenDigits = regexp.MustCompile(`^(?:\+1)?(\d{3})(\d{3})(\d{4})$`)

// Phone writes a number for reading.
func Phone(number string) string { return tenDigits.ReplaceAllString(number, "$1-$2-$3") }

// Sentence makes an error's text fit for a page.
func Sentence(s string) string { return strings.TrimSuffix(capital(s), ".") + "." }

func capital(s string) string {
	if first, size := utf8.DecodeRuneInString(s); size > 0 {
		return string(unicode.ToUpper(first)) + s[size:]
	}
	return s
}
