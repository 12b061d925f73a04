package report

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"voiced/internal/load"
)

const (
	plotWidth = 760
	barPitch  = 30
	// The colours can be told apart with any common colour blindness.
	blue, red, grey = "#0072b2", "#d55e00", "#555"
)

var palette = []string{blue, red, "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}

// svg is a drawing on white, so that it reads on any page.
type svg struct{ strings.Builder }

func newSVG(title string, height float64) *svg {
	s := &svg{}
	fmt.Fprintf(s, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" role="img" font-family="sans-serif" font-size="13">`+
		`<title>%s</title><rect width="100%%" height="100%%" fill="#fff"/>`, plotWidth, height, html.EscapeString(title))
	fmt.Fprintf(s, `<text x="8" y="20" font-weight="bold" fill="#222">%s</text>`+"\n", html.EscapeString(title))
	return s
}

func (s *svg) text(x, y float64, anchor, colour, text string) {
	fmt.Fprintf(s, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(text))
}

func (s *svg) line(x1, y1, x2, y2 float64, colour string, width float64) {
	fmt.Fprintf(s, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="%g"/>`+"\n", x1, y1, x2, y2, colour, width)
}

func (s *svg) end() string { return s.String() + "</svg>\n" }

// axis maps values from zero onto pixels, with round ticks.
type axis struct {
	from, to, top float64
	ticks         []float64
}

func newAxis(from, to, most float64) axis {
	most = max(most, 1)
	step := math.Pow(10, math.Floor(math.Log10(most/6)))
	for _, times := range []float64{1, 2, 5, 10} {
		if most/(step*times) <= 6 {
			step *= times
			break
		}
	}
	a := axis{from: from, to: to, top: math.Ceil(most/step) * step}
	for n := range int(math.Round(a.top/step)) + 1 {
		a.ticks = append(a.ticks, float64(n)*step)
	}
	return a
}

func (a axis) at(v float64) float64 { return a.from + (a.to-a.from)*v/a.top }

// bar has a length, and a tick to compare it with.
type bar struct {
	label, note, colour string
	length, tick        float64
}

func barPlot(title string, bars []bar) string {
	const top, right, letterWidth = 36.0, plotWidth - 130, 7
	bottom, left, most := top+float64(len(bars))*barPitch, 0.0, 0.0
	for _, b := range bars {
		left, most = max(left, float64(20+letterWidth*len(b.label))), max(most, b.length, b.tick)
	}
	s, x := newSVG(title, bottom+28), newAxis(left, right, most)
	for _, tick := range x.ticks {
		s.line(x.at(tick), top, x.at(tick), bottom, "#ddd", 1)
		s.text(x.at(tick), bottom+16, "middle", grey, fmt.Sprintf("%.6g", tick))
	}
	for i, b := range bars {
		y := top + (float64(i)+0.5)*barPitch
		s.text(left-8, y+4, "end", "#222", b.label)
		s.line(left, y, x.at(b.length), y, b.colour, 16)
		s.line(x.at(b.tick), y-11, x.at(b.tick), y+11, "#222", 2)
		s.text(right+10, y+4, "start", "#222", b.note)
	}
	return s.end()
}

type point struct{ x, y float64 }

type series struct {
	name, colour string
	dashed       bool
	points       []point
}

// markedPoints is the most points that a line has dots for.
const markedPoints = 20

func linePlot(title, xName string, lines []series) string {
	const top, bottom, left, right = 40.0, 250, 56, plotWidth - 250
	var most point
	for _, l := range lines {
		for _, p := range l.points {
			most = point{max(most.x, p.x), max(most.y, p.y)}
		}
	}
	s := newSVG(title, max(bottom+44, top+float64(len(lines))*18))
	x, y := newAxis(left, right, most.x), newAxis(bottom, top, most.y)
	for _, tick := range y.ticks {
		s.line(left, y.at(tick), right, y.at(tick), "#ddd", 1)
		s.text(left-6, y.at(tick)+4, "end", grey, fmt.Sprintf("%.6g", tick))
	}
	for _, tick := range x.ticks {
		s.text(x.at(tick), bottom+17, "middle", grey, fmt.Sprintf("%.6g", tick))
	}
	s.text((left+right)/2, bottom+36, "middle", grey, xName)
	key := top
	for _, l := range lines {
		dash, fill := "none", l.colour
		if l.dashed {
			dash, fill = "5 3", "#fff"
		}
		fmt.Fprintf(s, `<g stroke="%s" stroke-width="2" fill="%s"><path fill="none" stroke-dasharray="%s" d="`, l.colour, fill, dash)
		if l.name != "" {
			fmt.Fprintf(s, "M%d %.0fh22", right+14, key)
		}
		command := "M"
		for _, p := range l.points {
			fmt.Fprintf(s, "%s%.1f %.1f", command, x.at(p.x), y.at(p.y))
			command = "L"
		}
		s.WriteString(`"/>`)
		if l.colour != grey && len(l.points) <= markedPoints {
			for _, p := range l.points {
				fmt.Fprintf(s, `<circle cx="%.1f" cy="%.1f" r="3.5"/>`, x.at(p.x), y.at(p.y))
			}
		}
		s.WriteString("</g>\n")
		if l.name != "" {
			s.text(right+42, key+4, "start", "#222", l.name)
			key += 18
		}
	}
	return s.end()
}

// gapPlot compares the runs' gaps.
func (r Report) gapPlot() string {
	var bars []bar
	for _, res := range r.Runs {
		gap := res.Figures[load.Sound]
		bars = append(bars, bar{runName(res), fmt.Sprintf("%.0f, %.0f ms", gap.P50, gap.P95), blue, gap.P50, gap.P95})
	}
	return barPlot("Gap to the first sound, in ms: the bar is p50, and the mark p95", bars)
}

func runName(res *load.Result) string {
	name := fmt.Sprintf("%.0f calls", res.MeanCalls)
	if res.Server != "" {
		name = res.Server + ": " + name
	}
	if res.Spoiled != "" {
		name += ", spoiled"
	}
	return name
}

func (r Report) budgetPlot(res *load.Result) string {
	var bars []bar
	for _, l := range r.Budget.Limits(res) {
		b := bar{l.Figure + " " + l.Rank, fmt.Sprintf("%.0f of %.0f", l.Measured, l.Allowed), blue, l.Measured, l.Allowed}
		if l.Over() {
			b.note, b.colour = b.note+": over", red
		}
		bars = append(bars, b)
	}
	return barPlot("The whole and its stages, in ms: the mark is the budget", bars)
}

func (r Report) loadPlot() string {
	runs := slices.SortedStableFunc(slices.Values(r.Runs), func(a, b *load.Result) int { return a.Calls - b.Calls })
	var lines []series
	var servers []string
	most := 0.0
	for _, res := range runs {
		gap, measured := res.Figures[load.Sound]
		if !measured {
			continue
		}
		if !slices.Contains(servers, res.Server) {
			colour := palette[len(servers)%len(palette)]
			servers = append(servers, res.Server)
			lines = append(lines, series{name: res.Server, colour: colour}, series{colour: colour, dashed: true})
		}
		pair := lines[2*slices.Index(servers, res.Server):]
		pair[0].points = append(pair[0].points, point{res.MeanCalls, gap.P50})
		pair[1].points = append(pair[1].points, point{res.MeanCalls, gap.P95})
		most = max(most, res.MeanCalls)
	}
	if limit, ok := r.Budget[load.Sound+".p95"]; ok {
		ms := limit.Seconds() * 1000
		lines = append(lines, series{"budget for p95", grey, true, []point{{0, ms}, {most, ms}}})
	}
	return linePlot("Gap to the first sound against load, in ms: p50 is solid, and p95 hollow", "calls at once", lines)
}

func memoryPlot(res *load.Result) string {
	memory, calls := series{name: "the server's memory, in MB", colour: blue}, series{name: "calls at once", colour: red}
	stores := series{name: "its stores' memory, in MB", colour: grey}
	for _, s := range res.Timeline {
		stores.points = append(stores.points, point{s.Seconds, s.StoreMB})
		memory.points, calls.points = append(memory.points, point{s.Seconds, s.MB}), append(calls.points, point{s.Seconds, float64(s.Calls)})
	}
	lines := []series{memory, calls}
	if res.Cost != nil && res.Cost.Stores != nil {
		lines = append(lines, stores)
	}
	return linePlot("Memory and calls over time", "seconds, the warm-up included", lines)
}
