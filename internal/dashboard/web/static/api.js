// Calls the JSON API, and tells the viewer how it went.

import { byId } from "./dom.js";
import { morph, parse } from "./morph.js";

/** @type {Map<string, string>} The Idempotency-Key of each write that got no answer, so that a second try cannot double it. */
const unanswered = new Map();
let toastTimer = 0;

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<{status: number, fault: string, answer: any}>} `fault` is empty on success, and `status` is 0 with no answer.
 */
export async function call(method, path, body) {
  const text = body === undefined || method === "GET" || method === "DELETE" ? undefined : JSON.stringify(body);
  const request = `${method} ${path} ${text}`;
  const key = unanswered.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.set(request, key);
  try {
    const response = await fetch(path, {
      method,
      headers: { "Content-Type": "application/json", "Idempotency-Key": key },
      body: text,
      signal: AbortSignal.timeout(20_000),
    });
    const answer = response.status === 204 ? {} : await response.json();
    if (response.status < 500) unanswered.delete(request);
    const detail = response.status === 401 ? "you are signed out: reload the page to sign in" : String(answer.detail);
    return { status: response.status, answer, fault: response.ok ? "" : `${detail[0].toUpperCase()}${detail.slice(1)}.` };
  } catch {
    return { status: 0, answer: {}, fault: "The server did not answer, so this may not have been done. It is safe to try again." };
  }
}

/** @param {string} text */
export function toast(text) {
  const box = byId("toast", HTMLElement);
  clearTimeout(toastTimer);
  box.textContent = text;
  toastTimer = setTimeout(() => (box.textContent = ""), 8000);
}

/** Draws the page's content again, as the server now has it. */
export async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) }).catch(() => undefined);
  const main = response?.ok && parse(await response.text()).getElementById("main");
  if (main) morph(byId("main", HTMLElement), main);
  else if (response) location.reload();
}
