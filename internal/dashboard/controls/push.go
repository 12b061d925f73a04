package controls

import (
	"errors"
	"net/http"
	"time"
	"unicode/utf8"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

var pushRoute = web.Route{
	Method: http.MethodPost, Path: web.Branch + "/push", Role: auth.Manager, Logged: true, MaxBody: 256 << 10,
	ID: "push", Summary: "Set stock, hours, specials and the wait from a point of sale or a script",
	Description: "All of it is applied, or none. What is left out stays as it is.",
	Faults:      map[int]string{422: "An entry is not on the menu."},
}

type apiPush struct {
	Stock       []apiPushedStock `json:"stock,omitempty" jsonschema:"maxItems=1000"`
	Hours       *string          `json:"hours,omitempty" jsonschema:"maxLength=1000" jsonschema_description:"Such as mon-fri 11:00-14:00 17:00-22:00; sat 12:00-01:00."`
	Specials    []string         `json:"specials,omitempty" jsonschema:"maxItems=20" jsonschema_description:"Replaces the standing specials. Each has up to 300 characters."`
	Today       *string          `json:"special_today,omitempty" jsonschema:"maxLength=300" jsonschema_description:"It lapses at 4 AM."`
	WaitMinutes int              `json:"wait_minutes,omitempty" jsonschema:"minimum=1,maximum=240"`
}

type apiPushedStock struct {
	Entry string     `json:"entry" jsonschema:"maxLength=300" jsonschema_description:"A SKU, or an option as group/option."`
	Left  *int       `json:"left" jsonschema:"nullable,minimum=0,maximum=1000000" jsonschema_description:"0 is sold out, and null is unlimited."`
	Until *time.Time `json:"until,omitempty"`
}

func (a area) push(r *web.Request, in apiPush) (web.None, error) {
	p := store.Push{Action: "push", Actor: r.Who.Actor, Edit: in.edit}
	seen := map[string]bool{}
	for _, s := range in.Stock {
		if seen[s.Entry] {
			return web.None{}, web.Fail(http.StatusBadRequest, "stock has %.70q twice", s.Entry)
		} else if err := checkUntil(s.Until); err != nil {
			return web.None{}, err
		}
		switch seen[s.Entry] = true; {
		case s.Left == nil:
			p.Lifted = append(p.Lifted, s.Entry)
		case s.Until == nil:
			p.Limits = append(p.Limits, store.Stock{Entry: s.Entry, Left: *s.Left})
		default:
			p.Limits = append(p.Limits, store.Stock{Entry: s.Entry, Left: *s.Left, Until: *s.Until})
		}
	}
	err := a.Store.Push(r.Context(), r.Branch.ID, p)
	if errors.Is(err, store.ErrNoEntry) {
		err = web.Fail(http.StatusUnprocessableEntity, "%s, so nothing was changed", err)
	}
	return web.None{}, err
}

func (in apiPush) edit(b *branch.Branch) (err error) {
	if in.Hours != nil {
		if b.Hours, err = branch.ParseHours(*in.Hours); err == nil {
			err = b.Validate()
		}
		if err != nil {
			return web.Fail(http.StatusBadRequest, "hours: %s", err)
		}
	}
	if in.Specials != nil {
		b.Specials = nil
	}
	for _, text := range in.Specials {
		if text = oneLine(text); text == "" || utf8.RuneCountInString(text) > 300 {
			return web.Fail(http.StatusBadRequest, "specials must each have 1 to 300 characters")
		}
		b.Specials = append(b.Specials, text)
	}
	if in.Today != nil {
		b.Today = specialOf(b, *in.Today)
	}
	if in.WaitMinutes > 0 {
		b.WaitMinutes = in.WaitMinutes
	}
	return nil
}
