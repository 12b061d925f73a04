package menucheck_test

import (
	"slices"
	"testing"

	"voiced/internal/demo"
	"voiced/internal/menucheck"
)

func TestASampleDependsOnlyOnItsSeed(t *testing.T) {
	m := demo.Menu()
	first := menucheck.Sample(m, 5, 1)
	if len(slices.Compact(slices.Clone(first))) != 5 || !slices.Equal(first, menucheck.Sample(m, 5, 1)) || slices.Equal(first, menucheck.Sample(m, 5, 2)) {
		t.Errorf("got %v", first)
	}
	if len(menucheck.Sample(m, 0, 1)) != len(m.Items) || len(menucheck.Sample(m, 1000, 1)) != len(m.Items) {
		t.Error("a sample of 0, or of more than there are, is not the whole menu")
	}
}
