// Shows a call's words and its cart.

import { byId, element } from "/static/web/dom.js";

/** @import { Caption, Cart, CartLine } from "./line.js" */

const captions = byId("captions", HTMLOListElement);
const cartPanel = byId("cart", HTMLElement);
const cartLines = byId("cart-lines", HTMLUListElement);
const cartTotal = byId("cart-total", HTMLElement);
const cartNumber = byId("cart-number", HTMLElement);

export function clearCall() {
  captions.replaceChildren();
  showCart({ lines: [], total: "", currency: "" });
}

/** @param {Caption} caption */
export function showCaption({ agent, text, partial }) {
  if (!agent) captions.querySelector(".partial")?.remove();
  if (text) {
    const row = element("li", agent ? "agent" : "caller", element("span", "unseen", agent ? "Assistant: " : "You: "), element("span", "words", text));
    if (partial) {
      row.classList.add("partial");
      row.ariaHidden = "true";
    }
    captions.append(row);
  }
}

/** @param {Cart} cart */
export function showCart({ lines, charges = [], total, currency, number, pending }) {
  cartPanel.dataset.state = pending ? "pending" : number ? "placed" : lines?.length ? "open" : "empty";
  cartLines.replaceChildren(...(lines ?? []).map((line) => cartRow(line, currency)));
  for (const { name, amount } of charges) {
    cartLines.append(element("li", "charge soft", element("span", "quantity"), element("span", "item", name), element("span", "price", money(amount, currency))));
  }
  cartTotal.textContent = lines?.length ? money(total, currency) : "";
  cartNumber.textContent = pending ? "Waits for approval or payment" : number ? `Placed as #${number}` : "";
}

/**
 * @param {CartLine} line
 * @param {string} currency
 */
function cartRow({ quantity, name, details = [], price }, currency) {
  const rows = details.map(({ text, depth = 0, without }) => {
    const row = element("li", without ? "without" : "", text);
    row.dataset.depth = String(Math.min(depth, 3));
    return row;
  });
  return element(
    "li",
    "",
    element("span", "quantity", String(quantity)),
    element("span", "item", name),
    element("span", "price", money(price, currency)),
    element("ul", "details", ...rows),
  );
}

/**
 * Adds the currency's sign. The digits stay the server's.
 * @param {string} amount
 * @param {string} currency
 */
function money(amount, currency) {
  const parts = new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" }).formatToParts(0);
  const sign = parts.find((part) => part.type === "currency")?.value ?? currency;
  return (amount.startsWith("-") ? "−" : "") + sign + (/[a-z]$/i.test(sign) ? "\u00a0" : "") + amount.replace("-", "");
}
