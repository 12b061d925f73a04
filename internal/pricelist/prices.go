package pricelist

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"voiced/menu"
)

var (
	amount      = regexp.MustCompile(`^([-+−]?) ?([^\d\s.,+(-]{1,4}\.?)? ?([-−]?)(\d[\d.,'’ ]*|[.,]\d+)(?:[-–]{1,2}|/-|:-)? ?([^\d\s.,]{1,5}\.?)?$`)
	plainAmount = regexp.MustCompile(`^(?:\p{Sc} ?)?\d[\d.,]*(?: ?\p{Sc})?$`)
	grouped     = regexp.MustCompile(`^[1-9]\d{0,2}(?:[.,'’ ]\d{2,3})*[.,'’ ]\d{3}$`)
	eitherWay   = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	scientific  = regexp.MustCompile(`^\d(?:\.\d{1,20})?[eE][+-]\d\d?$`)
	floatNoise  = regexp.MustCompile(`^\d{1,9}[.,]\d\d(?:0000|9999)\d{1,20}$`)
	headerSign  = regexp.MustCompile(`\p{Sc}|\pL+`)
	each        = regexp.MustCompile(`(?i)^price: ?| ?/? ?(?:ea\.?|each|per (?:piece|item|order|portion))$`)
	byWeight    = regexp.MustCompile(`(?i)\d.*(?:/|per|a) ?(?:\d+ ?)?(?:lbs?|pound|kg|kilo|g|oz|ounce)\.?$`)
	signAsMark  = regexp.MustCompile(`^(\d+) ?€ ?(\d\d)$`)
	// inThousands are currencies with decimals in which no dish costs as little as 25.
	inThousands = strings.Fields("IDR COP NGN ARS HUF TZS LKR PKR KZT CRC")
	unpriced    = phrases("variable, varies, market, market price, mkt price, mkt, mp, m p, ask, please ask, seasonal, tbd, tba, tbc, poa, sq, sold out, " +
		"price varies, on request, price on request, ask for price, call for price")
)

// signs gives the currencies that a sign may stand for. A "?" first means that none is the obvious one.
var signs = map[string][]string{
	"$": strings.Fields("USD CAD AUD NZD MXN SGD HKD ARS CLP COP TWD BRL JMD TTD UYU DOP"),
	"£": {"GBP", "EGP", "GIP"}, "p": {"GBP"}, "€": {"EUR"}, "euro": {"EUR"}, "euros": {"EUR"}, "₹": {"INR"}, "₩": {"KRW"}, "฿": {"THB"}, "₺": {"TRY"}, "tl": {"TRY"},
	"₪": {"ILS"}, "₱": {"PHP"}, "₫": {"VND"}, "₽": {"RUB"}, "руб": {"RUB"}, "₦": {"NGN"}, "r": {"ZAR"}, "₵": {"GHS"}, "gh₵": {"GHS"}, "৳": {"BDT"}, "tk": {"BDT"}, "ksh": {"KES"}, "đ": {"VND"}, "₴": {"UAH"}, "грн": {"UAH"}, "lei": {"RON"}, "s/": {"PEN"}, "baht": {"THB"}, "บาท": {"THB"}, "nt$": {"TWD"},
	"zł": {"PLN"}, "kč": {"CZK"}, "円": {"JPY"}, "元": {"CNY", "TWD"}, "rm": {"MYR"}, "rp": {"IDR"},
	"us$": {"USD"}, "c$": {"CAD"}, "ca$": {"CAD"}, "a$": {"AUD"}, "au$": {"AUD"}, "nz$": {"NZD"}, "r$": {"BRL"}, "s$": {"SGD"}, "hk$": {"HKD"}, "mx$": {"MXN"}, "fr": {"CHF"},
	"kd": {"KWD"}, "bd": {"BHD"}, "jd": {"JOD"}, "ro": {"OMR"}, "dt": {"TND"}, "sr": {"SAR"}, "qr": {"QAR"}, "ft": {"HUF"}, "원": {"KRW"}, "yen": {"JPY"},
	"¢": {"USD", "CAD", "AUD", "NZD"}, "kr": {"?", "DKK", "SEK", "NOK", "ISK"}, "¥": {"?", "JPY", "CNY"}, "rs": {"?", "INR", "PKR", "LKR", "NPR"},
}

