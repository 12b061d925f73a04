package menus_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/demo"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

func set(tab *browsertest.Tab, name, value string) {
	browsertest.Eval[string](tab, fmt.Sprintf(`document.querySelector(":is(dialog[open], main > form) [name=%s]").value = %q`, name, value))
}

func TestAnOwnerEditsTheMenu(t *testing.T) {
	s := newSite(t)
	storetest.Must(t, s.Store.SaveMenu(t.Context(), "quay", demo.Menu()))
	tab := browsertest.Open(t)
	look := func(path, name string) { webtest.Look(t, s.Open(tab, path), name) }
	save := func(then string) {
		tab.Click(":is(dialog[open], main > form) .actions .primary")
		tab.WaitFor(then, "")
	}
	look("/menu", "menu")
	look("/menu/choices", "menu-choices")
	look("/not-understood", "misses-empty")

	// A form that is saved as it was opened changes nothing.
	richest := slices.MaxFunc(demo.Menu().Items, func(a, b *menu.Item) int { return len(a.Includes) - len(b.Includes) })
	g := richest.Groups[0]
	look("/menu/item?sku="+richest.SKU, "menu-item")
	save(".filters")
	look("/menu/option?group="+g.ID+"&id="+g.Options[0].ID, "menu-option")
	save("[name=halves]")
	look("/menu/choice?id="+g.ID, "menu-choice")
	if got := current(t, s); got.Version() != demo.Menu().Version() {
		t.Errorf("saving changed %+v to %+v", richest, got.Item(richest.SKU))
	}

	s.Open(tab, "/menu/choice")
	set(tab, "name", "Broth")
	set(tab, "options", "miso\n\npork bone")
	save(".entries")
	webtest.WantTexts(t, tab, ".entries b", "Miso", "Pork bone")

	s.Open(tab, "/menu/item")
	set(tab, "name", "<i class=leak>ramen</i>")
	set(tab, "base_price", "12,50")
	tab.Click("[value=broth]")
	tab.Click("[value=some]")
	save(".allergens .fault")
	tab.Click(".allergens [value=gluten]")
	save("[name=base_price] + .fault")
	webtest.WantTexts(t, tab, ".fault", `"12,50" is not an amount: write digits and a decimal point only, like "12.50".`)
	webtest.Look(t, tab, "menu-fault")
	set(tab, "base_price", "12.5")
	save(".filters")
	tab.WaitFor("#toast", "Saved")
	if m := current(t, s); fmt.Sprint(m.Items[len(m.Items)-1].Price, m.Items[len(m.Items)-1].Allergens, len(m.Items[len(m.Items)-1].Groups)) != "1250 [gluten] 1" {
		t.Errorf("saved %+v", m.Items[len(m.Items)-1])
	}

	s.Open(tab, "/menu/facts")
	tab.Click("[data-open=new-fact]")
	set(tab, "topic", "dogs")
	set(tab, "text", "Dogs are welcome outside.")
	save("#toast:not(:empty)")
	tab.WaitFor(".facts", "Dogs are welcome")
	webtest.Look(t, tab, "menu-facts")

	s.Talk("quay", "", time.Now(), "a lobster", "a lemon fizz", "a "+webtest.Markup)
	s.Talk("quay", "", time.Now(), "a lobster")
	look("/not-understood", "misses")
	webtest.WantTexts(t, tab, ".leak")
	tab.Click("[data-words=lobster]")
	set(tab, "entry", richest.SKU)
	save("#toast:not(:empty)")
	webtest.WantTexts(t, tab, "[data-words=lobster]")
	before := current(t, s).Version()
	if len(tab.Texts(".misses .primary")) == 0 {
		t.Fatal("nothing is suggested in", tab.Texts(".misses b"))
	}
	tab.Click(".misses .primary")
	tab.WaitFor("#toast", "now means")
	if current(t, s).Version() == before {
		t.Error("one tap made no alias")
	}

	s.Open(tab, "/menu/try")
	tab.Type("#words", "two lobsters\r")
	tab.WaitFor("#ticket", "2 × "+richest.Name)
	webtest.Look(t, tab, "menu-try")

	look("/menu/versions", "menu-versions")
	look("/menu/versions/4", "menu-version")
	webtest.WantTexts(t, tab, ".leak")
	s.Open(tab, "/menu/versions/2")
	tab.Click("#restoring button")
	tab.WaitFor(".entries", "In use")
	if current(t, s).Version() != demo.Menu().Version() {
		t.Error("going back gave another menu")
	}

	storetest.Must(t, s.Store.SaveBranch(t.Context(), branch.Branch{ID: "bare", Name: "Bare"}))
	look("/menu?branch=bare", "menu-empty")
	tab.Choose("[type=file]", "prices.csv", "Dish,Price\nApple,12 kr\n")
	tab.WaitFor("#import-fault", "“Currency”")
	tab.Type("[name=currency]", "DKK\r")
	tab.WaitFor("#preview-title", "1 item, priced in DKK")
	webtest.Look(t, tab, "menu-preview")
	tab.Click("#import-save")
	tab.WaitFor(".entries", "Apple")
	look("/menu/import?branch=bare", "menu-import")
	s.Open(tab, "/menu/check?branch=bare")
	tab.WaitFor(".empty", "All 1 were ordered")
}

func TestALargeMenuIsListedAPageAtATime(t *testing.T) {
	s := newSite(t)
	items := []string{`{"sku": "CB", "name": "Crème brûlée", "base_price": 6, "allergens": ["egg"]}`}
	for i := range 1999 {
		items = append(items, fmt.Sprintf(`{"sku": "D%d", "name": "dish %[1]d", "base_price": 5}`, i))
	}
	s.Call("PUT", api+"/menu/file?base="+s.Menu.Version(), `{"items": [`+strings.Join(items, ",")+`]}`, 200)
	for query, want := range map[string]string{"": "1 to 50 of 2000", "page=999": "1951 to 2000 of", "q=BRULEE+creme": "1 item<", "unknown=on": "of 1999 items", "q=zzz": "No item matches"} {
		if page := s.Send("GET", "/menu?"+query, "").Body; !strings.Contains(page, want) || len(page) > 30_000 {
			t.Errorf("%q gives %d bytes, or lacks %q", query, len(page), want)
		}
	}
}
