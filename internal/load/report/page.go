package report

import (
	_ "embed"
	"html/template"
	"io"

	"voiced/internal/load"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Parse(pageSource))

// WriteHTML writes one page that needs no other file.
func (r Report) WriteHTML(w io.Writer) error {
	type section struct {
		Name           string
		Misses         []string
		Figures, Facts [][]string
		Plots          []template.HTML // which escape their own text
		Faults         []load.Fault
	}
	var sections []section
	for _, res := range r.Runs {
		s := section{runName(res), r.Budget.Misses(res), figureRows(res), factRows(res), []template.HTML{template.HTML(r.budgetPlot(res))}, res.Faults}
		if res.Cost != nil {
			s.Plots = append(s.Plots, template.HTML(memoryPlot(res)))
		}
		sections = append(sections, s)
	}
	return page.Execute(w, map[string]any{"Report": r, "Summary": r.summaryRows(), "Load": template.HTML(r.loadPlot()), "Sections": sections})
}
