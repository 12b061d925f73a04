// The print view's button.

import { byId } from "/static/web/dom.js";

byId("print", HTMLElement).addEventListener("click", () => print());
