// Package reports is the screen and the API of a branch's figures over a period.
package reports

import (
	"cmp"
	"embed"
	"maps"
	"net/http"
	"slices"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

//go:embed static templates
var files embed.FS

type area struct{ *web.Area }

// slow allows for days that have not been added up yet.
const slow = 20 * time.Second

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("reports", files)}
	route := web.Route{
		Method: http.MethodGet, Path: web.Branch + "/report", Role: auth.Manager, Timeout: slow,
		ID: "getReport", Summary: "Calls, orders, revenue, hand-offs and latency over up to 366 days",
	}
	web.API(a.Area, route, a.report)
	route.Path, route.ID, route.Summary, route.Produces = web.Branch+"/report/csv", "exportReport", "One table of a report, for a spreadsheet", "text/csv; charset=utf-8"
	web.Raw(a.Area, route, a.export)
	a.Page(web.Page{Path: "/reports", Title: "Reports", Role: auth.Manager, Template: "reports", Class: "wide", Assets: []string{"reports/reports.css"}, Timeout: slow}, a.page)
}

// Period is embedded in the input of a report.
type Period struct {
	From string `json:"from,omitempty" jsonschema:"format=date" jsonschema_description:"The first day, on the branch's clock. By default the period has 7 days."`
	To   string `json:"to,omitempty" jsonschema:"format=date" jsonschema_description:"The last day. By default today."`
}

// dates returns the first day, as a date in UTC, and how many there are.
func (p Period) dates(r *web.Request) (first time.Time, days int, err error) {
	today, _ := r.Branch.BusinessDay(time.Now())
	last, err := time.Parse(time.DateOnly, cmp.Or(p.To, today.Format(time.DateOnly)))
	if first = last.AddDate(0, 0, -6); err == nil && p.From != "" {
		first, err = time.Parse(time.DateOnly, p.From)
	}
	days = int((last.Unix()-first.Unix())/(24*60*60)) + 1
	switch {
	case err != nil || first.Year() < 2000:
		err = web.Fail(http.StatusBadRequest, "write a date as 2026-03-06, in the year 2000 or later")
	case days < 1:
		err = web.Fail(http.StatusBadRequest, "the first day is after the last")
	case days > store.MaxReportDays:
		err = web.Fail(http.StatusBadRequest, "a report covers at most %d days", store.MaxReportDays)
	}
	return first, days, err
}

type apiReport struct {
	From     string        `json:"from"`
	To       string        `json:"to"`
	TimeZone string        `json:"time_zone"`
	Currency menu.Currency `json:"currency" jsonschema_description:"That of the branch's menu."`
	Total    Sums          `json:"total"`
	Days     []apiDay      `json:"days"`
	ByHour   []int         `json:"calls_by_hour" jsonschema_description:"24 counts, from midnight on the branch's clock."`
	Handoffs []apiHandoffs `json:"handoffs" jsonschema_description:"The most frequent first."`
	Stages   store.Stages  `json:"mean_latency"`

	figures []store.Figures
}

type apiDay struct {
	Date string `json:"date"`
	Sums
}

// Sums are the figures of a day or of a period.
type Sums struct {
	Calls      int    `json:"calls"`
	Unaided    int    `json:"calls_without_a_person" jsonschema_description:"Those that were not passed to staff, and did not end in a fault."`
	Orders     int    `json:"orders" jsonschema_description:"Placed, and not cancelled."`
	Cancelled  int    `json:"cancelled_orders"`
	Revenue    string `json:"revenue" jsonschema_description:"The orders' totals, with tax and fees."`
	Deliveries int    `json:"deliveries" jsonschema_description:"How many of the orders were."`
	Takings
	Other map[string]string `json:"other_revenue,omitempty" jsonschema_description:"In currencies that the menu had before."`
	Turns int               `json:"spoken_turns"`
	P50   int               `json:"latency_p50_ms" jsonschema_description:"Of spoken turns, rounded up to 10 ms."`
	P95   int               `json:"latency_p95_ms"`

	revenue menu.Money
	takings takings
}

type apiHandoffs struct {
	Reason order.HandoffReason `json:"reason"`
	Calls  int                 `json:"calls"`
}

func sum(days []store.Figures, currency menu.Currency) Sums {
	var s Sums
	revenue, gaps, charged := map[menu.Currency]menu.Money{}, map[int]int{}, store.Charged{}
	for _, f := range days {
		s.Deliveries += f.Deliveries
		for kind, amount := range f.Charges[currency] {
			charged[kind] += amount
		}
		for _, n := range f.Calls {
			s.Calls += n
		}
		for _, n := range f.Handoffs {
			s.Unaided -= n
		}
		for c, amount := range f.Revenue {
			revenue[c] += amount
		}
		for gap, n := range f.Gaps {
			gaps[gap] += n
			s.Turns += n
		}
		s.Unaided, s.Orders, s.Cancelled = s.Unaided-f.Faults, s.Orders+f.Orders, s.Cancelled+f.Cancelled
	}
	s.Unaided += s.Calls
	s.revenue, s.Revenue, s.Other = revenue[currency], currency.Format(revenue[currency]), map[string]string{}
	s.takings = takingsOf(s.revenue, charged)
	s.Takings = s.takings.in(currency)
	for c, amount := range revenue {
		if c != currency {
			s.Other[string(c)] = c.Format(amount)
		}
	}
	quicker := 0
	for _, gap := range slices.Sorted(maps.Keys(gaps)) { // by nearest rank
		if quicker*100 < s.Turns*50 {
			s.P50 = gap
		}
		if quicker*100 < s.Turns*95 {
			s.P95 = gap
		}
		quicker += gaps[gap]
	}
	return s
}

func (a area) report(r *web.Request, in Period) (apiReport, error) {
	first, days, err := in.dates(r)
	if err != nil {
		return apiReport{}, err
	}
	report := apiReport{TimeZone: cmp.Or(r.Branch.TimeZone, "UTC"), Currency: "USD", ByHour: make([]int, 24), Handoffs: []apiHandoffs{}}
	if r.Branch.MenuVersion != "" {
		m, err := a.Store.Menu(r.Context(), r.Branch.MenuVersion)
		if err != nil {
			return report, err
		}
		report.Currency = m.Currency
	}
	if report.figures, err = a.Store.Figures(r.Context(), r.Branch.Branch, first, days); err != nil {
		return report, err
	}
	handoffs := map[order.HandoffReason]int{}
	var stages store.Stages
	for i, f := range report.figures {
		report.Days = append(report.Days, apiDay{first.AddDate(0, 0, i).Format(time.DateOnly), sum(report.figures[i:i+1], report.Currency)})
		for hour, n := range f.Calls {
			report.ByHour[hour] += n
		}
		for reason, n := range f.Handoffs {
			handoffs[reason] += n
		}
		stages = stages.Plus(f.Stages)
	}
	report.From, report.To, report.Total = report.Days[0].Date, report.Days[days-1].Date, sum(report.figures, report.Currency)
	for reason, n := range handoffs {
		report.Handoffs = append(report.Handoffs, apiHandoffs{reason, n})
	}
	slices.SortFunc(report.Handoffs, func(a, b apiHandoffs) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Reason, b.Reason)) })
	mean := func(total int) int { return (total + report.Total.Turns/2) / max(1, report.Total.Turns) }
	report.Stages = store.Stages{Recognise: mean(stages.Recognise), Wait: mean(stages.Wait), Dialog: mean(stages.Dialog), Voice: mean(stages.Voice)}
	return report, nil
}
