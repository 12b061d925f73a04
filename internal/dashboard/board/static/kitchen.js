// The kitchen's one tap, which moves a ticket on.

import { byId } from "/static/web/dom.js";

/** A moved ticket's place is taken by the next, which the second half of a double tap would hit. */
const DOUBLE_TAP_MS = 400;

const toast = byId("toast", HTMLElement);
let lastTap = -Infinity;
let toastTimer = 0;

byId("board", HTMLElement).addEventListener("click", async ({ target, timeStamp }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button || button.ariaDisabled === "true" || timeStamp - lastTap < DOUBLE_TAP_MS) return;
  lastTap = timeStamp;
  button.ariaDisabled = "true"; // Unlike `disabled`, this keeps the focus.
  const fault = await advance(button);
  button.ariaDisabled = null;
  clearTimeout(toastTimer);
  toast.textContent = fault && `#${button.dataset.number}: ${fault}`;
  toastTimer = setTimeout(() => (toast.textContent = ""), 8000);
});

/**
 * Sends the version that this screen showed, so that a ticket that has since changed is not moved.
 * @param {HTMLButtonElement} button
 * @returns {Promise<string>} what went wrong, or nothing
 */
async function advance({ dataset: { path = "", status, version } }) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ status, version: Number(version) }),
      signal: AbortSignal.timeout(10_000),
    });
    if (response.status === 409) return "it had just changed, so it was not moved. Look at it again.";
    return response.ok ? "" : (await response.json()).detail;
  } catch {
    return "the server did not answer, so it may not have moved. It is safe to tap again.";
  }
}
