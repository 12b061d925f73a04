// The guided set-up: going on saves what was typed, and the time zone starts as the browser's.

import { save } from "/static/web/actions.js";

/** @type {Set<HTMLFormElement>} */
const unsaved = new Set();

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("main form[data-api]:not(dialog *)");
  if (form instanceof HTMLFormElement) unsaved.add(form);
});
document.addEventListener("api-done", ({ target }) => target instanceof HTMLFormElement && unsaved.delete(target));

document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest("#next, .setup > .tabs a");
  if (!(link instanceof HTMLAnchorElement) || unsaved.size === 0) return;
  event.preventDefault();
  for (const form of unsaved) if (!(await save(form))) return;
  location.assign(link.href);
});

// A server's own zone is often UTC, which would put every hour out.
const zone = document.querySelector("[name=time_zone][data-guess]");
if (zone instanceof HTMLInputElement && /^(Etc\/)?UTC$/.test(zone.value)) {
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (Intl.supportedValuesOf("timeZone").includes(here) && here !== "UTC") {
    zone.value = here;
    zone.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
