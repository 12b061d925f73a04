// Brings part of a page up to date in place, so that focus, typing and a finger on a button survive.

/**
 * Gives `old` the children of `next`. Elements are matched by id, or else by place.
 * One with data-keep is left as it is.
 * @param {Element} old
 * @param {Element} next
 */
export function morph(old, next) {
  const key = (/** @type {Node} */ node) => node.nodeName + (node instanceof Element ? `#${node.getAttribute("id") ?? ""}` : "");
  const spare = [...old.childNodes].filter((node) => !(node instanceof Element && node.matches("[data-added]")));
  const wanted = [...next.childNodes].map((node) => {
    const at = spare.findIndex((candidate) => key(candidate) === key(node));
    if (at < 0) return node;
    const [kept] = spare.splice(at, 1);
    if (kept instanceof Element && node instanceof Element) update(kept, node);
    else if (kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
    return kept;
  });
  for (const node of spare) node.remove();
  let place = old.firstChild;
  for (const node of wanted) {
    while (place instanceof Element && place.matches("[data-added]")) place = place.nextSibling;
    if (node === place) place = node.nextSibling;
    else old.insertBefore(node, place);
  }
}

/** What the viewer or a script has set. */
const theirs = ["open", "aria-disabled", "aria-invalid"];

/**
 * @param {Element} old
 * @param {Element} next
 */
function update(old, next) {
  if (old.matches("[data-keep], [data-live]")) return;
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name) && !theirs.includes(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
  morph(old, next);
}

/** @param {string} html escaped by the server's templates */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
