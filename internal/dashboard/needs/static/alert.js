// Rings when a task comes, and again and again until someone has taken them all.

import { chime } from "/static/board/chime.js";
import { byId } from "/static/web/dom.js";

const EVERY_MS = 15_000;

const attention = byId("attention", HTMLElement);
let timer = 0;

function ring() {
  chime([988, 740, 988, 740]);
  timer = setTimeout(ring, EVERY_MS);
}

attention.addEventListener("live", () => {
  clearTimeout(timer);
  if (attention.querySelector(".calling")) ring();
});
