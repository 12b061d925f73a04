// Lets a form or a button call the API with no script of its own.
//
//   data-api      "METHOD /path"; a form's submit button may have its own
//   data-body     JSON, to which a form's fields are added
//   data-confirm  a question to ask first
//   data-done     words to show afterwards
//   data-then     "stay", or a path to go to, in which {field} is from the answer; by default the page is drawn again
//   data-result   the id of an element to reveal, whose [data-show="field"] are filled from the answer
//
// The element gets "api-send", whose detail is the body to be changed, and "api-done", whose detail is the answer.
// To show faults itself, it cancels "api-fault", whose detail is the words, or empty on success.

import { call, refresh, toast } from "./api.js";
import { element } from "./dom.js";

/**
 * A name with dots nests, and one that ends in [] collects a list. data-type is "number", "json" or "lines".
 * An empty number, and any empty field with data-optional, is left out.
 * @param {HTMLFormElement} form
 * @param {Record<string, any>} body
 */
function addFields(form, body) {
  for (const field of form.elements) {
    if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement)) continue;
    const checked = field instanceof HTMLInputElement && field.checked;
    const type = field.dataset.type ?? field.type;
    if (!field.name || field.matches(":disabled") || (field.type === "radio" && !checked)) continue;
    if (field.value === "" && (type === "number" || "optional" in field.dataset)) continue;
    const steps = field.name.replace(/\[\]$/, "").split(".");
    const last = steps.pop() ?? "";
    const parent = steps.reduce((within, step) => (within[step] ??= {}), body);
    if (field.name.endsWith("[]")) {
      parent[last] ??= [];
      if (checked || field.type !== "checkbox") parent[last].push(valueOf(field.value, type));
    } else parent[last] = field.type === "checkbox" ? checked : valueOf(field.value, type);
  }
}

/**
 * @param {string} text
 * @param {string} type
 */
function valueOf(text, type) {
  if (type === "number") return Number(text);
  if (type === "json") return JSON.parse(text);
  return type === "lines" ? text.split("\n").map((line) => line.trim()).filter(Boolean) : text;
}

/**
 * Says what went wrong inside the form, and goes to the field that the words start with.
 * @param {HTMLFormElement} form
 * @param {string} fault
 */
function showFault(form, fault) {
  form.querySelector(".fault[data-added]")?.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  if (!fault) return;
  const note = element("p", "fault", fault.replace(/^\w+/, (name) => name.replaceAll("_", " ")));
  note.role = "alert";
  note.dataset.added = "";
  const field = form.elements.namedItem(fault.split(/[ :]/)[0].toLowerCase());
  if (field instanceof HTMLElement) {
    field.ariaInvalid = "true";
    (field.closest(".field") ?? form).append(note);
    field.focus();
  } else form.append(note);
  note.scrollIntoView({ block: "nearest" });
}

/**
 * Makes the call, and shows a fault if there is one. The button is left disabled.
 * @param {HTMLElement} button
 * @param {HTMLFormElement} [form]
 */
async function send(button, form) {
  const { api = "", body: given } = { ...form?.dataset, ...button.dataset };
  const body = JSON.parse(given ?? "{}");
  if (form) addFields(form, body);
  const source = form ?? button;
  source.dispatchEvent(new CustomEvent("api-send", { bubbles: true, detail: body }));
  button.ariaDisabled = "true"; // Unlike `disabled`, this keeps the focus.
  const [method, path] = api.split(" ");
  const { fault, answer } = await call(method, path, body);
  const host = form ?? button.closest("dialog")?.querySelector("form"); // A dialog would hide a toast.
  const unshown = source.dispatchEvent(new CustomEvent("api-fault", { bubbles: true, cancelable: true, detail: fault }));
  if (unshown && host?.isConnected) showFault(host, fault);
  else if (unshown && fault) toast(fault);
  if (!fault) source.dispatchEvent(new CustomEvent("api-done", { bubbles: true, detail: answer }));
  return { fault, answer };
}

/**
 * Sends a form, does nothing afterwards, and reports whether it was taken.
 * @param {HTMLFormElement} form
 */
export async function save(form) {
  const button = form.querySelector("button:not([type=button])");
  if (!(button instanceof HTMLElement) || button.ariaDisabled === "true" || !form.reportValidity()) return false;
  const { fault } = await send(button, form);
  button.ariaDisabled = null;
  return !fault;
}

/**
 * @param {HTMLElement} button
 * @param {HTMLFormElement} [form]
 */
async function act(button, form) {
  const { confirm: question, done, then, result } = { ...form?.dataset, ...button.dataset };
  if (button.ariaDisabled === "true" || (question && !confirm(question))) return;
  const source = form ?? button;
  const live = source.closest("[data-live]");
  const { fault, answer } = await send(button, form);
  if (!fault) {
    if (then?.startsWith("/")) return location.assign(then.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(answer[name])));
    source.closest("dialog")?.close();
    if (!then && !live) await refresh();
    if (!then) form?.reset();
    toast(done ?? "");
    if (result) reveal(document.getElementById(result), answer);
  }
  button.ariaDisabled = null;
}

/**
 * @param {HTMLElement | null} box
 * @param {Record<string, any>} answer
 */
function reveal(box, answer) {
  if (!box) return;
  const slots = [...box.querySelectorAll("[data-show]")];
  for (const slot of slots) slot.textContent = answer[slot.getAttribute("data-show") ?? ""] ?? "";
  if (slots.length > 0 && slots.every((slot) => !slot.textContent)) return;
  box.hidden = false;
  if (box instanceof HTMLDialogElement) box.showModal();
  else box.focus();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || !(submitter?.dataset.api ?? form.dataset.api)) return;
  event.preventDefault();
  void act(submitter ?? form, form);
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  if (button.dataset.api && !(button.form && button.type === "submit")) void act(button);
  const dialog = document.getElementById(button.dataset.open ?? "");
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
  if ("close" in button.dataset) button.closest("dialog")?.close();
});
