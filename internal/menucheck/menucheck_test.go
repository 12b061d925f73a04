package menucheck_test

import (
	"fmt"
	"slices"
	"testing"

	"voiced/internal/menucheck"
	"voiced/menu/importer"
)

func TestCheckFindsTwinsAndSuggestsAliases(t *testing.T) {
	r, err := importer.Import([]byte("Item,Category,Price\nLamb,Wraps,8\nLamb,Wraps,12\nBurek,Sides,4\nBorek,Sides,5\nSmall Cola,Drinks,1\nLarge Cola,Drinks,2\n"), importer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	findings, err := menucheck.Check(t.Context(), r.Menu)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s fails=%t like=%t %s", f.Item.SKU, f.Said != "", f.Like != nil, f.Alias))
	}
	want := []string{
		"lamb-wraps fails=true like=true number 1", "lamb-wraps-2 fails=true like=true number 2",
		"burek fails=false like=true number 3", "borek fails=false like=true number 4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}
