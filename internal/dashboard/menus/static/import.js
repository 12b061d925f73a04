// Imports a menu in two steps: a preview, and then the very request that was previewed.

import { byId, element } from "/static/web/dom.js";

const MAX_BYTES = 16 << 20;

/** @typedef {{change: string, kind: string, name: string, fields: {label: string, before: string, after: string}[]}} Change */
/** @typedef {{items: number, currency: string, warnings: string[], counts: Record<string, number>, changes: Change[]}} Imported */
/** @typedef {(preview: boolean) => Promise<Response>} Source */

const form = byId("import", HTMLFormElement);
const fault = byId("import-fault", HTMLElement);
const preview = byId("preview", HTMLElement);
const { menuPath = "", base = "", next = "" } = form.dataset;

/** @type {Source | undefined} */
let previewed;
/** Counts requests and edits, so that a slow answer to an older request is dropped. */
let turn = 0;

/** @returns {Promise<Source>} */
async function fromFile() {
  const fields = new FormData(form);
  const file = fields.get("file");
  if (!(file instanceof File) || !file.name) throw new Error("Choose a file first.");
  if (file.size > MAX_BYTES) throw new Error("The file is over the limit of 16 MB.");
  const body = await file.arrayBuffer().catch(() => Promise.reject(new Error("The file has changed since you chose it. Choose it again.")));
  const query = new URLSearchParams({ base });
  for (const [name, value] of fields) if (typeof value === "string" && value) query.set(name, value);
  return (only) => fetch(`${menuPath}/import?${query}&preview=${only}`, { method: "POST", body });
}

/** @returns {Promise<Source>} */
async function fromSquare() {
  const replace = new FormData(form).has("replace");
  return (only) => fetch(`${menuPath}/square-sync`, { method: "POST", body: JSON.stringify({ base, replace, preview: only }) });
}

/**
 * @param {Source} source
 * @param {boolean} only
 * @returns {Promise<Imported>}
 */
async function send(source, only) {
  const response = await source(only).catch(() => Promise.reject(new Error("The server did not answer. Reload the page to see the menu as it is.")));
  const answer = await response.json();
  if (!response.ok) throw new Error(sentence(String(answer.detail)));
  return answer;
}

/** @param {string} text */
function sentence(text) {
  return text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}

/** @param {unknown} error */
function fail(error) {
  fault.textContent = error instanceof Error ? error.message : "";
  fault.hidden = false;
  if (fault.textContent.includes("“")) byId("import-options", HTMLDetailsElement).open = true; // It names one of them.
  fault.scrollIntoView({ block: "nearest" });
}

function reset() {
  previewed = undefined;
  preview.hidden = fault.hidden = true;
  return ++turn;
}

/** @param {Imported} imported */
function show({ items, currency, warnings, counts, changes }) {
  byId("preview-title", HTMLElement).textContent = `${items} item${items === 1 ? "" : "s"}, priced in ${currency}. ${changes.length ? "Nothing is saved yet." : "Nothing would change."}`;
  byId("warnings", HTMLElement).replaceChildren(...warnings.map((warning) => element("li", "", sentence(warning))));
  if (warnings.some((warning) => warning.includes("“Currency”"))) byId("import-options", HTMLDetailsElement).open = true;
  const sections = ["changed", "added", "removed"].filter((verb) => counts[verb]).map((verb, place) => {
    const shown = changes.filter(({ change }) => change === verb);
    const list = element("ul", "changes");
    list.append(...shown.map(row));
    if (counts[verb] > shown.length) list.append(element("li", "soft", `And ${counts[verb] - shown.length} more.`));
    const section = element("details", "");
    section.toggleAttribute("open", place === 0 || (verb === "added" && counts.changed === 1));
    section.append(element("summary", "", `${counts[verb]} ${verb}`), list);
    return section;
  });
  byId("preview-changes", HTMLElement).replaceChildren(...sections);
  preview.hidden = false;
  preview.focus();
}

/** @param {Change} change */
function row({ change, kind, name, fields }) {
  const words = fields.map(({ label, before, after }) => `${label}: ${change === "changed" ? `${before || "nothing"} → ${after || "nothing"}` : before + after}`);
  const entry = element("li", "");
  entry.append(element("b", "", kind === "item" ? name : `${name} (${kind})`), element("p", "hint", words.join(" · ")));
  return entry;
}

/** @param {() => Promise<Source>} open */
async function look(open) {
  const mine = reset();
  try {
    const source = await open();
    const imported = await send(source, true);
    if (mine !== turn) return;
    previewed = source;
    show(imported);
  } catch (error) {
    if (mine === turn) fail(error);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void look(event.submitter?.getAttribute("name") === "square-source" ? fromSquare : fromFile);
});

form.addEventListener("input", ({ target }) => (target instanceof HTMLInputElement && target.type === "file" ? void look(fromFile) : reset()));

byId("import-save", HTMLElement).addEventListener("click", () => {
  const source = previewed;
  previewed = undefined; // so that a second click does nothing
  if (source) send(source, false).then(() => location.assign(next), (error) => (reset(), fail(error)));
});
