package controls_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/controls"
	"voiced/internal/dashboard/webtest"
)

func TestAPushIsAllOrNothing(t *testing.T) {
	s := webtest.New(t, controls.Mount)
	push := func(body string, status int) string { return s.Call("POST", webtest.API+"/push", body, status) }
	push(`{"stock": [{"entry": "FRIES", "left": 0}, {"entry": "top/bacon", "left": 4}, {"entry": "BURGER", "left": 9}],
		"hours": "mon-fri 11:00-22:00", "specials": ["Pie."], "special_today": " Soup\n today. ", "wait_minutes": 25}`, 204)
	push(`{"stock": [{"entry": "BURGER", "left": null}]}`, 204)
	if got := push(`{"wait_minutes": 5, "stock": [{"entry": "FRIES", "left": null}, {"entry": "SUSHI", "left": 1}]}`, 422); !strings.Contains(got, "SUSHI") {
		t.Errorf("the refusal does not name the entry: %s", got)
	}
	for _, bad := range []string{
		`{"wait_minutes": 5, "hours": "whenever"}`, `{"specials": [" "]}`, `{"stock": [{"entry": "FRIES"}]}`, `{"stock": [{"entry": "FRIES", "left": -1}]}`,
		`{"stock": [{"entry": "FRIES", "left": 1}, {"entry": "FRIES", "left": 2}]}`, `{"stock": [{"entry": "FRIES", "left": 1, "until": "2001-01-01T00:00:00Z"}]}`,
	} {
		push(bad, 400)
	}
	want := `{"wait_minutes":25,"hours":"mon-fri 11:00-22:00","specials":["Pie."],"special_today":"Soup today.","stock":[{"entry":"FRIES","left":0},{"entry":"top/bacon","left":4}]}`
	if got := strings.TrimSpace(s.Call("GET", webtest.API+"/controls", "", 200)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	b := webtest.Must(s.Store.Branch(t.Context(), "quay"))
	if tomorrow := b.SpecialsAt(time.Now().Add(26 * time.Hour)); !slices.Equal(tomorrow, []string{"Pie."}) {
		t.Errorf("tomorrow's specials are %q", tomorrow)
	}
	s.Call("PUT", webtest.API+"/controls/pause", `{"minutes": 5, "to_staff": true}`, 409)
	s.Call("PUT", webtest.API+"/stock/FRIES", `{"left": 0, "minutes": 5, "clock": "18:00"}`, 400)
	s.Call("PUT", webtest.API+"/stock/SUSHI", `{"left": 0}`, 404)
}

func TestTheScreen(t *testing.T) {
	s := webtest.New(t, controls.Mount)
	tab := s.As(auth.Kitchen, "quay").Open(browsertest.Open(t), "/controls")
	webtest.Look(t, tab, "controls-empty")
	tab.Type("#find", "BAC")
	webtest.WantTexts(t, tab, "#menu button:not([hidden])", "Bacon")
	tab.Click(`#menu [data-entry="top/bacon"]`)
	webtest.Look(t, tab, "controls-dialog")
	tab.Click("#out-today")
	tab.WaitFor(`#menu [data-limit="sold out"]`, "Bacon")
	tab.WaitFor("#limits li", "4:00 AM")
	tab.Type("#find", "\b\b\b")
	tab.Click(`#menu [data-entry="ODD"]`)
	tab.Type("#count [name=left]", "3\r")
	tab.WaitFor("#limits .warn + .hint", "4:00 AM")
	webtest.WantTexts(t, tab, "#limits .warn", "3 left")
	tab.Click("#wait-30")
	tab.WaitFor("#wait .tag", "30 min")
	tab.Type("#special input", "Soup.\r")
	tab.WaitFor("#special .danger", "Remove")
	tab.Click("#pause button")
	tab.WaitFor("#ordering .tag", "Paused until")
	webtest.WantTexts(t, tab, ".leak")
	webtest.Look(t, tab, "controls")
	if b := webtest.Must(s.Store.Snapshot(t.Context(), "quay")); b.OpenAt(time.Now()) || !b.OpenAt(time.Now().Add(16*time.Minute)) || !slices.Equal(b.SoldOut, []string{"top/bacon"}) {
		t.Errorf("the branch is %+v", b)
	}
	tab.Click("#resume")
	tab.WaitFor("#ordering .tag", "Taking orders")
	tab.Click(`#limits [data-entry="top/bacon"] button`)
	tab.WaitFor(`#menu [data-entry="top/bacon"][data-limit=""]`, "Bacon")
}
