// One call on the browser line: the socket, with a microphone and a speaker on it.

import { Microphone } from "./microphone.js";
import { Speaker } from "./speaker.js";

/**
 * @typedef {{agent: boolean, text: string, partial?: boolean}} Caption
 * @typedef {{text: string, depth?: number, without?: boolean}} Detail
 * @typedef {{quantity: number, name: string, details?: Detail[], price: string}} CartLine
 * @typedef {{lines: CartLine[] | null, total: string, currency: string, charges?: {name: string, amount: string}[], number?: number, pending?: boolean}} Cart
 * @typedef {{type: "mark", name: string} | {type: "clear"} | {type: "caption", caption: Caption} | {type: "cart", cart: Cart}} Message
 * @typedef {"ended" | "unanswered" | "dropped"} Ending
 *
 * @typedef {object} Listener
 * @property {(state: "answered" | "speaking" | "listening") => void} state
 * @property {(caption: Caption) => void} caption
 * @property {(cart: Cart) => void} cart
 * @property {(cause: string) => void} noMicrophone
 * @property {(how: Ending, reason: string) => void} end
 */

const ANSWER_MS = 15_000;
/** Ten seconds of audio. A line that is this far behind is dead, though the browser may not say so for minutes. */
const MAX_UNSENT_BYTES = 80_000;
const NORMAL_CLOSURE = 1000;

export class Line {
  // At the device's own rate: Firefox cannot connect a microphone to a context at another.
  #context = new AudioContext();
  #speaker = new Speaker(this.#context);
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {string[]} Turns typed before the call was answered. */
  #waiting = [];
  #answered = false;
  #over = false;
  #answerTimer = 0;
  /** Counts the pieces of replies, to tell whether a reply's end is the end of all that is queued. */
  #pieces = 0;

  /**
   * Call it from a click or a key press, or the browser will not allow sound.
   * @param {string} branch
   * @param {Listener} listener
   */
  constructor(branch, listener) {
    this.branch = branch;
    this.listener = listener;
    this.microphone = new Microphone(this.#context, (frame) => this.#send(frame), listener.noMicrophone);
  }

  /** Connects, unless that has been done. */
  dial() {
    if (this.#socket || this.#over) return;
    const url = new URL("/call/socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.searchParams.set("branch", this.branch);
    const socket = (this.#socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code, reason }) => {
      if (!this.#answered) this.#end("unanswered", reason);
      else this.#end(code === NORMAL_CLOSURE ? "ended" : "dropped", reason);
    };
    this.#answerTimer = setTimeout(() => this.#end("unanswered", ""), ANSWER_MS);
  }

  /** @param {string} text a whole turn */
  type(text) {
    this.dial();
    if (this.#answered) this.#send(JSON.stringify({ type: "text", text }));
    else this.#waiting.push(text);
  }

  /** @param {string} key */
  press(key) {
    this.#send(JSON.stringify({ type: "key", key }));
  }

  hangUp() {
    this.#end("ended", "");
  }

  /** @param {string | Uint8Array<ArrayBuffer>} data */
  #send(data) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) this.#end("dropped", "");
    else this.#socket.send(data);
  }

  /** @param {ArrayBuffer | string} data */
  #receive(data) {
    if (!this.#answered) {
      this.#answered = true;
      clearTimeout(this.#answerTimer);
      this.listener.state("answered");
      for (const text of this.#waiting.splice(0)) this.type(text);
    }
    if (typeof data !== "string") {
      this.#speaker.play(new Uint8Array(data));
      this.#replying();
      return;
    }
    const message = /** @type {Message} */ (JSON.parse(data));
    switch (message.type) {
      case "mark":
        this.#mark(message.name);
        break;
      case "clear":
        this.#speaker.clear();
        this.listener.state("listening");
        break;
      case "caption":
        if (message.caption.agent) this.#replying();
        this.listener.caption(message.caption);
        break;
      case "cart":
        this.listener.cart(message.cart);
    }
  }

  #replying() {
    this.#pieces++;
    this.listener.state("speaking");
  }

  /** @param {string} name */
  #mark(name) {
    const pieces = this.#pieces;
    this.#speaker.mark(() => {
      this.#send(JSON.stringify({ type: "played", name }));
      if (name.startsWith("end") && pieces === this.#pieces && !this.#over) this.listener.state("listening");
    });
  }

  /**
   * @param {Ending} how
   * @param {string} reason the server's, if it gave one
   */
  #end(how, reason) {
    if (this.#over) return;
    this.#over = true;
    clearTimeout(this.#answerTimer);
    if (this.#socket) this.#socket.onmessage = null;
    this.#socket?.close(NORMAL_CLOSURE);
    this.microphone.close();
    this.#speaker.clear();
    void this.#context.close();
    this.listener.end(how, reason);
  }
}
