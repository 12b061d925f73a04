// Package report writes what load tests measured: as tables, JSON, plots and one HTML page.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"voiced/internal/load"
)

// Report is one or more runs.
type Report struct {
	// Setting says in a sentence what the runs had in common.
	Setting string         `json:"setting"`
	Runs    []*load.Result `json:"runs"`
	Budget  load.Budget    `json:"-"`
	// Held is the most calls that held the budget, if the runs are a ramp.
	Held *int `json:"held,omitempty"`
}

// WriteJSON writes everything that was measured.
func (r Report) WriteJSON(w io.Writer) error {
	budget := map[string]float64{}
	for name, limit := range r.Budget {
		budget[name] = limit.Seconds() * 1000
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(struct {
		Report
		Budget map[string]float64 `json:"budget_ms"`
	}{r, budget})
}

var meanings = map[string]string{
	load.Sound: "gap to the first sound", load.Content: "gap to the first content",
	"item": "… after an item or a correction", "answer": "… after any other answer",
	"model": "content, in a turn for the language model", "search": "content, in a turn that is searched for", "paused": "content, after a pause in mid-sentence",
	load.Silence: "longest silence inside a reply", load.Stop: "time to stop when interrupted", load.Greeting: "from dialling to the greeting",
	"recognise": "server: the words arrive", "wait": "server: in case the caller goes on", "dialog": "server: understand, decide, commit", "voice": "server: the first audio",
}

func figureRows(res *load.Result) [][]string {
	rows := [][]string{{"Figure, in ms", "", "n", "p50", "p95", "p99", "max"}}
	for _, name := range load.Figures {
		if s, ok := res.Figures[name]; ok {
			rows = append(rows, []string{name, meanings[name], fmt.Sprint(s.N), whole(s.P50), whole(s.P95), whole(s.P99), whole(s.Max)})
		}
	}
	return rows
}

func whole(v float64) string { return fmt.Sprintf("%.0f", v) }

func factRows(res *load.Result) [][]string {
	o, own := res.Outcomes, res.Instrument
	rows := [][]string{
		{"Load", fmt.Sprintf("%.1f calls at once on average (%d asked for), measured for %.0f s", res.MeanCalls, res.Calls, res.Seconds)},
		{"Calls", fmt.Sprintf("%d completed, %d hung up as planned, %d cut short by the run's end; %d refused, %d sent to staff; %d failed",
			o[load.Completed], o[load.HungUp], o[load.CutShort], o[load.Refused], o[load.ToStaff], o[load.Failed])},
		{"Cut off", fmt.Sprintf("%s turns with a pause in mid-sentence, and %s others; %d unanswered", res.CutOffInPause, res.CutOff, res.Unanswered)},
	}
	if t := res.Tickets; t != nil {
		rows = append(rows, []string{"Tickets", fmt.Sprintf("%d right, %d wrong, %d lost, %d doubled", t.Right, t.Wrong, t.Lost, t.Doubled)})
	}
	if c := res.Cost; c != nil {
		rows = append(rows, []string{"Server", fmt.Sprintf("%.2f cores, %.0f calls a core; %s", c.Cores, c.CallsPerCore, c.Describe())})
		if c.Stores != nil {
			rows = append(rows, []string{"Its stores", c.Stores.Describe()})
		}
	}
	rows = append(rows, []string{"Load test", fmt.Sprintf("%.2f cores; frames late by %.0f ms at p99 and %.0f at most, calls by %.0f at most",
		own.Cores, own.FrameLateP99, own.FrameLateMax, own.CallLateMax)})
	if res.Spoiled != "" {
		rows = append(rows, []string{"SPOILED", res.Spoiled + ", so these times are not to be trusted"})
	}
	return rows
}

// shownFaults is how many faults a table has. The JSON and the page have more.
const shownFaults = 3

// WriteRun writes one run as text.
func WriteRun(w io.Writer, res *load.Result) {
	for _, rows := range [][][]string{figureRows(res), factRows(res)} {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, row := range rows {
			fmt.Fprintln(table, strings.Join(row, "\t"))
		}
		_ = table.Flush() // as with any other print
		fmt.Fprintln(w)
	}
	for _, f := range res.Faults[:min(len(res.Faults), shownFaults)] {
		fmt.Fprintf(w, "The call from %s: %s\n", f.From, f.What)
		for _, line := range f.Transcript {
			fmt.Fprintf(w, "    %q\n", line)
		}
		fmt.Fprintln(w)
	}
}

func (r Report) summaryRows() [][]string {
	rows := [][]string{{"Server", "Calls", "Gap p50, p95", "To content p50, p95", "Stops on barge-in", "Calls a core", "Memory a call", "Cut off in a pause", "Bad tickets", "Notes"}}
	for _, res := range r.Runs {
		pair := func(name string) string {
			if s, ok := res.Figures[name]; ok {
				return fmt.Sprintf("%.0f, %.0f ms", s.P50, s.P95)
			}
			return "–"
		}
		stop, perCore, memory, tickets := "–", "–", "–", "–"
		if s, ok := res.Figures[load.Stop]; ok {
			stop = whole(s.P50) + " ms"
		}
		if c := res.Cost; c != nil {
			perCore, memory = whole(c.CallsPerCore), fmt.Sprintf("%.2f MB", c.MBPerCall)
			if c.Stores != nil {
				memory += fmt.Sprintf(", and %.2f in its stores", c.Stores.MBPerCall)
			}
		}
		if t := res.Tickets; t != nil {
			tickets = load.Share{Count: t.Faulty(), Of: t.Faulty() + t.Right}.String()
		}
		var notes []string
		for _, o := range []load.Outcome{load.Refused, load.ToStaff, load.Failed} {
			if n := res.Outcomes[o]; n > 0 {
				notes = append(notes, fmt.Sprintf("%d %s", n, strings.ReplaceAll(string(o), "_", " ")))
			}
		}
		if res.Spoiled != "" {
			notes = append(notes, "spoiled")
		}
		rows = append(rows, []string{
			res.Server, whole(res.MeanCalls), pair(load.Sound), pair(load.Content), stop, perCore, memory, res.CutOffInPause.String(), tickets, strings.Join(notes, ", "),
		})
	}
	return rows
}

// WriteSummary writes a Markdown table with a row for each run.
func (r Report) WriteSummary(w io.Writer) {
	for i, row := range r.summaryRows() {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(w, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
}
