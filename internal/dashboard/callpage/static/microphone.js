// What the caller sends: the microphone while it is on, and silence once it is turned
// off. A call that never had one sends nothing, so the server waits as it would for a typist.

import { FRAME, SILENCE } from "./sound.js";

const FRAME_MS = 20;
const silence = new Uint8Array(FRAME).fill(SILENCE);

/** @type {Record<string, string>} */
const causes = {
  NotAllowedError: "The microphone is blocked. Allow it for this site, beside the address bar, and turn it on again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone could not be opened: another program may be using it.",
};

export class Microphone {
  /** @type {{stream: MediaStream, source: AudioNode} | undefined} */
  #live;
  /** @type {Promise<AudioWorkletNode> | undefined} */
  #capture;
  /** Counts each turning on and off, so that a late permission cannot undo a later "off". */
  #turn = 0;
  #sentUntil = 0;
  #timer = 0;

  /**
   * @param {AudioContext} context
   * @param {(frame: Uint8Array<ArrayBuffer>) => void} send
   * @param {(cause: string) => void} failed
   */
  constructor(context, send, failed) {
    this.context = context;
    this.send = send;
    this.failed = failed;
  }

  get isOn() {
    return this.#live !== undefined;
  }

  async turnOn() {
    this.turnOff();
    const turn = this.#turn;
    if (!isSecureContext) {
      this.failed("A browser allows the microphone only on https or localhost.");
      return;
    }
    try {
      const capture = await (this.#capture ??= this.#loadCapture());
      const stream = await navigator.mediaDevices.getUserMedia({
        audio: { echoCancellation: true, noiseSuppression: true, autoGainControl: true, channelCount: 1 },
      });
      if (turn !== this.#turn) {
        release(stream);
        return;
      }
      this.#live = { stream, source: this.context.createMediaStreamSource(stream) };
      this.#live.source.connect(capture);
      clearInterval(this.#timer);
      stream.getTracks()[0]?.addEventListener("ended", () => {
        this.turnOff();
        this.failed("The microphone was disconnected.");
      });
    } catch (error) {
      if (turn !== this.#turn) return;
      this.failed((error instanceof Error && causes[error.name]) || `The microphone could not be started (${String(error)}).`);
    }
  }

  /** Lets go of the device, so that the browser's recording light goes out. */
  turnOff() {
    this.#turn++;
    if (!this.#live) return;
    this.#live.source.disconnect();
    release(this.#live.stream);
    this.#live = undefined;
    this.#sentUntil = performance.now();
    this.#timer = setInterval(() => this.#fillWithSilence(), FRAME_MS);
  }

  close() {
    this.turnOff();
    clearInterval(this.#timer);
  }

  async #loadCapture() {
    await this.context.audioWorklet.addModule(new URL("capture.worklet.js", import.meta.url));
    const capture = new AudioWorkletNode(this.context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    capture.port.onmessage = (/** @type {MessageEvent<Uint8Array<ArrayBuffer>>} */ { data }) => {
      if (this.isOn) this.send(data);
    };
    capture.connect(this.context.destination); // It outputs nothing, but some browsers run only what is connected.
    return capture;
  }

  #fillWithSilence() {
    const now = performance.now();
    // Timers run late in a hidden tab, so catch up, but not for a whole sleep.
    this.#sentUntil = Math.max(this.#sentUntil, now - 2000);
    for (; this.#sentUntil + FRAME_MS <= now; this.#sentUntil += FRAME_MS) this.send(silence);
  }
}

/** @param {MediaStream} stream */
function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}
