package menus_test

import (
	"testing"

	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/demo"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

func TestAnOwnerSetsTheRulesForNotes(t *testing.T) {
	s := newSite(t)
	storetest.Must(t, s.Store.SaveMenu(t.Context(), "quay", demo.Menu()))
	tab := s.Open(browsertest.Open(t), "/menu/facts")
	tab.Click("#details [name=notes]")
	set(tab, "additions", "charge")
	tab.Click("#details .primary")
	tab.WaitFor("#details .fault", "eeded to charge")
	set(tab, "addition_price", "1.5")
	set(tab, "pronunciation", "dye-ner")
	webtest.Look(t, tab, "menu-notes")
	tab.Click("#details .primary")
	tab.WaitFor("#toast", "Saved")
	if m := current(t, s); !m.Notes || m.Additions != menu.AdditionsCharge || m.AdditionPrice != 150 || m.Pronunciation != "dye-ner" {
		t.Errorf("saved notes %t, additions %q at %d, said as %q", m.Notes, m.Additions, m.AdditionPrice, m.Pronunciation)
	}
}
