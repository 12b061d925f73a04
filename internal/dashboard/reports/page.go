package reports

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"voiced/internal/dashboard/history"
	"voiced/internal/dashboard/web"
	"voiced/menu"
)

// chart is a bar chart, drawn by the template from percentages.
type chart struct {
	ID, Title, Note, Unit string
	// Top and Middle label the scale.
	Top, Middle string
	Bars        []bar
	// Ticks label the bars, evenly.
	Ticks []string
	Empty bool
}

type bar struct {
	Label, Text string
	// X, Y, Width and Height are percentages of the plot.
	X, Y, Width, Height string

	value float64
}

// newChart scales the bars to a round number whose half is whole.
func newChart(id, title, unit string, bars []bar, format func(float64) string) chart {
	most := 0.0
	for _, b := range bars {
		most = max(most, b.value)
	}
	power, top := math.Pow(10, math.Floor(math.Log10(max(most, 2)))), 0.0
	for _, step := range slices.Backward([]float64{1, 1.2, 1.6, 2, 3, 4, 6, 8, 10}) {
		if round := math.Round(step * power); round >= most && math.Mod(round, 2) == 0 {
			top = round
		}
	}
	percent := func(v float64) string { return fmt.Sprintf("%.2f%%", v) }
	slot := 100 / float64(len(bars))
	for i := range bars {
		b, height := &bars[i], 100*max(0, bars[i].value)/top
		b.X, b.Width, b.Y, b.Height = percent(slot*(float64(i)+0.14)), percent(slot*0.72), percent(100-height), percent(height)
		if b.Text == "" {
			b.Text = format(b.value)
		}
	}
	return chart{
		ID: id, Title: title, Unit: unit, Top: format(top), Middle: format(top / 2), Bars: bars, Empty: most == 0,
		Ticks: []string{bars[0].Label, bars[len(bars)-1].Label},
	}
}

// share is one row of a chart that lies on its side.
type share struct {
	Label, Text, Width string
}

func shareOf(label string, n, most int, unit string) share {
	return share{label, count(float64(n)) + unit, fmt.Sprintf("%.2f%%", 100*float64(n)/float64(max(1, most)))}
}

func count(n float64) string { return message.NewPrinter(language.English).Sprintf("%d", int64(n)) }

var wholeUnits = regexp.MustCompile(`\d+`)

