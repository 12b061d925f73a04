package dashboard_test

import (
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
)

func TestTheBarShowsEachRoleItsPagesAndFits(t *testing.T) {
	w, tab := newWalker(t), browsertest.Open(t)
	w.Tablet("quay").Open(tab, "/")
	webtest.WantTexts(t, tab, ".bar [aria-current]", "Kitchen")
	webtest.WantTexts(t, tab, ".bar a", "Kitchen", "Needs you", "Live calls", "Controls")

	w.Join(auth.Owner, "hill", "Ana", "ana@example.com")
	w.Join(auth.Owner, "quay", "Ana", "ana@example.com").Open(tab, "/settings/people?branch=quay")
	tab.Click(".more summary")
	webtest.Look(t, tab, "bar")
	if browsertest.Eval[bool](tab, `(e => e.scrollWidth > e.clientWidth)(document.querySelector(".brand span"))`) {
		t.Error("on a laptop, the links squeeze the branch's name")
	}
}
