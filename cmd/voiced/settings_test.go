package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var update = flag.Bool("update", false, "write the tables of docs/settings.md")

const (
	settingsDoc = "../../docs/settings.md"
	tablesBegin = "<!-- go test ./cmd/voiced -run Settings -update writes the rest. -->\n"
)

func TestSettingsHaveVariablesAndAreDocumented(t *testing.T) {
	var tables strings.Builder
	var listed []string
	for _, command := range kong.Must(&cli{}, kong.Name("voiced")).Model.Leaves(true) {
		var rows, above []string
		for _, f := range command.Flags {
			if len(f.Envs) != 1 || !strings.HasPrefix(f.Envs[0], "VOICED_") {
				t.Errorf("%s --%s has the variables %q", command.FullPath(), f.Name, f.Envs)
				continue
			}
			if f.Default != "" {
				f.Default = "`" + f.Default + "`"
			}
			row := fmt.Sprintf("| `--%s` | `%s` | %s | %s |\n", f.Name, f.Envs[0], f.Default, strings.ReplaceAll(f.Help, "|", `\|`))
			if slices.Contains(listed, row) {
				above = append(above, "`--"+f.Name+"`")
			} else {
				rows, listed = append(rows, row), append(listed, row)
			}
		}
		fmt.Fprintf(&tables, "\n## %s\n\n%s", command.FullPath(), command.Help)
		if len(above) > 0 {
			fmt.Fprintf(&tables, " As above: %s.", strings.Join(above, ", "))
		}
		tables.WriteString("\n")
		if len(rows) > 0 {
			tables.WriteString("\n| Flag | Variable | Default | |\n|---|---|---|---|\n" + strings.Join(rows, ""))
		}
	}

	doc, err := os.ReadFile(settingsDoc)
	if err != nil {
		t.Fatal(err)
	}
	head, have, _ := strings.Cut(string(doc), tablesBegin)
	if *update {
		if err := os.WriteFile(settingsDoc, []byte(head+tablesBegin+tables.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if have != tables.String() {
		t.Error("docs/settings.md is out of date: run this test with -update")
	}
}
