// Package rulebook is a branch's rules as an owner writes them: forms of named
// fields that hold plain text. The dashboard draws the forms, and the command
// line has a flag for each field, so both read and refuse the same things.
package rulebook

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"voiced/internal/branch"
)

// Values is what is written in a form, by field name. Only a field that picks from the menu has more than one text.
type Values map[string][]string

// Get is a field's text.
func (v Values) Get(name string) string { return strings.TrimSpace(strings.Join(v[name], "\n")) }

// Field is one thing to fill in. Its Name is also its flag.
type Field struct {
	Name, Label, Hint, Placeholder string
	Kind                           Kind
	Choices                        []Choice
	Required                       bool
}

// Kind says how a Field is drawn.
type Kind string

// The kinds.
const (
	Line       Kind = "line"
	Lines      Kind = "lines"
	Number     Kind = "number"
	Amount     Kind = "amount"
	Date       Kind = "date"
	Toggle     Kind = "toggle"
	OneOf      Kind = "choice"
	Item       Kind = "item"
	Items      Kind = "items"
	Categories Kind = "categories"
)

// Choice is one answer to a field of the kind OneOf.
type Choice struct{ Value, Label string }

// FieldError is a fault in what was written in one field.
type FieldError struct {
	Field string
	Err   error
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// ErrStale is for a change that would undo one which its author has not seen.
var ErrStale = errors.New("someone else changed this meanwhile, so nothing was saved: reload to see it")

// field is a Field of a T, with the ways to show and to read it.
type field[T any] struct {
	Field
	get func(Locale, *T) []string
	set func(Locale, *T, []string) error
}

type fields[T any] []field[T]

func (fs fields[T]) describe() (all []Field) {
	for _, f := range fs {
		all = append(all, f.Field)
	}
	return all
}

func (fs fields[T]) values(l Locale, v T) Values {
	all := Values{}
	for _, f := range fs {
		all[f.Name] = f.get(l, &v)
	}
	return all
}

// fill reads the given fields into v, and leaves the rest.
func (fs fields[T]) fill(l Locale, v *T, given Values) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(fs, func(f field[T]) bool { return f.Name == name }) {
			return fmt.Errorf("there is no field %.40q", name)
		}
	}
	for _, f := range fs {
		texts, ok := given[f.Name]
		if f.Required && (ok && given.Get(f.Name) == "" || !ok && strings.Join(f.get(l, v), "") == "") {
			return &FieldError{f.Name, errors.New("this is needed")}
		}
		if !ok {
			continue
		}
		if err := f.set(l, v, texts); err != nil {
			return &FieldError{f.Name, err}
		}
	}
	return nil
}

// About is what a Form and a List tell a person.
type About struct {
	// ID stands in routes and commands.
	ID, Title, Intro string
	// OwnersOnly is for rules about money.
	OwnersOnly bool
}

// Form is some settings of which a branch has one each.
type Form struct {
	About
	fields fields[branch.Branch]
	// finish, if set, sees to what concerns several fields.
	finish func(b *branch.Branch, given Values) error
}

// Fields lists the form's fields.
func (f *Form) Fields() []Field { return f.fields.describe() }

// Values is the form as a branch fills it.
func (f *Form) Values(l Locale, b branch.Branch) Values { return f.fields.values(l, b) }

// Fill sets the given fields, and leaves the rest. The branch as a whole is still to be validated.
func (f *Form) Fill(l Locale, b *branch.Branch, given Values) error {
	if err := f.fields.fill(l, b, given); err != nil || f.finish == nil {
		return err
	}
	return f.finish(b, given)
}

// Save merges one person's changes, made to the settings as they were then, into those of now.
// It returns the names of the fields that it changed.
func (f *Form) Save(l Locale, now *branch.Branch, then branch.Branch, given Values) (changed []string, err error) {
	edited := then
	if err := f.Fill(l, &edited, given); err != nil {
		return nil, err
	}
	wanted, seen, current := f.Values(l, edited), f.Values(l, then), f.Values(l, *now)
	changes := Values{}
	for _, field := range f.fields {
		switch name := field.Name; {
		case slices.Equal(wanted[name], seen[name]), slices.Equal(wanted[name], current[name]):
		case !slices.Equal(seen[name], current[name]):
			return nil, &FieldError{name, ErrStale}
		default:
			changes[name], changed = wanted[name], append(changed, name)
		}
	}
	if err := f.Fill(l, now, changes); err != nil {
		return nil, err
	}
	return changed, now.Validate()
}

