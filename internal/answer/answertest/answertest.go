// Package answertest gives tests the questions in testdata/accuracy/questions.
package answertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voiced/internal/eval"
	"voiced/menu"
)

// Read returns one of the folder's files.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(moduleRoot(t), "testdata/accuracy/questions", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// moduleRoot is found from the test's folder, since a build with -trimpath does not know where its source is.
func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the test's folder: ", err)
	return ""
}

// Menu is the menu that the questions are about.
func Menu(t testing.TB) *menu.Menu {
	t.Helper()
	m, err := menu.Parse(Read(t, "menu.json"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Score runs a file of cases. It fails if less than a share are right, or any on allergens is not.
func Score(t *testing.T, runner eval.Runner, name string, least float64) {
	t.Helper()
	cases, err := eval.ParseCases(Read(t, name), "", runner.Menu)
	if err != nil {
		t.Fatal(err)
	}
	var score eval.Score
	for _, c := range cases {
		result, err := runner.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		score.Add(result)
		if err := result.Report(t.Output()); err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(c.ID, "allergen") && len(result.Failures) > 0 {
			t.Errorf("%s: an allergen question was not handled right", c.ID)
		}
	}
	if t.Log(name, score); score.Share() < least {
		t.Errorf("%s: less than %.0f%% right", name, 100*least)
	}
}
