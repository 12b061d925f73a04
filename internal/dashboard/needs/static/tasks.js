// The list is drawn once for all screens, so it is here that a task becomes this viewer's or someone else's.

import { byId } from "/static/web/dom.js";

/** A closed task's place is taken by the next, which the second half of a double tap would close too. */
const DOUBLE_TAP_MS = 400;

let lastTap = -Infinity;
const tasks = byId("tasks", HTMLElement);

function mark() {
  for (const task of tasks.querySelectorAll(".task")) {
    const holder = task.getAttribute("data-holder");
    if (holder) task.classList.add(holder === tasks.dataset.me ? "mine" : "theirs");
  }
}

mark();
tasks.addEventListener("live", mark);
tasks.addEventListener("click", (event) => {
  if (!(event.target instanceof Element && event.target.closest("button"))) return;
  if (event.timeStamp - lastTap < DOUBLE_TAP_MS) event.stopPropagation();
  else lastTap = event.timeStamp;
});
