package store_test

import (
	"testing"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

func TestAnImportUndoesNoEditThatItHasNotSeen(t *testing.T) {
	s, ctx := storetest.Open(t, storetest.Database(t)), t.Context()
	edited, keep := storetest.Menu(t), func(*branch.Branch) {}
	imported, err := menu.Parse([]byte(`{"items": [{"sku": "P", "name": "Pho", "base_price": 9}]}`))
	must(t, err)
	must(t, s.EditBranchAndMenu(ctx, "north", "", edited, keep))
	wantError(t, s.EditBranchAndMenu(ctx, "north", "", imported, keep), store.ErrMenuChanged)
	must(t, s.EditBranchAndMenu(ctx, "north", edited.Version(), imported, keep))
}
