// Tells the server that this screen shows the tickets, and when someone touches it, which counts as seeing them.

import { byId } from "/static/web/dom.js";

const REPORT_MS = 20_000;
const TOUCH_MS = 2000;

let reported = -Infinity;
let touched = -Infinity;

/** @param {boolean} touch */
function report(touch) {
  if (document.hidden || document.body.dataset.connection !== "live") return;
  const now = performance.now();
  if (touch ? now - touched < TOUCH_MS : now - reported < REPORT_MS) return;
  reported = now;
  if (touch) touched = now;
  // One that is lost is made up for by the next.
  fetch(`/api/v1/branches/${document.body.dataset.branch}/screen`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ touched: touch }),
  }).catch(() => undefined);
}

// The connection's state is set just after each beat.
document.addEventListener("beat", () => queueMicrotask(() => report(false)));
for (const event of ["pointerdown", "keydown"]) document.addEventListener(event, () => report(true));
byId("board", HTMLElement).addEventListener("news", () => (touched = -Infinity));
