// Tries an order on the menu. The server keeps nothing, so each turn sends the whole call again.

import { call } from "/static/web/api.js";
import { byId, element } from "/static/web/dom.js";

/** @typedef {{quantity: number, name: string, price: string, details?: {text: string, without?: boolean}[]}} Line */
/** @typedef {{turns: {heard: string, reply: string}[], ticket: Line[], total: string, currency: string, ended: boolean}} Result */

const RATE = 8000;
/** Just under the server's limit. */
const MOST_SECONDS = 29;

/** @param {HTMLFormElement} form */
function start(form) {
  const words = byId("words", HTMLInputElement);
  const speak = byId("speak", HTMLButtonElement);
  const trouble = byId("trouble", HTMLElement);
  /** @type {{text: string}[]} */
  let turns = [];
  /** @type {Uint8Array<ArrayBuffer>[] | undefined} */
  let clip;
  /** @type {import("/static/call/microphone.js").Microphone | undefined} */
  let microphone;
  /** Keeps turns in order when they are sent faster than they are answered. */
  let queue = Promise.resolve();

  /** @param {string} text */
  async function send(text) {
    const { fault, answer } = await call("POST", `${form.dataset.path}/try`, { turns: [...turns, { text }] });
    trouble.textContent = fault || (answer.ended ? "The call would end here. Say something to start another." : "");
    if (fault) return void (words.value ||= text);
    turns = answer.ended ? [] : [...turns, { text }];
    show(answer);
  }

  /** @param {Uint8Array<ArrayBuffer>[] | undefined} frames */
  function setClip(frames) {
    clip = frames;
    speak.dataset.seconds = "0";
    speak.classList.toggle("recording", Boolean(clip));
    speak.textContent = clip ? "Stop and send" : "Speak";
    if (!clip) microphone?.close();
  }

  async function record() {
    const { Microphone } = await import("/static/call/microphone.js");
    setClip([]);
    microphone ??= new Microphone(new AudioContext(), (frame) => {
      const seconds = Math.floor(((clip?.push(frame) ?? 0) * frame.length) / RATE);
      speak.dataset.seconds = String(seconds);
      if (seconds >= MOST_SECONDS) void hear();
    }, (cause) => {
      setClip(undefined);
      trouble.textContent = cause;
    });
    await microphone.turnOn();
  }

  async function hear() {
    const body = wav(clip ?? []);
    setClip(undefined);
    trouble.textContent = "Working out what you said…";
    const answer = await fetch(`${form.dataset.path}/hear`, { method: "POST", body }).then((r) => r.json()).catch(() => ({ detail: "the server did not answer" }));
    if (answer.text) queue = queue.then(() => send(answer.text));
    else trouble.textContent = answer.detail ? `That was not heard: ${answer.detail}.` : "No words were heard.";
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = words.value;
    words.value = "";
    queue = queue.then(() => send(text));
  });
  speak.addEventListener("click", () => void (clip ? hear() : record()));
  byId("again", HTMLElement).addEventListener("click", () => location.reload());
}

/** @param {Result} result */
function show({ turns, ticket, total, currency }) {
  const list = byId("exchanges", HTMLElement);
  const said = (/** @type {string} */ who, /** @type {string} */ text) => element("li", who, element("span", "unseen", `${who}: `), text);
  if (turns.length === 1) list.replaceChildren();
  for (const { heard, reply } of turns.slice(-1)) list.append(said("caller", heard), said("agent", reply));
  byId("ticket", HTMLElement).replaceChildren(...ticket.map((line) => element("li", "",
    element("p", "", element("b", "", `${line.quantity} × ${line.name}`), element("span", "amount", line.price)),
    ...(line.details ?? []).map((detail) => element("p", detail.without ? "without" : "soft", detail.text)))));
  byId("total", HTMLElement).textContent = ticket.length ? `Total ${total} ${currency}` : "Nothing yet.";
  byId("say", HTMLElement).scrollIntoView({ block: "nearest" });
}

/**
 * Wraps μ-law frames in a WAV file.
 * @param {Uint8Array<ArrayBuffer>[]} frames
 */
function wav(frames) {
  const size = frames.reduce((sum, frame) => sum + frame.length, 0);
  const MULAW = 7;
  const format = [new Uint16Array([MULAW, 1]), new Uint32Array([RATE, RATE]), new Uint16Array([1, 8])];
  const length = (/** @type {number} */ n) => new Uint32Array([n]);
  return new Blob(["RIFF", length(36 + size), "WAVEfmt ", length(16), ...format, "data", length(size), ...frames], { type: "audio/wav" });
}

const form = document.getElementById("say");
if (form instanceof HTMLFormElement) start(form);
