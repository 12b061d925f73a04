// The page's one stream of server-sent events. It notices when it has died, says so, and comes back.

import { byId, setText } from "./dom.js";

/** The server beats every 5 s. A cut cable raises no error, so silence is the only sign. */
const SILENT_MS = 12_000;
const RETRY_MS = 1500;

const faultWords = {
  server: "Connection lost. Nothing new will appear until it is back. Reconnecting…",
  database: "The database is not answering. This screen may be out of date. Retrying…",
  "signed-out": "This screen is signed out, and nothing new will appear. Reload it to sign in.",
};

/** @typedef {keyof typeof faultWords} Fault */

/** @type {{view: string, draw: (html: string) => void}[]} */
const followers = [];
const title = document.title;
/** @type {EventSource | undefined} */
let source;
let timer = 0;
/** The server's clock less this device's, which on a tablet may be far out. */
let skew = 0;

/** The time by the server's clock, in milliseconds. */
export const now = () => Date.now() + skew;

/**
 * Gives `draw` a live view whole, at once and after each change. The document also
 * gets the event "beat" at least every few seconds, connected or not.
 * @param {string} view
 * @param {(html: string) => void} draw
 */
export function follow(view, draw) {
  followers.push({ view, draw });
  byId("connection", HTMLElement).hidden = false;
  stop();
  timer = setTimeout(connect); // by when the page's other scripts have asked too
}

/** @param {Fault} [fault] */
function show(fault) {
  document.dispatchEvent(new Event("beat"));
  setText(byId("alarm", HTMLElement), fault ? faultWords[fault] : "");
  setText(byId("connection", HTMLElement), fault ? "Offline" : "Live");
  document.body.dataset.connection = fault ? "lost" : "live";
  document.title = fault ? `OFFLINE · ${title}` : title;
}

function stop() {
  clearTimeout(timer);
  source?.close();
  source = undefined;
}

/** @param {Fault} fault */
function retry(fault) {
  stop();
  show(fault);
  timer = setTimeout(connect, RETRY_MS);
}

function expectNews() {
  clearTimeout(timer);
  timer = setTimeout(retry, SILENT_MS, "server");
}

function connect() {
  stop();
  // A browser allows six connections to a host, which tabs in the background would use up.
  if (document.hidden || followers.length === 0) return;
  const path = `/live/${followers.map(({ view }) => view).join(",")}?branch=${document.body.dataset.branch}`;
  const mine = (source = new EventSource(path));
  expectNews();
  mine.onmessage = ({ data }) => {
    expectNews();
    /** @type {{now: number, view?: string, html: string}} */
    const update = JSON.parse(data);
    skew = update.now - Date.now();
    for (const { view, draw } of followers) if (view === update.view) draw(update.html);
    show();
  };
  mine.addEventListener("stale", () => {
    expectNews();
    show("database");
  });
  mine.onerror = async () => {
    const refused = mine.readyState === EventSource.CLOSED;
    mine.close();
    const fault = refused ? await diagnose(path) : "server";
    if (source === mine) retry(fault);
  };
}

/**
 * EventSource does not tell the status that it was refused with, so ask again.
 * @param {string} path
 * @returns {Promise<Fault>}
 */
async function diagnose(path) {
  try {
    const response = await fetch(path, { signal: AbortSignal.timeout(3000) });
    await response.body?.cancel();
    return [401, 403, 404].includes(response.status) ? "signed-out" : "server";
  } catch {
    return "server";
  }
}

document.addEventListener("visibilitychange", connect);
addEventListener("offline", connect);
