package rulebook

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
)

// Locale is what it takes to read a branch's forms: its menu, and how money, numbers and times are written there.
type Locale struct {
	// Menu is nil until the branch has one.
	Menu     *menu.Menu
	Currency menu.Currency
	Country  string
	// Now is on the branch's clock.
	Now time.Time
}

// LocaleOf makes the locale of a menu, which may be nil.
func LocaleOf(m *menu.Menu, now time.Time) Locale {
	if m == nil {
		return Locale{nil, "USD", "US", now}
	}
	return Locale{m, m.Currency, cmp.Or(m.Country, "US"), now}
}

func (l Locale) sign() string {
	unit, err := currency.ParseISO(string(l.Currency))
	if err != nil {
		return string(l.Currency)
	}
	return message.NewPrinter(language.English).Sprint(currency.NarrowSymbol(unit))
}

func (l Locale) sayMoney(m menu.Money) string {
	sign := l.sign()
	return sign + when(len(sign) > 1 && sign[0] < 0x80, " ") + l.Currency.Format(m)
}

var (
	// figure is digits, perhaps in groups, and perhaps decimals.
	figure      = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:(?:,\d{2})*(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’\x{a0}\x{202f}]\d{3})+))(?:([.,])(\d+))?$`)
	threeAfter  = regexp.MustCompile(`^[1-9]\d{0,2}([.,])\d{3}$`)
	notDigit    = regexp.MustCompile(`\D`)
	percentSign = regexp.MustCompile(`(?i)\s*(%|per ?cent)$`)
	percentage  = regexp.MustCompile(`^(\d{0,3})(?:[.,](\d{1,4})0*)?$`)
)

// ReadMoney takes an amount as people write it: 3.50, 3,50, $1,200.00, 1.200,50 € or "free". Empty is zero.
func (l Locale) ReadMoney(text string) (menu.Money, error) {
	bare := strings.ToUpper(strings.TrimSpace(text))
	if bare == "" || bare == "FREE" || bare == "NONE" {
		return 0, nil
	}
	for _, sign := range []string{string(l.Currency), strings.ToUpper(l.sign()), when(l.Currency == "JPY", "¥")} {
		bare = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(bare, sign), sign))
	}
	// With one mark and three digits after it, the currency says which is meant, unless it is the unusual mark.
	if mark := threeAfter.FindStringSubmatch(bare); mark != nil && (mark[1] == ",") == (l.Currency.Decimals() == 3) {
		return 0, fmt.Errorf("%.30q could mean two amounts: write it with no mark for thousands, like %s", text, l.Currency.Format(1_200_000))
	} else if mark != nil {
		return l.Currency.Parse(strings.ReplaceAll(bare, ",", ""))
	}
	parts := figure.FindStringSubmatch(bare)
	if parts == nil || bare == "" || len(bare) > 20 || parts[2] != "" && strings.Contains(parts[1], parts[2]) {
		return 0, fmt.Errorf("%.30q is not an amount in %s, such as %s", text, l.Currency, l.Currency.Format(350))
	}
	return l.Currency.Parse(notDigit.ReplaceAllString(parts[1], "") + when(parts[3] != "", "."+parts[3]))
}

func readRate(_ Locale, text string) (order.Rate, error) {
	var rate order.Rate
	parts := percentage.FindStringSubmatch(percentSign.ReplaceAllString(text, ""))
	if parts != nil {
		for _, digit := range parts[1] + (parts[2] + "0000")[:4] {
			rate = rate*10 + order.Rate(digit-'0')
		}
	}
	if rate == 0 || rate > order.Whole {
		return 0, fmt.Errorf("%.30q is not a percentage above 0 and up to 100, with at most four decimals, such as 8.875%%", text)
	}
	return rate, nil
}

// ReadNumber takes a phone number as people write it, and gives it in E.164. Empty stays empty.
func (l Locale) ReadNumber(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	number, ok := branch.E164(text, l.Country)
	if !ok {
		return "", fmt.Errorf("%.40q is not a whole phone number with no extension, such as +1 312 555 0100", text)
	}
	return number, nil
}

// ReadStaffNumber is ReadNumber, but takes an extension too.
func (l Locale) ReadStaffNumber(text string) (string, error) {
	if text = strings.TrimSpace(text); branch.IsExtension(text) {
		return text, nil
	}
	return l.ReadNumber(text)
}

// ReadNumbers is ReadNumber for a list, which it gives without repeats.
func (l Locale) ReadNumbers(texts []string) (numbers []string, err error) {
	for _, text := range texts {
		number, err := l.ReadNumber(text)
		if err != nil {
			return nil, err
		}
		if number != "" && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

var errNoMenu = errors.New("the branch has no menu yet: import one first")

func (l Locale) category(text string) (string, error) {
	if l.Menu == nil {
		return "", errNoMenu
	}
	for _, item := range l.Menu.Items {
		if strings.EqualFold(item.Category, text) {
			return item.Category, nil
		}
	}
	return "", fmt.Errorf("the menu has no category %.60q", text)
}

// sku finds an item by its SKU, its name or else an alias.
func (l Locale) sku(text string) (string, error) {
	if l.Menu == nil {
		return "", errNoMenu
	}
	if l.Menu.Item(text) != nil {
		return text, nil
	}
	var skus, byAlias []string
	same := func(name string) bool { return strings.EqualFold(name, text) }
	for _, item := range l.Menu.Items {
		if same(item.Name) || same(item.SKU) {
			skus = append(skus, item.SKU)
		} else if slices.ContainsFunc(item.Aliases, same) {
			byAlias = append(byAlias, item.SKU)
		}
	}
	if skus == nil {
		skus = byAlias
	}
	switch len(skus) {
	case 0:
		return "", fmt.Errorf("the menu has no item %.60q", text)
	case 1:
		return skus[0], nil
	}
	return "", fmt.Errorf("%d items are called %.60q: give the SKU, such as %s", len(skus), text, skus[0])
}

// Gone follows the name of something that a rule names and the menu lacks.
const Gone = " (no longer on the menu)"

func (l Locale) sayItem(sku string) string {
	if l.Menu == nil || l.Menu.Item(sku) == nil {
		return sku + Gone
	}
	return l.Menu.Item(sku).Name
}

func (l Locale) sayScope(s order.Scope) string {
	var names []string
	for _, category := range s.Categories {
		_, err := l.category(category)
		names = append(names, category+when(err != nil, Gone))
	}
	for _, sku := range s.SKUs {
		names = append(names, l.sayItem(sku))
	}
	return sayFew(names)
}

func sayFew(names []string) string {
	const few = 6
	if len(names) > few+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
