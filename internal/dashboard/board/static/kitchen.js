// The kitchen's taps, its chime, and a screen that stays on.

import { call, toast } from "/static/web/api.js";
import { byId, setText } from "/static/web/dom.js";
import { chime, wantSound } from "./chime.js";

/** A moved ticket's place is taken by the next, which the second half of a double tap would hit. */
const DOUBLE_TAP_MS = 400;

const board = byId("board", HTMLElement);
let lastTap = -Infinity;

board.addEventListener("click", async ({ target, timeStamp }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button || button.ariaDisabled === "true" || timeStamp - lastTap < DOUBLE_TAP_MS) return;
  const ticket = button.closest("li");
  if (!ticket) return;
  lastTap = timeStamp;
  button.ariaDisabled = "true"; // Unlike `disabled`, this keeps the focus.
  // With the version that this screen showed, a ticket that has since changed is left alone.
  const version = Number(ticket.dataset.version);
  const { to, minutes } = button.dataset;
  const [action, change] = to ? ["advance", { status: to }] : minutes ? ["postpone", { minutes: Number(minutes) }] : ["send", {}];
  const { status, fault } = await call("POST", `${ticket.dataset.path}/${action}`, { ...change, version });
  button.ariaDisabled = null;
  toast(fault && `#${ticket.dataset.number}: ${status === 409 ? "It had just changed, so nothing was done. Look at it again." : fault}`);
});

wantSound();
board.addEventListener("news", () => chime([784, 1047]));

/** @type {WakeLockSentinel | undefined} */
let lock;

/** A browser lets the lock go whenever the page is hidden, and some give it only after a tap. */
async function stayAwake() {
  if (document.hidden || lock?.released === false) return;
  lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  const why = isSecureContext ? "This browser will not keep the screen on" : "The screen can be kept on only over https";
  setText(byId("awake", HTMLElement), lock ? "" : `${why}, so turn off this device's auto-lock.`);
}

void stayAwake();
for (const event of ["visibilitychange", "click"]) document.addEventListener(event, stayAwake);