// amount is web.Money with its thousands marked.
func amount(c menu.Currency, m menu.Money) string {
	text := web.Money(c, m)
	at := wholeUnits.FindStringIndex(text)
	for i := at[1] - 3; i > at[0]; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// percent rounds down, so that 100% means all.
func percent(part, whole int) string {
	if whole == 0 {
		return "–"
	}
	return fmt.Sprintf("%d%%", 100*part/whole)
}

// span is the days that one bar stands for.
type span struct {
	label string
	Sums
}

// spans gives a bar to each day, week or month, whichever leaves the bars wide enough to read.
func (r apiReport) spans() (unit string, spans []span) {
	unit, layout, starts := "day", "Jan 2", func(time.Time) bool { return true }
	if len(r.Days) > 120 {
		unit, layout, starts = "month", "Jan 2006", func(t time.Time) bool { return t.Day() == 1 }
	} else if len(r.Days) > 45 {
		unit, starts = "week", func(t time.Time) bool { return t.Weekday() == time.Monday }
	}
	from := 0
	for i := 1; i <= len(r.figures); i++ {
		if i == len(r.figures) || starts(r.figures[i].Start) {
			spans, from = append(spans, span{r.figures[from].Start.Format(layout), sum(r.figures[from:i], r.Currency)}), i
		}
	}
	return unit, spans
}

func (r apiReport) charts() []chart {
	unit, spans := r.spans()
	// A span with nothing to measure has no bar, which is not a bar of zero.
	over := func(id, title string, format func(float64) string, value func(Sums) (float64, bool)) chart {
		var bars []bar
		for _, s := range spans {
			b := bar{Label: s.label, Text: "–"}
			if v, measured := value(s.Sums); measured {
				b.value, b.Text = v, ""
			}
			bars = append(bars, b)
		}
		c := newChart(id, title, unit, bars, format)
		c.Note = "By " + unit
		return c
	}
	var hours []bar
	for hour, calls := range r.ByHour {
		hours = append(hours, bar{Label: time.Date(0, 1, 1, hour, 0, 0, 0, time.UTC).Format("3 PM"), value: float64(calls)})
	}
	byHour := newChart("hours", "Calls by hour", "hour", hours, count)
	byHour.Note, byHour.Ticks = "The whole period, added up", []string{"12 AM", "6 AM", "12 PM", "6 PM", "12 AM"}
	unaided := over("unaided", "Finished without a person", func(v float64) string { return count(v) + "%" },
		func(s Sums) (float64, bool) { return float64(100 * s.Unaided / max(1, s.Calls)), s.Calls > 0 })
	unaided.Empty = r.Total.Calls == 0
	latency := over("latency", "Wait for a reply", func(v float64) string { return count(v) + " ms" },
		func(s Sums) (float64, bool) { return float64(s.P95), s.Turns > 0 })
	latency.Note += ": 95 spoken turns in 100 were this quick"
	return []chart{
		over("orders", "Orders", count, func(s Sums) (float64, bool) { return float64(s.Orders), true }),
		over("revenue", "Revenue", func(v float64) string { return amount(r.Currency, menu.Money(v)) }, func(s Sums) (float64, bool) { return float64(s.revenue), true }),
		byHour, unaided, latency,
	}
}

type preset struct {
	Label, From, To string
}

type tile struct {
	Label, Value, Note string
}

func (a area) page(r *web.Request) (any, error) {
	report, err := a.report(r, Period{r.URL.Query().Get("from"), r.URL.Query().Get("to")})
	if err != nil {
		return nil, err
	}
	today, _ := r.Branch.BusinessDay(time.Now())
	last := func(label string, days int) preset {
		return preset{label, today.AddDate(0, 0, 1-days).Format(time.DateOnly), today.Format(time.DateOnly)}
	}
	var handoffs []share
	for _, h := range report.Handoffs {
		handoffs = append(handoffs, shareOf(history.Handoff(h.Reason), h.Calls, report.Handoffs[0].Calls, ""))
	}
	t, s := report.Total, report.Stages
	n := func(n int) string { return count(float64(n)) }
	average, reply := "", tile{"Typical wait for a reply", "–", ""}
	if t.Orders > 0 && len(t.Other) == 0 {
		average = amount(report.Currency, (t.revenue+menu.Money(t.Orders/2))/menu.Money(t.Orders)) + " an order"
	}
	ordersNote := n(t.Cancelled) + " cancelled"
	if t.Deliveries > 0 {
		ordersNote = n(t.Deliveries) + " for delivery, " + ordersNote
	}
	if t.Turns > 0 {
		reply.Value, reply.Note = n(t.P50)+" ms", "95% within "+n(t.P95)+" ms"
	}
	return map[string]any{
		"Report": report, "Charts": report.charts(), "Handoffs": handoffs, "Takings": t.takings.rows(report.Currency), "AllCalls": t.Calls <= maxExport,
		"Presets": []preset{last("Today", 1), last("7 days", 7), last("30 days", 30), last("Year", 365)},
		"Tiles": []tile{
			{"Calls", n(t.Calls), ""}, {"Orders", n(t.Orders), ordersNote}, {"Revenue", amount(report.Currency, t.revenue), average},
			{"Finished without a person", percent(t.Unaided, t.Calls), n(t.Unaided) + " calls"}, reply,
		},
		"Stages": []share{
			shareOf("hearing the words", s.Recognise, s.Gap(), " ms"), shareOf("waiting for more", s.Wait, s.Gap(), " ms"),
			shareOf("deciding", s.Dialog, s.Gap(), " ms"), shareOf("starting the voice", s.Voice, s.Gap(), " ms"),
		},
	}, nil
}
