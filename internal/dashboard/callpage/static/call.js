// The controls of the call page.

import { byId, setText } from "/static/web/dom.js";
import { Line } from "./line.js";
import { clearCall, showCaption, showCart } from "./transcript.js";

/** @import { Cart, Ending } from "./line.js" */

const panel = byId("call", HTMLElement);
const status = byId("call-status", HTMLElement);
const notice = byId("call-notice", HTMLElement);
const callButton = byId("call-button", HTMLButtonElement);
const callLabel = byId("call-label", HTMLElement);
const micButton = byId("mic-button", HTMLButtonElement);
const keypadButton = byId("keypad-button", HTMLButtonElement);
const keypad = byId("keypad", HTMLElement);
const typed = byId("typed", HTMLInputElement);

const stateWords = {
  asking: "Allow the microphone, or type",
  dialling: "Calling…",
  answered: "Connected",
  speaking: "Speaking",
  listening: "Listening",
  ended: "Call ended",
  unanswered: "No answer",
  dropped: "Line dropped",
};

/** @type {Line | undefined} */
let line;
/** @type {Cart | undefined} */
let cart;
/** @type {keyof typeof stateWords} */
let state = "ended";

function show(next = state) {
  state = next;
  const hearing = line?.microphone.isOn ?? false;
  panel.dataset.state = state;
  panel.toggleAttribute("data-active", line !== undefined);
  setText(status, state === "listening" && !hearing ? "Your turn: type, or turn on the microphone" : stateWords[state]);
  setText(callLabel, line ? "Hang up" : "Call again");
  micButton.ariaPressed = String(hearing);
  micButton.disabled = keypadButton.disabled = !line;
}

function begin() {
  cart = undefined;
  clearCall();
  notice.textContent = "";
  return new Line(panel.dataset.branch ?? "", {
    state: show,
    caption: showCaption,
    cart: (latest) => showCart((cart = latest)),
    noMicrophone: (cause) => {
      notice.textContent = `${cause} You can type your order instead.`;
      show();
    },
    end: (how, reason) => {
      line = undefined;
      notice.textContent = [endingWords(how), reason && `The server said: ${reason}`].filter(Boolean).join(" ");
      showKeypad(false);
      show(how);
    },
  });
}

/** @param {Ending} how */
function endingWords(how) {
  if (how === "unanswered") return "The call could not be connected. Check that the server is running, then reload this page.";
  const dropped = how === "dropped" ? "The line dropped. " : "";
  if (cart?.pending) return `${dropped}The order waits for a manager, under Needs you, or for its link to be paid.`;
  if (cart?.number) return dropped && `${dropped}Order #${cart.number} was placed.`;
  // A "yes" may have been on its way, so only the tickets can say that nothing was ordered.
  if (cart?.lines?.length) return `${dropped}This cart was not confirmed here. It is an order only if it shows under Tickets.`;
  return dropped && `${dropped}Please call again.`;
}

/** @param {boolean} open */
function showKeypad(open) {
  keypad.hidden = !open;
  keypadButton.ariaExpanded = String(open);
}

callButton.addEventListener("click", async () => {
  if (line) {
    line.hangUp();
    return;
  }
  const mine = (line = begin());
  show("asking");
  await mine.microphone.turnOn();
  mine.dial();
  if (line === mine) show(state === "asking" ? "dialling" : state);
});

micButton.addEventListener("click", async () => {
  notice.textContent = "";
  if (line?.microphone.isOn) line.microphone.turnOff();
  else await line?.microphone.turnOn();
  show();
});

keypadButton.addEventListener("click", () => showKeypad(keypadButton.ariaExpanded !== "true"));
keypad.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) line?.press(target.value);
});

byId("type-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const text = typed.value.trim();
  if (!text) return;
  if (!line || state === "asking") {
    line ??= begin();
    show("dialling");
  }
  line.type(text);
  typed.value = "";
});

addEventListener("pagehide", () => line?.hangUp());
