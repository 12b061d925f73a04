// Follows a trial of the staff number until it ends. The form then gets "trial-ended", whose detail is the trial.

import { call } from "/static/web/api.js";
import { byId, setText } from "/static/web/dom.js";

const ASK_MS = 1000;

const form = byId("staff-trial", HTMLFormElement);
const advice = byId("trial-advice", HTMLElement);
const path = form.dataset.api?.split(" ")[1] ?? "";
let timer = 0;

/** @param {{outcome: string, advice: string}} trial */
function show(trial) {
  clearTimeout(timer);
  setText(advice, trial.advice);
  advice.dataset.outcome = trial.outcome;
  advice.classList.toggle("fault", trial.outcome === "forwarded");
  if (trial.outcome === "ringing") timer = setTimeout(ask, ASK_MS);
  else form.dispatchEvent(new CustomEvent("trial-ended", { bubbles: true, detail: trial }));
}

async function ask() {
  const { fault, answer } = await call("GET", path);
  if (fault) timer = setTimeout(ask, 5 * ASK_MS);
  else show(answer);
}

form.addEventListener("api-done", (event) => event instanceof CustomEvent && show(event.detail));
if (advice.dataset.outcome === "ringing") void ask();
