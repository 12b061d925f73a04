// Keeps the tickets on a page live. Each update is the whole board, rendered by
// the server, so after any gap nothing is missed or shown twice.

import { byId, setText } from "/static/web/dom.js";
import { follow, now } from "/static/web/stream.js";

const board = byId("board", HTMLElement);
const announcer = byId("announcer", HTMLElement);

/** @type {WeakMap<Element, string>} Each ticket as the server sent it, to tell whether it has changed. */
const sources = new WeakMap();

/** @param {string} html escaped by the server's templates */
function redraw(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement?.closest(".ticket");
  const later = document.activeElement?.matches(".later");
  const focusedList = focused?.closest("section");
  const shown = new Map([...board.querySelectorAll(".ticket")].map((ticket) => [ticket.id, ticket]));
  /** @type {(string | null)[]} */
  const news = [];
  for (const list of next.querySelectorAll("[data-tickets]")) {
    const tickets = [...list.children].map((ticket) => {
      const old = shown.get(ticket.id);
      const source = new XMLSerializer().serializeToString(ticket);
      if (old && sources.get(old) === source) return old;
      sources.set(ticket, source);
      // A ticket that is done has no news, and one that is brought back is none.
      if (ticket.hasAttribute("data-news") && !old?.matches("[data-status=done]") && old?.getAttribute("data-news") !== ticket.getAttribute("data-news")) {
        ticket.classList.add("fresh");
        ticket.addEventListener("animationend", () => ticket.classList.remove("fresh"));
        news.push(ticket.getAttribute("data-news"));
      }
      return ticket;
    });
    arrange(byId(list.id, HTMLElement), tickets);
  }
  for (const text of next.querySelectorAll("[data-text]")) setText(byId(text.id, HTMLElement), text.textContent ?? "");
  if (news.length > 0) {
    announcer.textContent = news.join(" ");
    board.dispatchEvent(new Event("news"));
  }
  if (focused && !focused.contains(document.activeElement)) {
    const target = document.getElementById(focused.id)?.querySelector(later ? ".later" : ".advance") ?? focusedList?.querySelector("h2");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }
}

/**
 * Makes `tickets` the children of `list`, leaving alone those that are in place: one may be under a finger.
 * @param {HTMLElement} list
 * @param {Element[]} tickets
 */
function arrange(list, tickets) {
  const wanted = new Set(tickets);
  for (const child of [...list.children]) if (!wanted.has(child)) child.remove();
  tickets.forEach((ticket, i) => {
    if (list.children[i] !== ticket) list.insertBefore(ticket, list.children[i] ?? null);
  });
}

function showAges() {
  for (const time of board.querySelectorAll("time")) {
    const minutes = Math.floor((now() - Date.parse(time.dateTime)) / 60_000);
    if (time.matches(".age")) setText(time, minutes < 1 ? "just now" : `${span(minutes)} ago`);
    else time.closest(".ticket")?.classList.toggle("late", minutes >= 1);
  }
}

/** @param {number} minutes */
function span(minutes) {
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.floor(minutes / (24 * 60))} days`;
}

for (const ticket of board.querySelectorAll(".ticket")) sources.set(ticket, new XMLSerializer().serializeToString(ticket));

follow(board.dataset.view ?? "", redraw);
document.addEventListener("beat", showAges);
