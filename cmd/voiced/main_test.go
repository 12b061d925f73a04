package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestMain lets the tests run this binary as voiced itself.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_VOICED") != "" {
		main()
	}
	os.Exit(m.Run())
}

// command is voiced, run in dir with none of the tester's own settings.
func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "VOICED_") && !strings.HasPrefix(setting, "VOICED_CACHE_DIR=")
	}), "RUN_AS_VOICED=1")
	return cmd
}

func voiced(t *testing.T, dir string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := command(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// folder holds a menu, a faulty one, and cases of which one in two is right.
func folder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"menu.json": `{"name": "Tea Hut", "items": [{"sku": "SCONE", "name": "scone", "base_price": 2.5}]}`,
		"bad.json":  `{"items": [{"sku": "SCONE", "name": "scone", "base_price": "2.505"}]}`,
		"cases.jsonl": `{"id": "a", "turns": [{"text": "two scones"}], "expect": {"total": "5.00"}}
{"id": "b", "turns": [{"text": ""}], "expect": {"placed": true}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestBadInputIsOneMessageAndChangesNothing(t *testing.T) {
	dir := folder(t)
	for args, want := range map[string]string{
		"dev --data d --menu bad.json":                    `bad.json: items[0] ("SCONE").base_price`,
		"dev --data d --listen nowhere":                   "missing port",
		"dev --data d --stt-url http://127.0.0.1":         "VOICED_STT_URL must be a URL that starts with ws://",
		"dev --data d --llm-model m":                      "needs both VOICED_LLM_URL and VOICED_LLM_MODEL",
		"dev --dta d":                                     "unknown flag --dta",
		"serve":                                           "serve needs VOICED_DATABASE_URL",
		"eval --menu menu.json gone.jsonl":                "gone.jsonl: no such file",
		"eval --menu menu.json menu.json":                 "menu.json: line 1: unknown field",
		"eval --menu menu.json cases.jsonl --min-score x": "is not a share",
		"menu import bad.json --out out.json":             "has more decimals",
		"replay":                                          "either a call's id or --all",
	} {
		stdout, stderr, status := voiced(t, dir, strings.Fields(args)...)
		if status == 0 || stdout != "" || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: status %d, %q, %q", args, status, stdout, stderr)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 3 {
		t.Errorf("the folder now has %v", files)
	}
}

func TestEval(t *testing.T) {
	dir := folder(t)
	stdout, _, status := voiced(t, dir, "eval", "--menu", "menu.json", "cases.jsonl", "--json")
	const first = `{"id":"a","lines":[{"sku":"SCONE","quantity":2,"modifiers":[]}],"total":"5.00","placed":false,"handoff":false,"name":"",`
	if lines := strings.Split(strings.TrimSpace(stdout), "\n"); status != 0 || len(lines) != 2 || !strings.HasPrefix(lines[0], first) || !json.Valid([]byte(lines[1])) {
		t.Errorf("status %d:\n%s", status, stdout)
	}
	for score, want := range map[string]int{"0.5": 0, "50%": 0, "51": 1} {
		stdout, _, status := voiced(t, dir, "eval", "--menu", "menu.json", "cases.jsonl", "--min-score", score)
		if status != want || !strings.Contains(stdout, "FAIL b") || !strings.Contains(stdout, "1 of 2 right") {
			t.Errorf("--min-score %s: status %d:\n%s", score, status, stdout)
		}
	}
}
