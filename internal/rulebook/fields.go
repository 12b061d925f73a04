package rulebook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
)

// filled trims texts, and leaves out the empty ones.
func filled(texts []string) (kept []string) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// split parts a list that is written with commas or on lines.
func split(text string) []string {
	return filled(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;\n", r) }))
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// written is a field with one text.
func written[T any](f Field, kind Kind, get func(Locale, *T) string, set func(Locale, *T, string) error) field[T] {
	f.Kind = kind
	return field[T]{
		f,
		func(l Locale, v *T) []string { return []string{get(l, v)} },
		func(l Locale, v *T, texts []string) error { return set(l, v, strings.Join(filled(texts), "\n")) },
	}
}

// bound is a field with one text, for one V.
func bound[T, V any](f Field, kind Kind, in func(*T) *V, show func(Locale, V) string, read func(Locale, string) (V, error)) field[T] {
	return written(f, kind, func(l Locale, v *T) string { return show(l, *in(v)) }, func(l Locale, v *T, text string) (err error) {
		*in(v), err = read(l, text)
		return err
	})
}

func asIs[V ~string](_ Locale, v V) string { return string(v) }

func line[T any](f Field, limit int, in func(*T) *string) field[T] {
	return bound(f, Line, in, asIs, func(_ Locale, text string) (string, error) {
		text = strings.Join(strings.Fields(text), " ")
		if n := utf8.RuneCountInString(text); n > limit {
			return "", fmt.Errorf("%d characters are more than the limit of %d", n, limit)
		}
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return "", errors.New("write plain text")
		}
		return text, nil
	})
}

func name[T any](example string, in func(*T) *string) field[T] {
	return line(Field{Name: "name", Label: "Name", Placeholder: example, Hint: "Callers hear it.", Required: true}, branch.MaxName, in)
}

// number is a whole number. Empty and 0 are the default, which the placeholder shows.
func number[T any](f Field, least, most int, in func(*T) *int) field[T] {
	show := func(_ Locale, n int) string { return when(n != 0, strconv.Itoa(n)) }
	return bound(f, Number, in, show, func(_ Locale, text string) (int, error) {
		n, err := strconv.Atoi(cmp.Or(text, "0"))
		if err != nil || n != 0 && (n < least || n > most) {
			return 0, fmt.Errorf("write a whole number from %d to %d, or nothing", least, most)
		}
		return n, nil
	})
}

func amount[T any](f Field, in func(*T) *menu.Money) field[T] {
	return bound(f, Amount, in, func(l Locale, m menu.Money) string { return when(m != 0, l.Currency.Format(m)) }, Locale.ReadMoney)
}

// amountOrRate is money, or with a percent sign a share.
func amountOrRate[T any](f Field, in func(*T) (*menu.Money, *order.Rate)) field[T] {
	return written(f, Line, func(l Locale, v *T) string {
		money, rate := in(v)
		return when(*rate != 0, rate.String()+"%") + when(*money != 0, l.Currency.Format(*money))
	}, func(l Locale, v *T, text string) (err error) {
		money, rate := in(v)
		if *money, *rate = 0, 0; percentSign.MatchString(text) {
			*rate, err = readRate(l, text)
		} else {
			*money, err = l.ReadMoney(text)
		}
		return err
	})
}

func readToggle(_ Locale, text string) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(text, "false"))
	if err != nil {
		return false, errors.New("write true or false")
	}
	return on, nil
}

func toggle[T any](f Field, in func(*T) *bool) field[T] {
	return bound(f, Toggle, in, func(_ Locale, on bool) string { return strconv.FormatBool(on) }, readToggle)
}

// oneOf stores the first choice as empty.
func oneOf[T any, V ~string](f Field, in func(*T) *V, choices ...Choice) field[T] {
	f.Choices = choices
	return bound(f, OneOf, in, func(_ Locale, v V) string { return cmp.Or(string(v), choices[0].Value) }, func(_ Locale, text string) (V, error) {
		var values []string
		for _, c := range choices {
			values = append(values, c.Value)
		}
		text = strings.ToLower(cmp.Or(text, values[0]))
		if !slices.Contains(values, text) {
			return "", fmt.Errorf("write one of %s", strings.Join(values, ", "))
		}
		return V(when(text != values[0], text)), nil
	})
}

func service[T any](in func(*T) *order.Service) field[T] {
	return oneOf(Field{Name: "for", Label: "For"}, in,
		Choice{"both", "Pickup and delivery"}, Choice{string(order.ForPickup), "Pickup only"}, Choice{string(order.ForDelivery), "Delivery only"})
}

// picked is a field of things on the menu. One that has since left the menu may stay.
func picked[T any](f Field, get func(Locale, *T) []string, put func(Locale, *T, []string), find func(Locale, string) (string, error)) field[T] {
	return field[T]{f, get, func(l Locale, v *T, texts []string) (err error) {
		if len(texts) > branch.MaxScope {
			return fmt.Errorf("%d are more than the limit of %d: choose whole categories", len(texts), branch.MaxScope)
		}
		var found []string
		had := get(l, v)
		for _, text := range filled(texts) {
			if !slices.Contains(had, text) {
				if text, err = find(l, text); err != nil {
					return err
				}
			}
			if !slices.Contains(found, text) {
				found = append(found, text)
			}
		}
		put(l, v, found)
		return nil
	}}
}

// scope is two fields, which the dashboard draws as one.
func scope[T any](label, hint string, in func(*T) *order.Scope) fields[T] {
	return fields[T]{
		picked(Field{Name: "category", Label: label, Hint: hint, Kind: Categories},
			func(_ Locale, v *T) []string { return in(v).Categories }, func(_ Locale, v *T, names []string) { in(v).Categories = names }, Locale.category),
		picked(Field{Name: "item", Kind: Items},
			func(_ Locale, v *T) []string { return in(v).SKUs }, func(_ Locale, v *T, skus []string) { in(v).SKUs = skus }, Locale.sku),
	}
}
