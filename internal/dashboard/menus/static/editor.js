// What the menu's forms need beyond actions.js: allergens, and faults beside their fields.

import { toast } from "/static/web/api.js";
import { element } from "/static/web/dom.js";

const SAVED = "menu-saved";

// A form that leaves its page says "Saved" on the next.
if (sessionStorage.getItem(SAVED)) toast("Saved. New calls use it.");
sessionStorage.removeItem(SAVED);

document.addEventListener("api-done", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.then) sessionStorage.setItem(SAVED, "yes");
});

document.addEventListener("api-send", (event) => {
  const form = event.target;
  if (!(event instanceof CustomEvent && form instanceof HTMLFormElement)) return;
  const body = event.detail;
  if (body.allergy && body.allergy.state !== "unknown") body.allergens = body.allergy.state === "some" ? allergensOf(form) : [];
  delete body.allergy;
  if (body.options) body.options = body.options.map((/** @type {string} */ name) => ({ name }));
  if (body.includes) body.includes = valuesOf(form, ".choice:has(> label :checked) .within :checked");
});

/**
 * @param {HTMLFormElement} form
 * @param {string} selector
 */
function valuesOf(form, selector) {
  return [...form.querySelectorAll(selector)].map((field) => (field instanceof HTMLInputElement ? field.value : ""));
}

/** @param {HTMLFormElement} form */
function allergensOf(form) {
  const others = valuesOf(form, '[name="allergy.others"]').join().split(",");
  return [...new Set([...valuesOf(form, ".allergens .ticks :checked"), ...others.map((name) => name.trim().toLowerCase())])].filter(Boolean);
}

// "Contains" with nothing ticked would be saved as "none", which callers would be told.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.querySelector('.allergens [value="some"]:checked') || allergensOf(form).length) return;
  event.preventDefault();
  event.stopPropagation();
  showFaults(form, "allergens: tick what it contains, or choose None or Not known");
}, { capture: true });

document.addEventListener("api-fault", (event) => {
  if (!(event instanceof CustomEvent && event.target instanceof HTMLFormElement && "menu" in event.target.dataset)) return;
  event.preventDefault();
  showFaults(event.target, event.detail);
});

/**
 * Puts each line that starts with a field's name under that field, and the rest above the buttons.
 * @param {HTMLFormElement} form
 * @param {string} faults
 */
function showFaults(form, faults) {
  for (const old of form.querySelectorAll(".fault")) old.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  for (const line of faults.split("\n").filter(Boolean)) {
    const [, name = "", cause = ""] = /^(\w+): (.*)/.exec(line) ?? [];
    const found = form.elements.namedItem(name.toLowerCase());
    const field = found instanceof HTMLElement ? found : undefined;
    const text = (field ? cause.replace(/^(is|has|holds) /, "this $1 ") : line).replace(/\.?$/, ".");
    const note = element("p", "fault", text[0].toUpperCase() + text.slice(1));
    note.role = "alert";
    note.dataset.added = "";
    if (field) (field.closest("label") ?? field).append(note);
    else form.lastElementChild?.before(note);
    if (field?.closest("label")) field.ariaInvalid = "true";
  }
  form.querySelector(".fault")?.scrollIntoView({ block: "center" });
  const first = form.querySelector("[aria-invalid]");
  if (first instanceof HTMLElement) first.focus();
}

// The dialog of Not understood starts with the words of the row that opened it.
document.addEventListener("click", ({ target }) => {
  const words = target instanceof Element && target.closest("button")?.dataset.words;
  if (words) for (const field of document.querySelectorAll("#choose input")) if (field instanceof HTMLInputElement) field.value = words;
});

// After saving an item, go back to the search that it was found by.
const back = document.querySelector("form[data-back]");
const from = document.referrer ? new URL(document.referrer) : undefined;
if (back instanceof HTMLElement && from?.origin === location.origin && from.pathname === "/menu") back.dataset.then = from.pathname + from.search;
