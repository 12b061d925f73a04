package report_test

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voiced/internal/load"
	"voiced/internal/load/report"
)

func TestFilesHoldTheFiguresAndKeepTextAsText(t *testing.T) {
	const hostile = "<script>&"
	all := report.Report{Budget: load.UsualBudget(), Runs: []*load.Result{{
		Server: hostile, MeanCalls: 12, Figures: map[string]load.Spread{load.Sound: {N: 9, P50: 210, P95: 480}},
		Cost: &load.Cost{CallsPerCore: 500, Memory: load.Memory{MBPerCall: 0.25}}, Timeline: []load.Sample{{Seconds: 1, MB: 50}},
		Faults: []load.Fault{{What: hostile, Transcript: []string{hostile}}}, Spoiled: "late frames",
	}, {}}}
	in := func(name string) string { return filepath.Join(t.TempDir(), name) }
	files := report.Files{JSON: in("r.json"), HTML: in("r.html"), Table: in("r.md"), Plot: in("r.svg")}
	if err := all.Save(files); err != nil {
		t.Fatal(err)
	}
	read := func(path string, wants ...string) []byte {
		data, _ := os.ReadFile(path)
		for _, want := range wants {
			if !strings.Contains(string(data), want) || strings.Contains(string(data), "NaN") {
				t.Errorf("%s has NaN, or lacks %q", filepath.Base(path), want)
			}
		}
		return data
	}
	read(files.Table, "| 12 | 210, 480 ms | – | – | 500 | 0.25 MB |", "spoiled")
	if page := read(files.HTML, "sound.p95 is 480 ms, over 455", "late frames", "against load"); strings.Contains(string(page), hostile) {
		t.Error("the page has a run's text as markup")
	}
	if err := xml.Unmarshal(read(files.Plot, "210, 480 ms"), new(struct{})); err != nil {
		t.Errorf("the plot is not XML: %v", err)
	}
	var saved report.Report
	if err := json.Unmarshal(read(files.JSON, `"sound.p95": 455`), &saved); err != nil || saved.Runs[0].Figures[load.Sound].P95 != 480 {
		t.Errorf("the JSON is %+v, %v", saved, err)
	}
}
