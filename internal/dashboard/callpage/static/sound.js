// The line's audio format, 8 kHz mu-law, and conversion to and from a browser's.

export const LINE_RATE = 8000;
/** Samples in 20 ms. */
export const FRAME = 160;
/** The mu-law byte for no sound. */
export const SILENCE = 0xff;

const BIAS = 0x84;

/** @param {number} sample from -1 to 1 */
export function encode(sample) {
  const size = Math.min(Math.round(Math.abs(sample) * 32768), 32635) + BIAS;
  const exponent = 24 - Math.clz32(size);
  return ~((sample < 0 ? 0x80 : 0) | (exponent << 4) | ((size >> (exponent + 3)) & 0x0f)) & 0xff;
}

/** @param {number} byte */
export function decode(byte) {
  const bits = ~byte;
  const size = ((((bits & 0x0f) << 3) + BIAS) << ((bits >> 4) & 7)) - BIAS;
  return (bits & 0x80 ? -size : size) / 32768;
}

// A Blackman-windowed sinc: flat to 3.4 kHz, and shut before anything can fold back below that.
const CUTOFF_HZ = 3800;
const HALF_WIDTH_SECONDS = 0.0035;
const TABLE_SIZE = 2048;
const kernel = Float32Array.from({ length: TABLE_SIZE + 2 }, (_, i) => {
  const x = Math.min(i / TABLE_SIZE, 1);
  const angle = 2 * Math.PI * CUTOFF_HZ * HALF_WIDTH_SECONDS * x;
  const taper = 0.42 + 0.5 * Math.cos(Math.PI * x) + 0.08 * Math.cos(2 * Math.PI * x);
  return (i === 0 ? 1 : Math.sin(angle) / angle) * taper;
});

/** Converts a stream between the line's rate and any higher one, in either direction. */
export class Resampler {
  /**
   * @param {number} from samples a second
   * @param {number} to
   */
  constructor(from, to) {
    this.step = from / to;
    this.reach = HALF_WIDTH_SECONDS * from;
    this.gain = (2 * CUTOFF_HZ) / from;
    this.held = new Float32Array(Math.ceil(this.reach));
    /** Where in `held` the next output sample falls. */
    this.at = this.held.length;
  }

  /**
   * @param {Float32Array} samples
   * @returns {Float32Array<ArrayBuffer>} as much output as the input so far allows
   */
  push(samples) {
    const input = new Float32Array(this.held.length + samples.length);
    input.set(this.held);
    input.set(samples, this.held.length);
    const output = new Float32Array(Math.max(0, Math.ceil((input.length - 1 - this.reach - this.at) / this.step)));
    const scale = TABLE_SIZE / this.reach;
    for (let n = 0; n < output.length; n++, this.at += this.step) {
      let sum = 0;
      for (let i = Math.ceil(this.at - this.reach); i <= this.at + this.reach; i++) {
        const place = Math.abs(i - this.at) * scale;
        const k = Math.floor(place);
        const near = kernel[k] ?? 0;
        sum += (input[i] ?? 0) * (near + ((kernel[k + 1] ?? 0) - near) * (place - k));
      }
      output[n] = sum * this.gain;
    }
    const spent = Math.max(0, Math.floor(this.at - this.reach));
    this.held = input.subarray(spent);
    this.at -= spent;
    return output;
  }
}
