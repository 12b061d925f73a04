package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
)

func TestEveryExpectationCanFail(t *testing.T) {
	runner := eval.Runner{Menu: demo.Menu(), Agent: dialog.NewAgent(demo.Menu())}
	const call = `{"start": {"asked": "phone", "lines": [{"sku": "BLT", "quantity": 2}]}, "turns": [{"text": "312 555 0187"}], "expect": {%}}`
	var score eval.Score
	for right, wrong := range map[string]string{
		`"lines": [{"sku": "BLT"}, {"sku": "BLT", "modifiers": [{"id": "mayo"}]}]`: `"lines": []`,
		`"total": 17.5`:                  `"total": "17.00"`,
		`"placed": false`:                `"placed": true`,
		`"handoff": false`:               `"handoff": true`,
		`"unsure": false`:                `"unsure": true`,
		`"name": "ALEX"`:                 `"name": "Al"`,
		`"phone": "555-0187"`:            `"phone": "312555"`,
		`"reply_has": ["blt", "$17.50"]`: `"reply_has": "tot"`,
		`"reply_lacks": "placed"`:        `"reply_lacks": ["Total"]`,
	} {
		for expect, failures := range map[string]int{right: 0, wrong: 1} {
			cases, err := eval.ParseCases([]byte(strings.Replace(call, "%", expect, 1)), "", demo.Menu())
			if err != nil {
				t.Fatal(err)
			}
			result, err := runner.Run(t.Context(), cases[0])
			if err != nil || len(result.Failures) != failures {
				t.Errorf("%s: %q, %v", expect, result.Failures, err)
			}
			score.Add(result)
		}
	}
	if want := (eval.Score{Cases: 18, Checked: 18, Right: 9, SilentlyWrong: 1}); score != want {
		t.Errorf("scored %+v, want %+v", score, want)
	}
}

func TestBadCasesNameTheLineAndTheCause(t *testing.T) {
	for line, want := range map[string]string{
		`{"turns": [{"text": "a"},]}`:                  "line 3, column 26: not valid JSON",
		`[{"turns": []}]`:                              "line 3: a case must be an object",
		`{"id": "a"}`:                                  `line 3: "turns" is missing`,
		`{"turns": ["hello"]}`:                         `"turns" cannot be a JSON string`,
		`{"turns": [{}]}`:                              `turn 1: it needs either "text" or "audio"`,
		`{"turns": [{"audio": "gone.wav"}]}`:           "gone.wav: no such file",
		`{"turns": [], "expect": {"plased": true}}`:    `unknown field "plased"`,
		`{"turns": [], "expect": {"total": "1.005"}}`:  "expect.total",
		`{"turns": [], "start": {"asked": "address"}}`: "must be confirm, name or phone",
		`{"turns": [], "start": {"asked": "name", "lines": [{"sku": "TACO"}]}}`: `no SKU "TACO"`,
		`{"turns": [], "start": {"asked": "name", "lines": [{"sku": "COKE"}]}}`: "COKE lacks its required choice of size",
	} {
		_, err := eval.ParseCases([]byte("\uFEFF{\"turns\": []}\r\n\r\n"+line), t.TempDir(), demo.Menu())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", line, err, want)
		}
	}
}

func TestCasesAsOtherToolsWriteThem(t *testing.T) {
	const line = `{"note": "n", "tags": ["a"], "start": {"asked": "name", "lines": [{"sku": "BLT", "quantity": 2.0}]}, "turns": [{"text": "Jos\u00e9"}],` +
		`"expect": {"lines": [{"sku": "BLT", "quantity": 2}], "name": "Jose\u0301", "reply_has": "Jose\u0301"}}`
	cases, err := eval.ParseCases([]byte(line), "", demo.Menu())
	if err != nil {
		t.Fatal(err)
	}
	result, err := eval.Runner{Menu: demo.Menu(), Agent: dialog.NewAgent(demo.Menu())}.Run(t.Context(), cases[0])
	if err != nil || len(result.Failures) > 0 || result.Total != "17.50" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestFaultsShowBeforeAnyCaseRuns(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "words.wav"), []byte("these are only words"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		`{"turns": [{"audio": "words.wav"}]}`:       "words.wav",
		`{"turns": [], "expcet": {"placed": true}}`: `unknown field "expcet"`,
		`{"turns": [], "placed": true}`:             `unknown field "placed"`,
	} {
		if _, err := eval.ParseCases([]byte(line), dir, demo.Menu()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", line, err, want)
		}
	}
}

func FuzzParseCases(f *testing.F) {
	f.Add([]byte(`{"id": "a", "start": {"asked": "name", "lines": [{"sku": "BLT"}]}, "turns": [{"text": ""}], "expect": {"reply_has": "a", "total": 1}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if cases, err := eval.ParseCases(data, "", demo.Menu()); err == nil && len(cases) == 0 {
			t.Error("no cases and no error")
		}
	})
}
