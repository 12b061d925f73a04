package reports_test

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/reports"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

const api = webtest.API

func at(text string) time.Time { return webtest.Must(time.Parse(time.RFC3339, text)) }

func setZone(t *testing.T, s *webtest.Site, zone string) {
	storetest.Must(t, s.Store.EditBranch(t.Context(), "quay", "operator", func(b *branch.Branch) error {
		b.StaffNumber, b.TimeZone = "+13125550199", zone
		return nil
	}))
}

func table(s *webtest.Site, query string) string {
	return strings.ReplaceAll(strings.TrimPrefix(s.Call("GET", api+"/report/csv?"+query, "", 200), "\ufeff"), "\r\n", "\n")
}

func TestFiguresFollowTheBranchsClockAndLateChanges(t *testing.T) {
	db := storetest.Database(t)
	s := webtest.Empty(t, db, reports.Mount)
	s.AddBranch("quay", "Quay Grill", s.Menu)
	s.AddBranch("other", "Other", s.Menu)
	setZone(t, s, "America/Chicago")
	// On November 2 the clocks went back, so 1:30 came twice.
	first := s.Talk("quay", "+13125550101", at("2025-11-02T01:30:00-05:00"), "two burgers", "that's all", "Ana", "yes")
	s.Talk("quay", "+13125550102", at("2025-11-02T01:30:00-06:00"), "fries", "that's all", "Bo", "yes")
	s.Talk("quay", "+13125550103", at("2025-11-02T23:40:00-06:00"), "I want a refund")
	s.Talk("quay", "+13125550104", at("2025-11-03T00:00:00-06:00"), "fries")
	s.Talk("other", "+13125550105", at("2025-11-02T12:00:00-06:00"), "fries", "that's all", "Cy", "yes")
	timings := []store.TurnTiming{{CallID: first, Seq: 99, Stages: store.Stages{Dialog: 9000}}}
	for n := 1; n <= 20; n++ {
		timings = append(timings, store.TurnTiming{CallID: first, Seq: n, Spoken: true, Stages: store.Stages{Recognise: 100, Wait: 20 * n, Dialog: 5}})
	}
	storetest.Must(t, s.Store.SaveTimings(t.Context(), timings))

	const period = "from=2025-11-02&to=2025-11-03"
	want := func(query, want string) {
		t.Helper()
		// The columns after the tenth are the takings, which have a test of their own.
		if _, got, _ := strings.Cut(regexp.MustCompile(`(?m)^((?:[^,\n]*,){9}[^,\n]*),.*$`).ReplaceAllString(table(s, query), "$1"), "\n"); got != want {
			t.Errorf("%s gives\n%swant\n%s", query, got, want)
		}
	}
	for range 2 { // added up, and then as it was kept
		want(period, "2025-11-02,3,2,2,0,22.00,USD,20,310,490\n2025-11-03,1,1,0,0,0.00,USD,0,,\n")
	}
	var kept int
	storetest.Must(t, storetest.SQL(t, db).QueryRow(t.Context(), `SELECT count(*) FROM report_days`).Scan(&kept))
	if kept != 2 {
		t.Errorf("%d days were kept, want 2", kept)
	}
	want(period+"&table=handoffs", "refund,a refund,1\n")
	report := webtest.JSON[struct {
		Hours []int        `json:"calls_by_hour"`
		Mean  store.Stages `json:"mean_latency"`
	}](s.Call("GET", api+"/report?"+period, "", 200))
	if got := fmt.Sprint(report); got != "{[1 2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1] {100 210 5 0}}" {
		t.Error(got)
	}

	storetest.Must(t, s.Kitchen.Advance(t.Context(), "quay", first+"/1", 1, store.StatusCancelled, "operator"))
	want(period, "2025-11-02,3,2,1,1,3.00,USD,20,310,490\n2025-11-03,1,1,0,0,0.00,USD,0,,\n")

	// With late hours, the call at midnight is Sunday's, though the kept day starts as it did.
	setHours := func(hours branch.Hours) {
		storetest.Must(t, s.Store.EditBranch(t.Context(), "quay", "operator", func(b *branch.Branch) error { b.Hours = hours; return nil }))
	}
	setHours(branch.Hours{{Day: time.Sunday, Open: 17 * 60, Close: 25*60 + 10}})
	want(period, "2025-11-02,4,3,1,1,3.00,USD,20,310,490\n2025-11-03,0,0,0,0,0.00,USD,0,,\n")
	setHours(nil)

	setZone(t, s, "Asia/Kathmandu")
	want(period, "2025-11-02,2,2,1,1,3.00,USD,20,310,490\n2025-11-03,2,1,0,0,0.00,USD,0,,\n")
	if hours := table(s, period+"&table=hours"); !strings.Contains(hours, "\n11,2\n12,1\n13,1\n") {
		t.Error(hours)
	}

	for _, bad := range []string{"from=2025-01-01&to=2026-01-02", "from=2025-01-02&to=2025-01-01", "to=0001-01-01", "from=soon"} {
		s.Call("GET", api+"/report?"+bad, "", 400)
	}
	s.Call("GET", api+"/report?to=9999-12-31", "", 200)
}

func TestADayWithNoMidnight(t *testing.T) {
	got := store.DayStart(branch.Branch{TimeZone: "America/Santiago"}, at("2025-09-07T00:00:00Z"))
	if !got.Equal(at("2025-09-07T01:00:00-03:00")) {
		t.Error(got)
	}
}

func TestCallersWordsStayTextInASpreadsheet(t *testing.T) {
	s := webtest.New(t, reports.Mount)
	names := map[string]string{"=1+1": "'=1+1", "\t @SUM(A1)": "'@SUM(A1)", "Al;=1\n=2": "Al,=1 =2", `Zoë "Z", Jr`: `Zoë "Z", Jr`}
	want := map[string]string{}
	for name, cell := range names {
		want[s.Place(name, webtest.Fries).CallID] = cell
	}
	rows := webtest.Must(csv.NewReader(strings.NewReader(table(s, "table=calls"))).ReadAll())[1:]
	for _, row := range rows {
		if row[3] != want[row[1]] || row[4] != "'+13125550142" || row[10] != "3.00" {
			t.Errorf("%q, want the name %q", row, want[row[1]])
		}
	}
	if len(rows) != len(names) {
		t.Errorf("%d rows", len(rows))
	}
}

func TestPage(t *testing.T) {
	db := storetest.Database(t)
	s := webtest.Empty(t, db, reports.Mount)
	s.AddBranch("quay", "Quay Grill", s.Menu)
	tab := s.Open(browsertest.Open(t), "/reports")
	webtest.WantTexts(t, tab, ".tiles dt + dd", "0", "0", "$0.00", "–", "–")
	webtest.Look(t, tab, "reports-empty")

	storetest.Bulk{Branch: "quay", Orders: 2000, Days: 30}.Load(t, db)
	s.Open(tab, "/reports?from="+time.Now().AddDate(0, 0, -200).Format(time.DateOnly))
	webtest.WantTexts(t, tab, ".tiles > :nth-child(-n+2) dd", "2,500", "1,980", "20 cancelled")
	if revenue := tab.Texts(".tiles dt + dd")[2]; !regexp.MustCompile(`^\$\d\d,\d{3}\.00$`).MatchString(revenue) {
		t.Errorf("the revenue is written %s", revenue)
	}
	s.Open(tab, "/reports?from="+time.Now().AddDate(0, 0, -20).Format(time.DateOnly))
	if n := len(tab.Texts("#hours rect")); n != 24 {
		t.Errorf("%d bars of hours", n)
	}
	webtest.Look(t, tab, "reports")
}
