// The forms of a branch's rules: faults beside their fields, and a search of the menu.

import { element } from "/static/web/dom.js";

/** @type {WeakMap<EventTarget, number>} The version that each form showed when its editing began. Saving another form redraws it with a later one. */
const begun = new WeakMap();

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form[data-rule]");
  if (form instanceof HTMLFormElement && !begun.has(form)) begun.set(form, Number(new FormData(form).get("version")));
});
document.addEventListener("api-send", (event) => {
  if (event instanceof CustomEvent && event.target && begun.has(event.target)) event.detail.version = begun.get(event.target);
});
document.addEventListener("api-done", ({ target }) => target && begun.delete(target));

document.addEventListener("api-fault", (event) => {
  const form = event.target;
  if (!(event instanceof CustomEvent && form instanceof HTMLFormElement && form.matches("[data-rule]"))) return;
  const [, name, words] = /^([\w-]+): (.*)/s.exec(event.detail) ?? [];
  const box = name && form.querySelector(`[data-field="${name.toLowerCase().replace(/^item$/, "category")}"]`);
  const input = box && box.querySelector("input, select, textarea");
  if (!box || !(input instanceof HTMLElement)) return; // The frame shows it at the form's end.
  event.preventDefault();
  form.querySelector(".fault[data-added]")?.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  const note = element("p", "fault", words[0].toUpperCase() + words.slice(1));
  note.role = "alert";
  note.dataset.added = "";
  box.append(note);
  input.ariaInvalid = "true";
  input.focus();
  note.scrollIntoView({ block: "nearest" });
});

document.getElementById("same-hours")?.addEventListener("click", () => {
  const days = [...document.querySelectorAll("#rule-hours .field input")].filter((day) => day instanceof HTMLInputElement);
  const times = days.find((day) => day.value.trim())?.value;
  if (!times) return days[0].focus();
  for (const day of days) day.value = day.value.trim() || times;
  days[0].dispatchEvent(new Event("input", { bubbles: true }));
});

for (const search of document.querySelectorAll(".picker > input")) {
  if (!(search instanceof HTMLInputElement)) continue;
  search.addEventListener("input", () => {
    const sought = search.value.trim().toLowerCase();
    const fits = (/** @type {Element | null} */ label) => Boolean(label?.textContent?.toLowerCase().includes(sought));
    for (const group of search.parentElement?.querySelectorAll("li") ?? []) {
      const whole = fits(group.firstElementChild);
      const details = group.querySelector("details");
      const items = [...(details?.querySelectorAll("label") ?? [])];
      for (const item of items) item.hidden = !whole && !fits(item);
      group.hidden = !whole && items.every((item) => item.hidden);
      if (details) details.open = sought !== "" || details.querySelector(":checked") !== null;
    }
  });
}
