package webtest

import (
	"os"
	"slices"
	"testing"

	"voiced/internal/dashboard/browsertest"
)

// Open gives a browser the client's credential, and loads a page. If the page is live, it waits until it is connected.
func (c *Client) Open(tab *browsertest.Tab, path string) *browsertest.Tab {
	c.site.t.Helper()
	if c.headers[0] == "Cookie" {
		tab.SetCookie(c.site.URL, c.headers[1])
	} else {
		tab.SetCookie(c.site.URL, c.site.operatorCookie())
	}
	tab.Go(c.site.URL + path)
	tab.Wait(`(document.getElementById("connection")?.hidden !== false || document.body.dataset.connection === "live")`)
	return tab
}

// WantTexts checks the texts of the elements that match.
func WantTexts(t testing.TB, tab *browsertest.Tab, selector string, want ...string) {
	t.Helper()
	if got := tab.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// layoutFaults lists what spills out of the window or its panel, targets too small for a finger, and fields with no label.
const layoutFaults = `[
	...[document.documentElement, ...document.querySelectorAll(".panel")].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => "too wide: " + e.outerHTML.slice(0, 80)),
	...[...document.querySelectorAll("button, input, select, summary, a:not(.skip, p a)")].filter(e => e.checkVisibility() && (e.closest("label") ?? e).offsetHeight < 44).map(e => "too small: " + e.outerHTML.slice(0, 80)),
	...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter(e => !e.labels.length && !e.ariaLabel).map(e => "no label: " + e.outerHTML.slice(0, 80)),
]`

// Look checks the page's layout at three widths. With VOICED_SCREENSHOTS set to a folder, it saves each, light and dark.
func Look(t testing.TB, tab *browsertest.Tab, name string) {
	t.Helper()
	schemes := []string{"light"} // They have one layout.
	if os.Getenv("VOICED_SCREENSHOTS") != "" {
		schemes = []string{"dark", "light"}
	}
	for _, device := range []struct {
		name          string
		width, height int64
	}{{"phone", 360, 740}, {"tablet", 768, 1024}, {"laptop", 1280, 800}} {
		for _, scheme := range schemes {
			tab.Screen(device.width, device.height, scheme)
			tab.Picture(name + "-" + device.name + "-" + scheme)
		}
		if faults := browsertest.Eval[[]string](tab, layoutFaults); len(faults) > 0 {
			t.Errorf("%s on a %s: %q", name, device.name, faults)
		}
	}
}
