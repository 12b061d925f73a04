package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"voiced/internal/rulebook"
	"voiced/internal/testenv"
)

func TestEveryFieldOfTheRulebookHasAFlag(t *testing.T) {
	fields := map[string][]rulebook.Field{}
	for _, form := range flagForms() {
		fields["voiced branch set"] = append(fields["voiced branch set"], form.Fields()...)
	}
	for _, list := range rulebook.Lists {
		fields["voiced branch "+list.ID+" add"] = list.Fields()
	}
	for _, command := range kong.Must(&cli{}, kong.Name("voiced")).Model.Leaves(true) {
		for _, f := range fields[command.FullPath()] {
			if !slices.ContainsFunc(command.Flags, func(flag *kong.Flag) bool {
				return flag.Name == f.Name && (flag.Target.Kind() == reflect.Pointer || flag.Target.Kind() == reflect.Slice)
			}) {
				t.Errorf("%s has no --%s", command.FullPath(), f.Name)
			}
		}
		delete(fields, command.FullPath())
	}
	for command := range fields {
		t.Errorf("there is no %s", command)
	}
}

func TestRuleCommands(t *testing.T) {
	dir, db := folder(t), testenv.Postgres(t)
	for _, step := range []struct {
		args, want string
		status     int
	}{
		{"menu import menu.json", "1 items", 0},
		{"branch zone add --postcodes 60614,606* --fee 3,5", "1 60614, 606* fee $3.50", 0},
		{"branch promotion add --name Tea --off 20% --item bun", `--item: the menu has no item "bun"`, 1},
		{"branch promotion add --name Tea --off 20% --item scone --hours 3-5pm", "20% off scone · Daily 3pm-5pm", 0},
		{"branch set --last-orders 30 --tax-included --hours 11am-10pm", "last-orders 30 later-days 1 tax-included true", 0},
		{"branch zone remove 2", "no number 2", 1},
		{"branch zone remove 1", "every order is for pickup", 0},
		{"branch set --no-tax-included", "last-orders 30 later-days 1 tax-included false", 0},
		{"branch promotion list", "1 Tea", 0},
	} {
		stdout, stderr, status := voiced(t, dir, append(strings.Fields(step.args), "--database-url", db)...)
		if said := strings.Join(strings.Fields(stdout+stderr), " "); status != step.status || !strings.Contains(said, step.want) {
			t.Errorf("%s exited %d with %q, want %d and %q", step.args, status, said, step.status, step.want)
		}
	}
}
