package importer_test

import (
	"slices"
	"testing"

	"voiced/menu/importer"
)

func TestOnlySquaresTokensAreKeptAsItsIDs(t *testing.T) {
	const rows = ",Item Name,Variation Name,Price\nA1,Latte,Small,3.00\nA2,Latte,Large,4.00\nB1,Scone,Regular,2.50\n"
	for heading, want := range map[string][]string{"Token": {"", "A1", "A2", "B1"}, "Clover ID": {"", "", "", ""}} {
		result, err := importer.Import([]byte(heading+rows), importer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		latte, scone := result.Menu.Items[0], result.Menu.Items[1]
		sizes := latte.Groups[0].Options
		if got := []string{latte.SquareVariation, sizes[0].SquareVariation, sizes[1].SquareVariation, scone.SquareVariation}; !slices.Equal(got, want) {
			t.Errorf("under %s the ids are %q, want %q", heading, got, want)
		}
	}
}
