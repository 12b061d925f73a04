// The staff's cart. It lives in this page until it is placed; the server checks and prices each change.

import { call } from "/static/web/api.js";
import { byId, element } from "/static/web/dom.js";

/**
 * @typedef {{sku: string, quantity: number}} Line
 * @typedef {{quantity: number, name: string, price: string, details?: {text: string, depth?: number, without?: boolean}[]}} TicketLine
 */

const MAX_TURNS = 10;

const editor = byId("editor", HTMLElement);
const words = byId("words", HTMLInputElement);
const allergies = byId("allergies", HTMLInputElement);
const place = byId("place", HTMLButtonElement);
/** @type {{order_id: string, revision: number, lines: Line[]}} */
const cart = JSON.parse(editor.dataset.cart ?? "");
let total = "";
/** @type {{lines: Line[], turns: string[], question: string} | undefined} What led to the question that is open. */
let asked;
/** Changes are made in turn, each to the cart that the last one left. */
let queue = Promise.resolve();

/** @param {() => Promise<unknown>} work */
function inTurn(work) {
  queue = queue.then(async () => void (await work()));
}

/**
 * @param {string} id
 * @param {string} text
 */
function tell(id, text) {
  Object.assign(byId(id, HTMLElement), { textContent: text, hidden: !text });
}

const statedAllergies = () => allergies.value.split(",").map((text) => text.trim()).filter(Boolean);

/** @param {string} id */
const typed = (id) => byId(id, HTMLInputElement).value;

const handover = () => ({
  delivery: byId("delivery", HTMLSelectElement).value !== "",
  street: typed("street"),
  postcode: typed("postcode"),
  time: typed("time"),
  note: typed("note"),
});

/** @param {{label: string, amount: string}} charge */
const chargeRow = ({ label, amount }) => element("li", "", element("span", "", label), element("span", "price", amount));

/**
 * @param {Line[]} lines
 * @param {string[]} turns
 * @returns {Promise<boolean>} whether all was understood and allowed
 */
async function edit(lines, turns = []) {
  const asking = { lines, turns, placed: cart.revision > 0, order_id: cart.order_id, handover: handover() };
  const { fault, answer } = await call("POST", `${editor.dataset.path}/edit`, asking);
  tell("refusals", fault || answer.refusals);
  if (fault) return false;
  ({ lines: cart.lines, total } = answer);
  asked = answer.question && turns.length < MAX_TURNS ? { lines, turns, question: answer.question } : undefined;
  if (answer.allergies.length > 0) allergies.value = [...new Set([...statedAllergies(), ...answer.allergies])].join(", ");
  tell("question", answer.question);
  tell("total", answer.total_text);
  tell("unfit", answer.handover_fault);
  byId("charges", HTMLElement).replaceChildren(...answer.charges_text.map(chargeRow));
  const focused = document.activeElement?.closest("#lines button")?.id;
  byId("lines", HTMLElement).replaceChildren(...answer.ticket.map(row));
  if (focused) (document.getElementById(focused) ?? words).focus();
  return !answer.refusals;
}

/**
 * @param {TicketLine} line
 * @param {number} at
 */
function row({ quantity, name, price, details = [] }, at) {
  const count = cart.lines.length;
  /** @type {(id: string, text: string, label: string, by: number) => HTMLElement} */
  const button = (id, text, label, by) => {
    const made = Object.assign(element("button", id === "remove" ? "quiet danger" : "", text), { id: `${id}-${at}`, ariaLabel: `${label} ${name}` });
    made.addEventListener("click", () =>
      inTurn(async () => {
        if (cart.lines.length !== count) return; // Another line may have taken this one's place.
        await edit(cart.lines.map((l, i) => (i === at ? { ...l, quantity: Math.min(l.quantity + by, 20) } : l)).filter((l) => l.quantity > 0));
      }),
    );
    return made;
  };
  const rows = details.map(({ text, depth = 0, without }) => {
    const detail = element("li", without ? "without" : "", text);
    detail.dataset.depth = String(Math.min(depth, 3));
    return detail;
  });
  return element(
    "li",
    "",
    element("div", "", element("p", "item", name), element("ul", "details", ...rows)),
    element("div", "stepper", button("fewer", "−", "One fewer", -1), element("b", "", String(quantity)), button("more", "+", "One more", 1)),
    element("span", "price", price),
    button("remove", "Remove", "Remove", -Infinity),
  );
}

byId("say", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const turn = words.value;
  words.value = "";
  inTurn(async () => {
    const before = JSON.stringify(cart.lines);
    const fine = await edit(asked?.lines ?? cart.lines, [...(asked?.turns ?? []), turn]);
    if (!fine && !words.value && before === JSON.stringify(cart.lines)) {
      words.value = turn; // to be corrected, or typed over
      words.select();
    }
  });
});

byId("handover", HTMLElement).addEventListener("change", () => {
  byId("address", HTMLElement).hidden = !handover().delivery;
  inTurn(() => edit(asked?.lines ?? cart.lines, asked?.turns));
});

byId("customer", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  if (place.ariaDisabled === "true") return;
  place.ariaDisabled = "true";
  inTurn(async () => {
    await send();
    place.ariaDisabled = null;
  });
});

async function send() {
  if (asked) return tell("fault", `Answer this first: ${asked.question}`);
  if (words.value.trim()) return tell("fault", `"${words.value}" is not in the cart. Enter it, or clear it.`);
  const customer = { name: typed("name"), phone: typed("phone"), allergies: statedAllergies(), handover: handover() };
  const { status, fault, answer } = await call("POST", `${editor.dataset.path}/place`, { cart: { ...cart, ...customer }, total });
  tell("fault", fault);
  if (status === 409) await edit(cart.lines); // Prices or stock may have moved.
  if (fault) return;
  for (const part of document.querySelectorAll("#editor, #customer, main > .notice")) part.remove();
  const outcome = answer.pending ? "waits for a manager's approval or for payment" : answer.revision > 1 ? "is changed" : "is placed";
  tell("outcome", `Order #${answer.number} ${outcome}.`);
  const placed = byId("placed", HTMLElement);
  placed.hidden = false;
  placed.focus();
}

inTurn(() => edit(cart.lines));
