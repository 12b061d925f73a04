package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestCompletions(t *testing.T) {
	root := kong.Must(&cli{}, kong.Name("voiced")).Model.Node
	for typed, want := range map[string]string{
		"ver":                             "version",
		"menu imp":                        "import",
		"serve --max-c":                   "--max-calls",
		"serve --listen menu --drai":      "--drain",
		"serve --listen = :80 --max-call": "--max-calls",
		"completion ":                     "bash zsh fish",
		"menu import ":                    "", // a file
		"serve --listen ":                 "",
	} {
		if got := strings.Join(completions(root, strings.Split(typed, " ")), " "); got != want {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
}
