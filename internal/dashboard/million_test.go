package dashboard_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/dashboard"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

var largeOrders = flag.Int("orders", 1_000_000, "how many orders BenchmarkScreens gives its large branch")

// BenchmarkScreens times whole pages and answers over HTTP, at a branch with a
// thousand orders and at one with a million, each over two years and beside 40 other branches.
func BenchmarkScreens(b *testing.B) {
	for _, orders := range []int{1000, *largeOrders} {
		b.Run(fmt.Sprint(orders), func(b *testing.B) { benchmarkScreens(b, orders) })
	}
}

func benchmarkScreens(b *testing.B, orders int) {
	db, started := testenv.Postgres(b), time.Now()
	s := webtest.Empty(b, db, dashboard.Parts{Line: http.NotFoundHandler(), Metrics: http.NotFoundHandler()}.Mount)
	pasts := []storetest.Bulk{{Branch: "quay", Orders: orders, Days: 730}}
	for i := range 40 {
		pasts = append(pasts, storetest.Bulk{Branch: fmt.Sprint("other", i), Orders: orders / 1000, Days: 730})
	}
	for _, past := range pasts {
		s.AddBranch(past.Branch, past.Branch, s.Menu)
	}
	storetest.LoadAll(b, db, pasts...)
	loading := time.Since(started)

	// A server does this in the background when it starts.
	started = time.Now()
	_, err := s.Store.Figures(b.Context(), webtest.Must(s.Store.Branch(b.Context(), "quay")), time.Now().UTC().AddDate(0, 0, -366), 366)
	storetest.Must(b, err)
	keeping := time.Since(started)

	daysAgo := func(n int) string { return time.Now().AddDate(0, 0, -n).Format(time.DateOnly) }
	const calls, row = "/calls?branch=quay", `class="who"`
	for _, c := range []struct{ name, path, shows string }{
		{"board", "/kitchen?branch=quay", "fries"},
		{"orders", webtest.API + "/orders", "fries"},
		{"calls", calls, row},
		{"calls a year ago", calls + "&to=" + daysAgo(365), row},
		{"with no order", calls + "&only=no_order", row},
		{"cancelled", calls + "&only=cancelled", row},
		{"passed to staff", calls + "&only=staff", row},
		{"ticket", calls + "&q=1", row},
		{"end of a number", calls + "&q=" + lastDigits(b, db), row},
		{"common name", calls + "&q=john", row},
		{"start of many names", calls + "&q=mar", row},
		{"full name", calls + "&q=john+smi", row},
		{"unknown name", calls + "&q=xavier", "No call matches"},
		{"name with a filter", calls + "&q=john&only=staff", row},
		{"one call", fmt.Sprintf("/calls/quay-%08d?branch=quay", orders*5/4-2), "dish"},
		{"not understood", "/not-understood?branch=quay", "dish"},
		{"report of a week", "/reports?branch=quay", "Revenue"},
		{"report of a year", "/reports?branch=quay&from=" + daysAgo(364), "<rect"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				started := time.Now()
				got := s.Send("GET", c.path, "")
				times = append(times, time.Since(started))
				if got.Status != http.StatusOK || !strings.Contains(got.Body, c.shows) {
					b.Fatalf("status %d, and no %q in %.3000s", got.Status, c.shows, got.Body)
				}
			}
			slices.Sort(times)
			b.ReportMetric(times[(len(times)*95+99)/100-1].Seconds()*1000, "p95-ms")
			if c.name == "report of a year" {
				b.ReportMetric(keeping.Seconds(), "first-sum-s")
				b.ReportMetric(loading.Seconds(), "load-s")
			}
		})
	}
}

func lastDigits(b *testing.B, db string) (digits string) {
	storetest.Must(b, storetest.SQL(b, db).QueryRow(b.Context(), `SELECT right(text, 4) FROM private_texts WHERE ref = 'quay-00000000/p'`).Scan(&digits))
	return digits
}
