// Package controls is what changes during a shift: stock, the day's special,
// the wait and a pause, from a screen or pushed by a point of sale.
package controls

import (
	"embed"
	"net/http"
	"strings"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

//go:embed static templates
var files embed.FS

// dayEnds is the hour at which "today" is over, late enough for a night's trade.
const dayEnds = 4

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("controls", files)}
	a.Live(web.Live{Name: "controls", Role: auth.Kitchen, Watch: a.Store.WatchBranchEvents, Read: a.panel})
	a.Page(web.Page{
		Path: "/controls", Title: "Quick controls", Role: auth.Kitchen, Template: "controls-page", Class: "wide",
		Assets: []string{"controls/controls.css", "controls/controls.js"},
	}, a.page)

	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/controls", Role: auth.Kitchen,
		ID: "getControls", Summary: "Stock limits, hours, specials, the wait and any pause, as they stand",
	}, a.get)
	write := func(method, path, id, summary string) web.Route {
		return web.Route{Method: method, Path: web.Branch + path, Role: auth.Kitchen, Logged: true, ID: id, Summary: summary}
	}
	web.API(a.Area, write(http.MethodPut, "/stock/{entry}", "setStock", "Mark an item (its SKU) or an option (group%2Foption) sold out, or give it a count"), a.setStock)
	web.API(a.Area, write(http.MethodDelete, "/stock/{entry}", "clearStock", "Make an item or an option unlimited again"), a.clearStock)
	web.API(a.Area, write(http.MethodPut, "/controls/wait", "setWait", "Set how long new orders take"), a.setWait)
	web.API(a.Area, write(http.MethodPut, "/controls/special", "setSpecial", "Set today's special, which lapses at 4 AM"), a.setSpecial)
	pause := write(http.MethodPut, "/controls/pause", "pauseOrdering", "Stop taking new orders for a while")
	pause.Faults = map[int]string{409: "Callers cannot go to staff, since the branch has no staff number."}
	web.API(a.Area, pause, a.pause)
	web.API(a.Area, write(http.MethodDelete, "/controls/pause", "resumeOrdering", "End a pause"), a.resume)
	web.API(a.Area, pushRoute, a.push)
}

type apiControls struct {
	WaitMinutes int           `json:"wait_minutes"`
	Hours       string        `json:"hours" jsonschema_description:"As the push route takes them."`
	Specials    []string      `json:"specials" jsonschema_description:"The standing specials."`
	Today       string        `json:"special_today"`
	Pause       *branch.Pause `json:"pause,omitempty"`
	Stock       []apiStock    `json:"stock"`
}

type apiStock struct {
	Entry string     `json:"entry"`
	Left  int        `json:"left"`
	Until *time.Time `json:"until,omitempty"`
}

func (a area) get(r *web.Request, _ web.None) (apiControls, error) {
	b, now := r.Branch.Branch, time.Now()
	c := apiControls{WaitMinutes: int(b.Wait().Minutes()), Hours: b.Hours.String(), Specials: web.List(b.Specials), Today: today(b, now), Stock: []apiStock{}}
	if now.Before(b.Pause.Until) {
		c.Pause = &b.Pause
	}
	limits, err := a.Store.Stock(r.Context(), b.ID)
	for _, l := range limits {
		s := apiStock{Entry: l.Entry, Left: l.Left}
		if !l.Until.IsZero() {
			s.Until = &l.Until
		}
		c.Stock = append(c.Stock, s)
	}
	return c, err
}

func today(b branch.Branch, now time.Time) string {
	if now.Before(b.Today.Until) {
		return b.Today.Text
	}
	return ""
}

type apiLimit struct {
	Left    int        `json:"left" jsonschema:"minimum=0,maximum=1000000" jsonschema_description:"Portions that can still be ordered. 0 is sold out."`
	Until   *time.Time `json:"until,omitempty" jsonschema_description:"When the limit lapses. With none of until, clock and minutes, it never does."`
	Clock   string     `json:"clock,omitempty" jsonschema:"maxLength=5,pattern=^([01][0-9]|2[0-3]):[0-5][0-9]$" jsonschema_description:"It lapses when the branch's clock next shows this."`
	Minutes int        `json:"minutes,omitempty" jsonschema:"minimum=1,maximum=10080" jsonschema_description:"It lapses after this long."`
}

