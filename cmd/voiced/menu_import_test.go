package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voiced/internal/testenv"
)

func TestASpreadsheetGoesIntoABranchAndOutAgain(t *testing.T) {
	dir, db := t.TempDir(), testenv.Postgres(t)
	for name, text := range map[string]string{
		"old.json": `{"items": [{"sku": "P", "name": "Pho", "base_price": 9, "allergens": ["fish"]}]}`,
		"new.txt":  "Dish;Price\nPho;9,50\nSatay;6\nSatay;7\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		args, want string
		status     int
	}{
		{"import old.json", "1 items", 0},
		{"import new.txt --preview", `changed item "Pho"  Price: 9.00 → 9.50` + "\n", 0},
		{"check", "1 of 1 items", 0},
		{"import new.txt", "warning: row 4", 0},
		{"check --min-score 98", "1 of 3 items", 1},
		{"export --out out.json", "", 0},
		{"import out.json --preview --replace", "Changes: 0.", 0},
		{"import new.txt --preview --replace", "Allergens: fish", 0},
	} {
		out, errs, status := voiced(t, dir, append(strings.Fields("menu "+step.args), "--database-url", db)...)
		if status != step.status || !strings.Contains(out+errs, step.want) {
			t.Fatalf("%s: status %d, want %d and %q:\n%s%s", step.args, status, step.status, step.want, out, errs)
		}
	}
}
