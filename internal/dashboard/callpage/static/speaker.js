// Plays the line's audio, and tells when playback reaches a mark.

import { decode, LINE_RATE, Resampler } from "./sound.js";

/** How far ahead a run of audio starts, to ride out an uneven network. */
const LEAD_SECONDS = 0.06;

export class Speaker {
  /** @type {Set<AudioScheduledSourceNode>} */
  #queued = new Set();
  /** @type {{source: AudioNode, reached: () => void}[]} */
  #marks = [];
  /** Where the queue ends, in whole samples of the context's clock, so that pieces join without a click. */
  #end = 0;

  /** @param {AudioContext} context */
  constructor(context) {
    this.context = context;
    this.resampler = new Resampler(LINE_RATE, context.sampleRate);
  }

  /** @param {Uint8Array} bytes */
  play(bytes) {
    const { currentTime, sampleRate } = this.context;
    const samples = this.resampler.push(Float32Array.from(bytes, decode));
    if (samples.length === 0) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    if (this.#end <= currentTime * sampleRate) this.#end = Math.ceil((currentTime + LEAD_SECONDS) * sampleRate);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.start(this.#end / sampleRate);
    this.#end += samples.length;
    this.#track(source, () => {});
  }

  /**
   * Calls `reached` once all that is queued has left the loudspeaker, unless it is cleared first.
   * @param {() => void} reached
   */
  mark(reached) {
    const { currentTime, sampleRate, baseLatency, outputLatency } = this.context;
    // A silent source ends by the audio clock, which a hidden tab does not slow as it does timers.
    const source = new ConstantSourceNode(this.context, { offset: 0 });
    source.start();
    source.stop(Math.max(this.#end / sampleRate, currentTime) + baseLatency + (outputLatency || 0));
    this.#marks.push({ source, reached });
    this.#track(source, () => {
      // Marks at one instant may end in any order, but are reported in the order given.
      const due = this.#marks.splice(0, this.#marks.findIndex((mark) => mark.source === source) + 1);
      for (const mark of due) mark.reached();
    });
  }

  /** Drops the queued audio and marks. */
  clear() {
    for (const source of this.#queued) {
      source.onended = null;
      source.stop();
      source.disconnect();
    }
    this.#queued.clear();
    this.#marks = [];
    this.#end = 0;
    this.resampler = new Resampler(LINE_RATE, this.context.sampleRate);
  }

  /**
   * @param {AudioScheduledSourceNode} source
   * @param {() => void} ended
   */
  #track(source, ended) {
    this.#queued.add(source);
    source.connect(this.context.destination);
    source.onended = () => {
      this.#queued.delete(source);
      source.disconnect();
      ended();
    };
  }
}
