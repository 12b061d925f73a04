package browsertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
)

func open(t *testing.T, pages map[string]string) *Tab {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html>"+pages[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	tab := Open(t)
	tab.Go(server.URL)
	return tab
}

func TestAClickLandsOnceOnAnElementThatMoves(t *testing.T) {
	tab := open(t, map[string]string{"/": `
		<style>button:not([hidden]) { display: block; width: 200px; height: 50px }</style>
		<button id="other" hidden>Remove</button>
		<button id="wanted">Add</button>
		<script>
			const clicked = [];
			addEventListener("click", event => clicked.push(event.target.id));
			wanted.addEventListener("pointerdown", () => other.hidden = false);
		</script>`})
	tab.Click("#wanted")
	if got := Eval[[]string](tab, "clicked"); !slices.Equal(got, []string{"wanted"}) {
		t.Errorf("the page saw clicks on %q", got)
	}
}

func TestAWaitLastsThroughAPageLoad(t *testing.T) {
	tab := open(t, map[string]string{"/": `<h1>First</h1>`, "/next": `<h1>Second</h1>`})
	// The first look is what leaves the page, so the wait is always under way by then.
	tab.Wait(`location.pathname === "/next" || (window.left ??= (location.assign("/next"), false))`)
	if got := tab.Texts("h1"); !slices.Equal(got, []string{"Second"}) {
		t.Errorf("the page says %q", got)
	}
}