func currenciesOf(sign string) []string {
	sign = strings.TrimSuffix(sign, ".")
	if known := signs[strings.ToLower(sign)]; known != nil {
		return known
	}
	if unit, err := currency.ParseISO(sign); err == nil && unit != currency.XXX {
		return []string{unit.String()}
	}
	return nil
}

// written is a price taken apart.
type written struct {
	digits, sign string
	negative     bool
}

func takeApart(text string) (written, bool) {
	if strings.EqualFold(text, "free") {
		return written{digits: "0"}, true
	}
	if floatNoise.MatchString(text) {
		n, _ := new(big.Rat).SetString(strings.Replace(text, ",", ".", 1))
		text = n.FloatString(4)
	}
	if scientific.MatchString(text) {
		n, _ := new(big.Rat).SetString(text)
		decimals, _ := n.FloatPrec()
		text = n.FloatString(max(decimals, 4)) // Four decimals cannot be taken for thousands.
	}
	text = signAsMark.ReplaceAllString(each.ReplaceAllString(strings.TrimRight(text, "*†"), ""), "$1,$2€")
	m := amount.FindStringSubmatch(width.Fold.String(text))
	if m == nil {
		return written{}, false
	}
	w := written{strings.TrimRight(m[4], " .,"), cmp.Or(m[5], m[2]), strings.Trim(m[1]+m[3], "+") != ""}
	return w, (m[2] == "" || currenciesOf(m[2]) != nil) && (m[5] == "" || currenciesOf(m[5]) != nil)
}

// isPrice reports a cell that holds an amount, or a word in place of one.
func isPrice(cell string) bool {
	_, ok := takeApart(cell)
	return ok || isUnpriced(cell)
}

// sameAmount holds for "12.5" and "$12.50".
func sameAmount(a, b string) bool {
	bare := func(text string) string {
		w, ok := takeApart(text)
		if !ok {
			return text
		} else if mark := w.mark(); mark != "" {
			return strings.TrimSuffix(strings.TrimRight(w.digits, "0"), mark)
		}
		return w.digits
	}
	return a == b || bare(a) == bare(b)
}

func isUnpriced(cell string) bool {
	return slices.Contains(unpriced, fold(cell)) || byWeight.MatchString(cell)
}

// mark is the decimal mark that the digits prove, or nothing.
func (w written) mark() string {
	i := strings.LastIndexAny(w.digits, ".,")
	if i < 0 || eitherWay.MatchString(w.digits) || strings.Count(w.digits, w.digits[i:i+1]) > 1 {
		return ""
	}
	return w.digits[i : i+1]
}

