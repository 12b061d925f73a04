package menus_test

import (
	"slices"
	"strings"
	"testing"

	"voiced/internal/dashboard/webtest"
	"voiced/menu"
)

const priceList = "Dish;Category;Price\nKorma;Curries;£9,50\nMadras;Curries;£10,00\nNaan;Breads;£2,50\nLobster;Specials;market price\n"

func TestAnUploadIsPreviewedAndThenSaved(t *testing.T) {
	s := newSite(t)
	path := api + "/menu/import?base=" + s.Menu.Version()
	preview := webtest.JSON[struct {
		Version  string
		Warnings []string
		Counts   map[string]int
	}](s.Call("POST", path+"&preview=true", priceList, 200))
	if preview.Counts["added"] != 3 || preview.Counts["removed"] < len(s.Menu.Items) || !strings.Contains(strings.Join(preview.Warnings, " "), "Lobster") {
		t.Errorf("the preview is %+v", preview)
	}
	if current(t, s).Version() != s.Menu.Version() {
		t.Fatal("the preview changed the menu")
	}
	s.Call("POST", path, priceList, 200)
	if m := current(t, s); m.Version() != preview.Version || m.Currency != "GBP" {
		t.Errorf("saved %s in %s, and previewed %s", m.Version(), m.Currency, preview.Version)
	}

	s.Call("POST", path, priceList, 409) // which was previewed against another menu
	path = api + "/menu/import?base=" + preview.Version
	if fault := s.Call("POST", path, "Dish,Price\nSoup,12-15\n", 422); !strings.Contains(fault, "row 2") || !strings.Contains(fault, "Leave out bad rows") {
		t.Errorf("the fault is %s", fault)
	}
	s.Call("POST", path, strings.Repeat("x", menu.MaxFileSize+1), 413)
	s.Call("POST", api+"/menu/square-sync", `{"base": "`+preview.Version+`"}`, 409)
}

func TestAChoiceForACategoryOutlastsAnImport(t *testing.T) {
	s := newSite(t)
	s.Call("POST", api+"/menu/import?base="+s.Menu.Version(), priceList, 200)
	id := webtest.JSON[struct{ ID string }](s.Call("POST", api+"/menu/groups", `{"name": "spice", "min": 1, "max": 1, "options": [{"name": "mild"}, {"name": "hot"}]}`, 200)).ID
	offer := api + "/menu/groups/" + id + "/categories"
	for range 2 {
		s.Call("POST", offer, `{"category": "curries"}`, 200)
	}
	if fault := s.Call("POST", offer, `{"category": "soups"}`, 422); !strings.Contains(fault, "Breads") {
		t.Errorf("the fault is %s", fault)
	}
	s.Call("POST", api+"/menu/groups/none/categories", `{"category": "curries"}`, 404)
	s.Call("POST", api+"/menu/import?base="+current(t, s).Version(), strings.Replace(priceList, "9,50", "9,90", 1), 200)
	var groups []int
	for _, item := range current(t, s).Items {
		groups = append(groups, len(item.Groups))
	}
	if !slices.Equal(groups, []int{1, 1, 0}) {
		t.Errorf("the items have %v choices", groups)
	}
}