func checkUntil(until *time.Time) error {
	if until != nil && (until.Before(time.Now()) || until.After(time.Now().AddDate(1, 0, 0))) {
		return web.Fail(http.StatusBadRequest, "until must be within the next year")
	}
	return nil
}

func (a area) setStock(r *web.Request, in apiLimit) (web.None, error) {
	var ends []time.Time
	if in.Until != nil {
		ends = append(ends, *in.Until)
	}
	if clock, err := time.Parse("15:04", in.Clock); err == nil {
		ends = append(ends, r.Branch.NextClock(time.Now(), clock.Hour(), clock.Minute()))
	}
	if in.Minutes > 0 {
		ends = append(ends, time.Now().Add(time.Duration(in.Minutes)*time.Minute))
	}
	if len(ends) > 1 {
		return web.None{}, web.Fail(http.StatusBadRequest, "give only one of until, clock and minutes")
	} else if err := checkUntil(in.Until); err != nil {
		return web.None{}, err
	}
	limit := store.Stock{Entry: r.Param("entry"), Left: in.Left}
	if len(ends) == 1 {
		limit.Until = ends[0]
	}
	return web.None{}, a.Store.SetStockAs(r.Context(), r.Branch.ID, r.Who.Actor, limit)
}

func (a area) clearStock(r *web.Request, _ web.None) (web.None, error) {
	_, err := a.Store.ClearStockAs(r.Context(), r.Branch.ID, r.Who.Actor, r.Param("entry"))
	return web.None{}, err
}

func (a area) edit(r *web.Request, action string, edit func(*branch.Branch)) (web.None, error) {
	return web.None{}, a.Store.Push(r.Context(), r.Branch.ID, store.Push{Action: action, Actor: r.Who.Actor, Edit: func(b *branch.Branch) error {
		edit(b)
		return nil
	}})
}

type apiWait struct {
	Minutes int `json:"minutes" jsonschema:"minimum=1,maximum=240"`
}

func (a area) setWait(r *web.Request, in apiWait) (web.None, error) {
	return a.edit(r, "set_wait", func(b *branch.Branch) { b.WaitMinutes = in.Minutes })
}

type apiSpecial struct {
	Text string `json:"text" jsonschema:"maxLength=300" jsonschema_description:"Said word for word to callers who ask. Empty removes it."`
}

// oneLine makes a text fit to be spoken and stored.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "\x00", " ")), " ")
}

func specialOf(b *branch.Branch, text string) branch.Special {
	if text = oneLine(text); text == "" {
		return branch.Special{}
	}
	return branch.Special{Text: text, Until: b.NextClock(time.Now(), dayEnds, 0).UTC()}
}

func (a area) setSpecial(r *web.Request, in apiSpecial) (web.None, error) {
	return a.edit(r, "set_special", func(b *branch.Branch) { b.Today = specialOf(b, in.Text) })
}

type apiPause struct {
	Minutes int  `json:"minutes" jsonschema:"minimum=1,maximum=1440"`
	ToStaff bool `json:"to_staff,omitempty" jsonschema_description:"Put callers through to the staff number, where the line allows, and do not tell them until when."`
}

func (a area) pause(r *web.Request, in apiPause) (web.None, error) {
	if in.ToStaff && r.Branch.StaffNumber == "" {
		return web.None{}, web.Fail(http.StatusConflict, "callers cannot go to staff, since this branch has no staff number")
	}
	// Callers hear a whole minute, and can order when it comes.
	until := time.Now().Add(time.Duration(in.Minutes) * time.Minute).Round(time.Minute).UTC()
	return a.edit(r, "pause", func(b *branch.Branch) { b.Pause = branch.Pause{Until: until, ToStaff: in.ToStaff} })
}

func (a area) resume(r *web.Request, _ web.None) (web.None, error) {
	return a.edit(r, "resume", func(b *branch.Branch) { b.Pause = branch.Pause{} })
}
