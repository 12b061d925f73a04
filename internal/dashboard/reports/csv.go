package reports

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"voiced/internal/dashboard/history"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// maxExport is the most calls in one file.
const maxExport = 20_000

type apiExport struct {
	Period
	Table string `json:"table,omitempty" jsonschema:"enum=days,enum=hours,enum=handoffs,enum=calls,default=days" jsonschema_description:"calls has a row for each of up to 20000, with callers' names and numbers."`
}

func (a area) export(w http.ResponseWriter, r *web.Request, in apiExport) error {
	report, err := a.report(r, in.Period)
	if err != nil {
		return err
	}
	var rows [][]string
	n := strconv.Itoa
	switch in.Table = cmp.Or(in.Table, "days"); in.Table {
	case "days":
		rows = [][]string{{"date", "calls", "calls_without_a_person", "orders", "cancelled_orders", "revenue", "currency", "spoken_turns", "latency_p50_ms", "latency_p95_ms", "deliveries"}}
		rows[0] = append(rows[0], takingsColumns...)
		for _, d := range report.Days {
			row := []string{d.Date, n(d.Calls), n(d.Unaided), n(d.Orders), n(d.Cancelled), d.Revenue, string(report.Currency), n(d.Turns), "", "", n(d.Deliveries)}
			if d.Turns > 0 {
				row[8], row[9] = n(d.P50), n(d.P95)
			}
			rows = append(rows, append(row, d.cells()...))
		}
	case "hours":
		rows = [][]string{{"hour", "calls"}}
		for hour, calls := range report.ByHour {
			rows = append(rows, []string{n(hour), n(calls)})
		}
	case "handoffs":
		rows = [][]string{{"reason", "description", "calls"}}
		for _, h := range report.Handoffs {
			rows = append(rows, []string{string(h.Reason), history.Handoff(h.Reason), n(h.Calls)})
		}
	default:
		if rows, err = a.callRows(r, in.Period, report.Total.Calls); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-%s-%s-%s.csv"`, r.Branch.ID, in.Table, report.From, report.To))
	// Excel needs the mark to read UTF-8. Writing fails only if the client has gone.
	_, _ = w.Write([]byte("\ufeff"))
	out := csv.NewWriter(w)
	out.UseCRLF = true
	_ = out.WriteAll(rows)
	return nil
}

func (a area) callRows(r *web.Request, p Period, calls int) ([][]string, error) {
	first, days, err := p.dates(r)
	if err != nil {
		return nil, err
	}
	q := store.CallQuery{From: store.DayStart(r.Branch.Branch, first), Before: store.DayStart(r.Branch.Branch, first.AddDate(0, 0, days)), Limit: store.MaxPage}
	rows := [][]string{{"started", "call_id", "line", "name", "phone", "ending", "handoff", "order_id", "ticket", "status", "total", "currency", "handover"}}
	rows[0] = append(rows[0], takingsColumns...)
	for {
		var page []store.CallSummary
		if page, q.Cursor, err = a.Store.Calls(r.Context(), r.Branch.ID, q); err != nil {
			return nil, err
		}
		if max(calls, len(rows)-1+len(page)) > maxExport {
			return nil, web.Fail(http.StatusBadRequest, "a file holds at most %d calls: choose a shorter period", maxExport)
		}
		for _, c := range page {
			number, total, handover, parts := "", "", "", Takings{}
			if c.OrderID != "" {
				number, handover = strconv.Itoa(c.Number), "pickup"
			}
			if c.Delivery {
				handover = "delivery"
			}
			if c.Placed && c.Status != store.StatusCancelled && c.Status != store.StatusPending { // so that the column adds up to the revenue
				charged := store.Charged{}
				for _, charge := range c.Charges {
					charged[charge.Kind] += charge.Amount
				}
				total, parts = c.Currency.Format(c.Total), takingsOf(c.Total, charged).in(c.Currency)
			}
			rows = append(rows, append([]string{
				r.Branch.Local(c.StartedAt).Format("2006-01-02 15:04:05"), c.ID, c.Line, asText(c.Name), asText(c.Phone),
				string(c.Ending), string(c.Handoff), c.OrderID, number, string(c.Status), total, string(c.Currency), handover,
			}, parts.cells()...))
		}
		if q.Cursor == "" {
			return rows, nil
		}
	}
}

// splitters would start a new cell in a spreadsheet that is set to another separator.
var splitters = strings.NewReplacer(";", ",", "\t", " ", "\r", " ", "\n", " ")

// asText keeps a spreadsheet from reading a caller's words as a formula or a number.
func asText(s string) string {
	s = strings.TrimSpace(splitters.Replace(s))
	if strings.IndexAny(s, "=+-@0123456789＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
