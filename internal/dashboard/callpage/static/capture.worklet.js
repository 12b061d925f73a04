// Runs on the audio thread: turns the microphone into 20 ms frames for the line.

import { encode, FRAME, LINE_RATE, Resampler } from "./sound.js";

class Capture extends AudioWorkletProcessor {
  resampler = new Resampler(sampleRate, LINE_RATE);
  frame = new Uint8Array(FRAME);
  filled = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of this.resampler.push(inputs[0]?.[0] ?? new Float32Array())) {
      this.frame[this.filled++] = encode(sample);
      if (this.filled === FRAME) {
        this.port.postMessage(this.frame);
        this.filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
