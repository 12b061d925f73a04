package store_test

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

func TestBranches(t *testing.T) {
	s, ctx := storetest.Open(t, storetest.Database(t)), t.Context()
	north := branch.Branch{
		ID: "north", Name: "Zoë's'; --", Numbers: []string{"+13125550100", "+13125550100"},
		Hours: branch.Hours{{Day: time.Friday, Open: 600, Close: 1500}}, Specials: []string{"soup"},
	}
	save := func(wantVersion int) {
		t.Helper()
		must(t, s.SaveBranch(ctx, north))
		got, err := s.Snapshot(ctx, "north")
		must(t, err)
		if want := (branch.Snapshot{Branch: north, PolicyVersion: wantVersion}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	save(1)
	save(1)
	north.WaitMinutes = 30
	save(2)

	south := branch.Branch{ID: "south", Numbers: []string{"+13125550100"}}
	wantError(t, s.SaveBranchAndMenu(ctx, south, storetest.Menu(t)), store.ErrNumberTaken)
	wantMessage(t, s.SaveBranch(ctx, branch.Branch{ID: "south", TimeZone: "Mars"}), "Mars")
	_, err := s.Branch(ctx, "south")
	wantError(t, err, branch.ErrUnknown)

	north.Numbers = nil
	save(3)
	must(t, s.SaveBranch(ctx, south))
	if got, err := s.BranchByNumber(ctx, "+13125550100"); err != nil || got.ID != "south" {
		t.Errorf("the number reaches %q, %v", got.ID, err)
	}
	if got, err := s.Branches(ctx); err != nil || !reflect.DeepEqual(got, []branch.Branch{north, south}) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, key := range []string{"", "+13125550199", "nul\x00", "\xff"} {
		_, err := s.BranchByNumber(ctx, key)
		wantError(t, err, branch.ErrUnknown)
		_, err = s.Snapshot(ctx, key)
		wantError(t, err, branch.ErrUnknown)
		_, err = s.OpenOrders(ctx, key)
		wantError(t, err, branch.ErrUnknown)
	}
}

func TestMenuVersionsAreKept(t *testing.T) {
	db, ctx := storetest.Database(t), t.Context()
	s, first := storetest.Seeded(t, db), storetest.Menu(t)
	content, err := first.MarshalJSON()
	must(t, err)
	second, err := menu.Parse(bytes.Replace(content, []byte("apple"), []byte("cherry"), 1))
	must(t, err)
	for _, m := range []*menu.Menu{first, second, second, first} {
		must(t, s.SaveMenu(ctx, "main", m))
		if got, err := s.Snapshot(ctx, "main"); err != nil || got.MenuVersion != m.Version() || got.PolicyVersion != 1 {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	var versions, changes int
	must(t, storetest.SQL(t, db).QueryRow(ctx, `SELECT (SELECT count(*) FROM menus), (SELECT count(*) FROM branch_menus)`).Scan(&versions, &changes))
	if versions != 2 || changes != 3 {
		t.Errorf("%d versions and %d changes, want 2 and 3", versions, changes)
	}

	old, err := s.Menu(ctx, second.Version())
	must(t, err)
	if old.Version() != second.Version() || old.Item("PIE").Name != "cherry pie" {
		t.Errorf("read back version %s with %q", old.Version(), old.Item("PIE").Name)
	}
	if again, _ := s.Menu(ctx, second.Version()); again != old {
		t.Error("the menu was parsed twice")
	}
	_, err = s.Menu(ctx, "none")
	wantError(t, err, store.ErrNoMenu)
	wantError(t, s.SaveMenu(ctx, "none", first), branch.ErrUnknown)
}

func TestStock(t *testing.T) {
	s, ctx := storetest.Seeded(t, storetest.Database(t)), t.Context()
	later := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	inForce := []store.Stock{{Entry: "PIE"}, {Entry: "PIZZA", Left: 3}, {Entry: "top/olives", Until: later}}
	for _, stock := range append(inForce, store.Stock{Entry: "top/cheese", Until: time.Now().Add(-time.Minute)}) {
		must(t, s.SetStock(ctx, "main", stock))
	}
	if got, err := s.Stock(ctx, "main"); err != nil || !reflect.DeepEqual(got, inForce) {
		t.Errorf("got %+v, %v", got, err)
	}
	snapshot, before, until, err := s.StampedSnapshot(ctx, "main")
	must(t, err)
	if !reflect.DeepEqual(snapshot.SoldOut, []string{"PIE", "top/olives"}) || len(until) != 1 || !until["top/olives"].Equal(later) {
		t.Errorf("sold out: %q, until %v", snapshot.SoldOut, until)
	}
	must(t, s.ClearStock(ctx, "main", "PIE"))
	snapshot, after, _, err := s.StampedSnapshot(ctx, "main")
	if err != nil || after <= before || len(snapshot.SoldOut) != 1 {
		t.Errorf("stamp %d after %d, sold out: %q, %v", after, before, snapshot.SoldOut, err)
	}

	wantError(t, s.SetStock(ctx, "main", store.Stock{Entry: "olives"}), store.ErrNoEntry)
	wantError(t, s.SetStock(ctx, "none", store.Stock{Entry: "PIE"}), branch.ErrUnknown)
	wantMessage(t, s.SetStock(ctx, "main", store.Stock{Entry: "PIE", Left: -1}), "outside 0 to")
}
