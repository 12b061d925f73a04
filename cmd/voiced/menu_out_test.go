package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAConvertedMenuKeepsItsSymbols(t *testing.T) {
	const name = `"Mac & Cheese <new> \\u0026"`
	c := menuImportCmd{File: filepath.Join(t.TempDir(), "in.json"), Out: filepath.Join(t.TempDir(), "out.json")}
	if err := os.WriteFile(c.File, []byte(`{"items": [{"sku": "M", "base_price": 5, "name": `+name+`}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := c.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if out, err := os.ReadFile(c.Out); err != nil || !strings.Contains(string(out), name) {
		t.Errorf("got %s, %v", out, err)
	}
}
