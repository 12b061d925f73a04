// The menu's buttons: one tap picks what has run out, and a second says for how long.

import { byId } from "/static/web/dom.js";

const panel = byId("panel", HTMLElement);
const menu = byId("menu", HTMLElement);
const dialog = byId("limit", HTMLDialogElement);
const buttons = [...menu.querySelectorAll("button")];

function markLimits() {
  const limits = new Map([...panel.querySelectorAll("li")].map(({ dataset }) => [dataset.entry, dataset.left]));
  for (const button of buttons) {
    const left = limits.get(button.dataset.entry);
    button.dataset.limit = left === undefined ? "" : left === "0" ? "sold out" : `${left} left`;
  }
}

menu.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { entry = "", group, limit } = target.dataset;
  byId("limit-title", HTMLElement).textContent = group ? `${target.textContent} (${group})` : target.textContent;
  for (const action of dialog.querySelectorAll("[data-method]")) {
    action.setAttribute("data-api", `${action.getAttribute("data-method")} ${dialog.dataset.path}${encodeURIComponent(entry)}`);
  }
  byId("count", HTMLFormElement).reset();
  byId("lift", HTMLElement).hidden = !limit;
  dialog.showModal();
  byId("out-today", HTMLElement).focus();
});

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

menu.addEventListener("input", () => {
  const wanted = plain(byId("find", HTMLInputElement).value);
  for (const button of buttons) button.hidden = !plain(button.textContent ?? "").includes(wanted);
});

markLimits();
panel.addEventListener("live", markLimits);
