package printer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/escpos"
)

// options are what an owner can set for a printer.
type options struct {
	columns int
	page    escpos.CodePage
	cut     bool
	status  escpos.Status
	// clock is the layout of a time of day.
	clock string
}

// choices are the values of each option but columns. The first is the default.
var choices = map[string][]string{
	"paper": {"80", "58"}, "codepage": {"437", "850", "858", "1252"}, "cut": {"on", "off"}, "status": {"on", "echo", "off"}, "clock": {"12", "24"},
}

const fewestColumns, mostColumns = 24, 64

func parseOptions(given map[string]string) (options, error) {
	set := map[string]string{}
	for name, values := range choices {
		set[name] = values[0]
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(given[name])), "cp"), "mm"))
		switch values := choices[name]; {
		case values == nil && name != "columns":
			return options{}, fmt.Errorf("a printer has no option %.40q: use paper, columns, codepage, cut, status or clock", name)
		case values != nil && !slices.Contains(values, value):
			return options{}, fmt.Errorf("a printer's %s is one of %s", name, strings.Join(values, ", "))
		}
		set[name] = value
	}
	// Some 80 mm printers have 48 columns, and 42 fit them all.
	o := options{
		columns: map[string]int{"80": 42, "58": 32}[set["paper"]], page: escpos.CodePages[set["codepage"]], cut: set["cut"] == "on",
		status: escpos.Status(set["status"]), clock: map[string]string{"12": "3:04 PM", "24": "15:04"}[set["clock"]],
	}
	if text, ok := set["columns"]; ok {
		if o.columns, _ = strconv.Atoi(text); o.columns < fewestColumns || o.columns > mostColumns {
			return options{}, fmt.Errorf("a printer's columns are %d to %d", fewestColumns, mostColumns)
		}
	}
	return o, nil
}

// ShowsChanges asks the courier for the order as this printer last had it.
func (options) ShowsChanges() {}
