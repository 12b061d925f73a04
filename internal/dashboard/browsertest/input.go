package browsertest

import (
	"context"
	"strconv"

	"github.com/chromedp/chromedp"
)

// aim is a script that keeps the mouse from all but the first element to match a selector, until that one is clicked.
const aim = `selector => {
	window.aimed?.abort();
	const aimed = window.aimed = new AbortController();
	for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
		addEventListener(type, event => {
			if (!event.isTrusted) return;
			const wanted = document.querySelector(selector);
			if (wanted && (wanted.contains(event.target) || event.target.closest("label")?.control === wanted)) {
				if (type === "click") aimed.abort();
			} else {
				event.preventDefault();
				event.stopImmediatePropagation();
			}
		}, { capture: true, signal: aimed.signal });
	}
	return true;
}`

// Click clicks an element with the mouse, once it is visible and enabled.
// A live page can move between finding the element and pressing the button. A click that misses does nothing, and is made again.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	try := chromedp.Steps(
		until(shown(selector)),
		until(`(`+aim+`)(`+strconv.Quote(selector)+`)`),
		chromedp.Click(chromedp.CSS(selector)),
	)
	run(tab, "clicking "+selector, chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		for {
			if _, err := try(ctx, target); err != nil {
				return err
			}
			missed, err := chromedp.Evaluate[bool](`window.aimed?.signal.aborted === false`)(ctx, target)
			if pageLeft(err) { // The click led there.
				return nil
			}
			if err != nil || !missed {
				return err
			}
		}
	}))
}

// Type types into an element, once it is visible. "\r" is the Enter key.
func (tab *Tab) Type(selector, keys string) {
	tab.t.Helper()
	run(tab, "typing in "+selector, chromedp.Steps(until(shown(selector)), chromedp.SendKeys(chromedp.CSS(selector), keys)))
}

func shown(selector string) string {
	return all(selector) + `[0]?.checkVisibility()`
}

// Choose gives a file field a file of text, as picking one does.
func (tab *Tab) Choose(selector, name, text string) {
	tab.t.Helper()
	Eval[bool](tab, `{
		const chosen = new DataTransfer(), field = `+all(selector)+`[0];
		chosen.items.add(new File([`+strconv.Quote(text)+`], `+strconv.Quote(name)+`));
		field.files = chosen.files;
		field.dispatchEvent(new Event("input", { bubbles: true })) }`)
}