// List is rules of which a branch may have many.
type List struct {
	About
	// Noun names one of them, and None says what it means to have none.
	Noun, None string
	Limit      int
	entries
}

// Entry is one rule of a List.
type Entry struct {
	// Key names the rule as it is now, so it stops naming one that is changed or removed.
	Key            string
	Title, Summary string
	Values         Values
}

type entries interface {
	// Fields lists an entry's fields.
	Fields() []Field
	// Entries lists those of a branch.
	Entries(Locale, branch.Branch) []Entry
	// Put changes the given fields of the entry with a key, or with none adds an entry. It returns the entry's title.
	Put(l Locale, b *branch.Branch, key string, given Values) (string, error)
	// Remove takes out the entry with a key, and returns its title.
	Remove(l Locale, b *branch.Branch, key string) (string, error)
}

// listOf is the entries of a list of T.
type listOf[T any] struct {
	in     func(*branch.Branch) *[]T
	fields fields[T]
	// check, if set, names a fault more plainly than the branch's own validation does.
	check func(T) error
	say   func(Locale, T) (title string, details []string)
}

func keyOf(v any) string {
	text, _ := json.Marshal(v) // It is plain data.
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

func (s listOf[T]) index(b *branch.Branch, key string) int {
	return slices.IndexFunc(*s.in(b), func(v T) bool { return keyOf(v) == key })
}

func (s listOf[T]) Fields() []Field { return s.fields.describe() }

func (s listOf[T]) Entries(l Locale, b branch.Branch) (all []Entry) {
	for _, v := range *s.in(&b) {
		title, details := s.say(l, v)
		all = append(all, Entry{keyOf(v), title, strings.Join(filled(details), " · "), s.fields.values(l, v)})
	}
	return all
}

func (s listOf[T]) Put(l Locale, b *branch.Branch, key string, given Values) (string, error) {
	list := slices.Clone(*s.in(b))
	at := s.index(b, key)
	if key == "" {
		at, list = len(list), append(list, *new(T))
	} else if at < 0 {
		return "", ErrStale
	}
	if err := s.fields.fill(l, &list[at], given); err != nil {
		return "", err
	}
	if s.check != nil {
		if err := s.check(list[at]); err != nil {
			return "", err
		}
	}
	if twin := s.index(b, keyOf(list[at])); twin >= 0 && twin != at {
		return "", errors.New("that is in the list already")
	}
	*s.in(b) = list
	title, _ := s.say(l, list[at])
	return title, b.Validate()
}

func (s listOf[T]) Remove(l Locale, b *branch.Branch, key string) (string, error) {
	at := s.index(b, key)
	if at < 0 {
		return "", ErrStale
	}
	title, _ := s.say(l, (*s.in(b))[at])
	*s.in(b) = slices.Delete(slices.Clone(*s.in(b)), at, at+1)
	return title, nil
}

// Forms and Lists are all the rules there are.
var (
	Forms = []*Form{Week, Ordering, TaxMode, Payment, Answering, Counter, Pace, Paper, Alerts}
	Lists = []*List{Holidays, Mealtimes, Zones, Taxes, Fees, Promotions, Upsells}
)

// FormNamed finds a form by its ID, or returns nil.
func FormNamed(id string) *Form {
	if at := slices.IndexFunc(Forms, func(f *Form) bool { return f.ID == id }); at >= 0 {
		return Forms[at]
	}
	return nil
}

// ListNamed finds a list by its ID, or returns nil.
func ListNamed(id string) *List {
	if at := slices.IndexFunc(Lists, func(s *List) bool { return s.ID == id }); at >= 0 {
		return Lists[at]
	}
	return nil
}
