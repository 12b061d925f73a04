package doctor

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Status is how a check came out.
type Status string

// The statuses.
const (
	OK Status = "ok"
	// Warning is for something that works, or that calls can do without.
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Result is one check. It holds no secret.
type Result struct {
	Name   string
	Status Status
	// Found is what was seen. Fix is what to do about it, and is empty only for OK.
	Found, Fix string
}

func ok(found string) Result           { return Result{Status: OK, Found: found} }
func warning(found, fix string) Result { return Result{Status: Warning, Found: found, Fix: fix} }
func failed(found, fix string) Result  { return Result{Status: Failed, Found: found, Fix: fix} }
func skipped(found, fix string) Result { return Result{Status: Skipped, Found: found, Fix: fix} }

func (r Result) of(name string) Result {
	r.Name = name
	return r
}

// Report is every check of one run.
type Report []Result

// Count is how many checks have a status.
func (r Report) Count(status Status) (n int) {
	for _, result := range r {
		if result.Status == status {
			n++
		}
	}
	return n
}

// Write prints a line for each check, with any fix beneath it, and then the counts.
func (r Report) Write(w io.Writer) error {
	width := 0
	for _, result := range r {
		width = max(width, utf8.RuneCountInString(result.Name))
	}
	var text strings.Builder
	for _, result := range r {
		fmt.Fprintf(&text, "%-7s  %-*s  %s\n", result.Status, width, result.Name, plain(result.Found))
		if result.Fix != "" {
			fmt.Fprintf(&text, "%9s→ %s\n", "", plain(result.Fix))
		}
	}
	fmt.Fprintf(&text, "\n%d ok, %s, %d failed, %d skipped.\n", r.Count(OK), count(r.Count(Warning), "warning"), r.Count(Failed), r.Count(Skipped))
	_, err := io.WriteString(w, text.String())
	return err
}

// plain keeps what a menu or a server wrote on one line, and out of the terminal's controls.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsGraphic(r) }), " ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// some lists the first few names.
func some(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
