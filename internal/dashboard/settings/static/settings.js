// What the settings screens need beyond plain forms.

import { refresh } from "/static/web/api.js";

const zones = Intl.supportedValuesOf("timeZone");
document.getElementById("zones")?.append(...zones.map((zone) => new Option(zone)));

// "new york" is America/New_York.
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.list?.id !== "zones") return;
  const typed = `/${target.value.trim().replaceAll(" ", "_").toLowerCase()}`;
  const meant = zones.filter((zone) => `/${zone}`.toLowerCase().endsWith(typed));
  if (meant.length === 1) target.value = meant[0];
});

// On a phone the tabs are one row that scrolls sideways.
const current = document.querySelector(".settings > .tabs [aria-current]");
if (current instanceof HTMLElement) current.parentElement?.scrollTo(current.offsetLeft - innerWidth / 3, 0);

/**
 * @param {string} selector
 * @param {"api-send" | "api-done"} type
 * @param {(detail: any, source: Element) => void} handle
 */
function on(selector, type, handle) {
  document.addEventListener(type, (event) => {
    if (event instanceof CustomEvent && event.target instanceof Element && event.target.matches(selector)) handle(event.detail, event.target);
  });
}

/**
 * @param {Element} source
 * @param {string} text
 */
function report(source, text, failed = false) {
  const output = source.closest("li, form")?.querySelector("output");
  output?.classList.toggle("failed", failed);
  output?.replaceChildren(text);
}

on("#receiver", "api-send", (body) => {
  /** @type {string[]} */
  const lines = body.options;
  body.options = Object.fromEntries(lines.map((line) => line.split(/\s*=\s*(.*)/, 2)).map(([name, value]) => [name, value ?? ""]));
});

on("#printer", "api-send", (body) => {
  if (body.kind !== "printer") delete body.address;
});

on("#twilio", "api-send", (body) => {
  body.secret = `${body.sid.trim()}:${body.secret.trim()}`;
  delete body.sid;
});

on("[data-test]", "api-send", (_, button) => report(button, ""));
on("[data-test]", "api-done", ({ outcome, detail }, button) => {
  const words = outcome === "accepted" ? "It took the test ticket." : outcome === "refused" ? "It did not take the test ticket" : "It may not have got the test ticket";
  report(button, outcome === "accepted" ? words : `${words}: ${detail}.`, outcome !== "accepted");
});

on("#caller", "api-send", (_, form) => report(form, ""));
on("#caller", "api-done", (answer, form) => {
  const exported = Array.isArray(answer.calls);
  const count = exported ? answer.calls.length : answer.calls;
  if (count === 0) return report(form, "Nothing is kept under that number.");
  report(form, `${exported ? "Exported" : "Erased"} ${count} ${count === 1 ? "call" : "calls"}.`);
  if (!exported) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(answer, null, 2)], { type: "application/json" }));
  link.download = "caller.json";
  link.click();
});

document.addEventListener("click", async ({ target }) => {
  const secret = target instanceof HTMLElement && target.matches("[data-copy]") && target.closest("dialog")?.querySelector(".secret");
  if (!secret) return;
  getSelection()?.selectAllChildren(secret);
  try {
    await navigator.clipboard.writeText(secret.textContent ?? "");
    target.textContent = "Copied";
  } catch {
    target.textContent = "Copy the selected text"; // A page on plain http has no clipboard.
  }
});

// A secret leaves the page with its dialog, and by then a tablet may have been paired.
for (const dialog of document.querySelectorAll("dialog[data-keep]")) {
  dialog.addEventListener("close", () => {
    dialog.querySelector(".secret")?.replaceChildren();
    dialog.querySelector("[data-copy]")?.replaceChildren("Copy");
    void refresh();
  });
}
