package settings

import (
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/rulebook"
)

// editor merges one person's changes, made to the settings as they were then, into those of now.
type editor struct {
	locale
	then    branch.Branch
	now     *branch.Branch
	changed []string
	err     error
}

// set changes a field if it was given, and differs from what the person saw.
// It refuses if someone else has since changed that field to something else.
func set[Given, Field any](e *editor, name string, given *Given, read func(Given) (Field, error), field func(*branch.Branch) *Field) {
	if given == nil || e.err != nil {
		return
	}
	value, err := read(*given)
	if err != nil {
		e.err = web.Fail(http.StatusBadRequest, "%s: %s", name, err)
		return
	}
	// Fields are compared as they are shown, where a default equals its value.
	shown := func(v Field) apiSettings {
		var b branch.Branch
		*field(&b) = v
		return e.settingsOf(b, 0)
	}
	wanted, then, now := shown(value), shown(*field(&e.then)), shown(*field(e.now))
	switch {
	case reflect.DeepEqual(wanted, then), reflect.DeepEqual(wanted, now):
	case !reflect.DeepEqual(then, now):
		e.err = web.Fail(http.StatusConflict, "%s was changed by someone else meanwhile, so nothing was saved: reload to see it", name)
	default:
		*field(e.now), e.changed = value, append(e.changed, name)
	}
}

func asIs[T any](v T) (T, error) { return v, nil }

func trimmed(text string) (string, error) { return strings.TrimSpace(text), nil }

// hours refuses a blank, which would mean always open and may be meant as never.
func hours(text string) (branch.Hours, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("give at least one day's times, or choose always open; to close for a while, pause ordering")
	}
	return rulebook.ReadHours(text)
}

// spellings gives the ways in which a number may be stored: as a carrier sends it, and as a caller says it.
func (l locale) spellings(text, digits string) []string {
	all := []string{digits, "+" + digits}
	if n, err := phonenumbers.Parse(text, l.Country); err == nil {
		whole, national := phonenumbers.Format(n, phonenumbers.E164), phonenumbers.GetNationalSignificantNumber(n)
		all = append(all, whole, whole[1:], national, phonenumbers.NormalizeDigitsOnly(phonenumbers.Format(n, phonenumbers.NATIONAL)))
	}
	return all
}
