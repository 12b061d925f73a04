// What every page does: its forms and buttons, its live views, and the bar's menus.

import "./actions.js";
import { morph, parse } from "./morph.js";
import { follow } from "./stream.js";

for (const region of document.querySelectorAll("[data-live]")) {
  follow(region.getAttribute("data-live") ?? "", (html) => {
    morph(region, parse(`<body>${html}`).body);
    region.dispatchEvent(new Event("live", { bubbles: true }));
  });
}

/** @param {EventTarget | null} inside the menu that holds this stays open */
function closeMenus(inside) {
  for (const menu of document.querySelectorAll(".drop[open]")) {
    if (!(inside instanceof Node && menu.contains(inside))) menu.removeAttribute("open");
  }
}

document.addEventListener("click", ({ target }) => closeMenus(target));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