// price settles the file's currency and decimal mark, and returns the rows that have a price.
func (r *reader) price(rows []*row, tables []*table) ([]*row, error) {
	type mention struct{ place, sign string }
	var mentions []mention
	for _, t := range tables {
		for _, c := range t.sizes {
			for _, word := range headerSign.FindAllString(t.header.Cell(c.at), -1) {
				if currenciesOf(word) != nil && word != c.size && !strings.EqualFold(word, "all") && !strings.EqualFold(word, "cup") {
					mentions = append(mentions, mention{t.place(t.header), word})
				}
			}
		}
	}
	var marks []string
	for _, row := range rows {
		if row.currency != "" {
			mentions = append(mentions, mention{row.place, row.currency})
		}
		if w, ok := takeApart(row.priceText); ok {
			if marks = appendFilled(marks, w.mark()); w.sign != "" {
				mentions = append(mentions, mention{row.place, w.sign})
			}
		}
	}
	if r.Decimal == "" && len(marks) == 1 {
		r.Decimal = marks[0]
	}
	code := r.Currency
	for _, m := range mentions { // A sign that names one currency outranks "$".
		if all := currenciesOf(m.sign); code == "" && len(all) == 1 {
			code = all[0]
		}
	}
	for _, m := range mentions {
		all := currenciesOf(m.sign)
		if all == nil {
			return nil, fmt.Errorf("%s: %q is not a currency such as USD or EUR", m.place, m.sign)
		}
		if code = cmp.Or(code, all[0]); code == "?" {
			return nil, fmt.Errorf("%s: %q may be %s: say which with --currency", m.place, m.sign, strings.Join(all[1:], ", "))
		} else if !slices.Contains(all, code) {
			return nil, fmt.Errorf("%s: the price is in %q, and the menu in %s: a menu has one currency, so mend the row or --currency", m.place, m.sign, code)
		}
	}
	r.File.Currency, r.currency = code, menu.Currency(cmp.Or(code, "USD"))

	rows = slices.DeleteFunc(rows, func(row *row) bool {
		var err error
		if isUnpriced(row.priceText) {
			r.warn(row.place, "%q is left out: its price is %q", row.name, row.priceText)
		} else if row.price, err = r.money(row.priceText, row.inCents); err != nil {
			r.bad(row.place, "%.60q: %v", row.name, err)
		} else if row.price < 0 {
			r.warn(row.place, "%q is left out: its price is negative", row.name)
		} else {
			return false
		}
		return true
	})
	r.doubtUnits(rows)
	return rows, nil
}

// underAHundred are currencies in which most dishes cost well under 100.
var underAHundred = strings.Fields("USD EUR GBP CAD AUD NZD CHF SGD")

// doubtUnits warns of bare whole numbers that look like cents, as a database keeps them. Catering can cost as much, so they stay as written.
func (r *reader) doubtUnits(rows []*row) {
	hundred, _ := r.currency.Parse("100")
	var high []*row
	for _, row := range rows {
		if row.inCents || strings.Trim(row.priceText, "0123456789") != "" {
			return
		} else if row.price >= hundred {
			high = append(high, row)
		}
	}
	if 2*len(high) > len(rows) && slices.Contains(underAHundred, string(r.currency)) {
		r.warn(high[0].place, "%q is read as %s whole %s, and most prices are as high: if they are in cents, head their column price_cents",
			high[0].name, high[0].priceText, r.currency)
	}
}

// money reads a price. If inCents, a number with no sign is in the currency's smallest unit.
func (r *reader) money(text string, inCents bool) (menu.Money, error) {
	w, ok := takeApart(text)
	if !ok {
		return 0, fmt.Errorf("%.40q is not one price", text)
	}
	mark := w.mark()
	if eitherWay.MatchString(w.digits) {
		switch {
		case r.Decimal != "":
			mark = r.Decimal
		case r.currency.Decimals() == 3 && r.currency != "IQD": // No other dinar's dish costs a thousand.
			mark = w.digits[len(w.digits)-4:][:1]
		case slices.Contains(inThousands, string(r.currency)):
		case r.currency.Decimals() > 0:
			return 0, fmt.Errorf("the mark in %q may be for decimals or for thousands (say which with --decimal point or --decimal comma)", text)
		}
	}
	whole, fraction := w.digits, ""
	if i := strings.LastIndex(whole, mark); mark != "" && i >= 0 {
		whole, fraction = whole[:i], whole[i+1:]
	}
	if grouped.MatchString(whole) {
		whole = strings.NewReplacer(".", "", ",", "", "'", "", "’", "", " ", "").Replace(whole)
	}
	plain := whole + "." + fraction
	if strings.Trim(whole+fraction, "0123456789") != "" {
		return 0, fmt.Errorf("%.40q is not one price", text)
	}
	if strings.EqualFold(w.sign, "p") || w.sign == "¢" {
		plain += "e-2"
	} else if inCents && w.sign == "" {
		if strings.Trim(fraction, "0") != "" {
			return 0, fmt.Errorf("%.40q is not a whole number of cents, as its heading says: mend one of them", text)
		}
		plain += fmt.Sprintf("e-%d", r.currency.Decimals())
	}
	m, err := r.currency.Parse(plain)
	if w.negative {
		m = -m
	}
	return m, err
}
