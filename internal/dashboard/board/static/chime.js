// The sounds of the staff's screens. A browser stays silent until its page has been touched, so this says when it would.

import { byId, element } from "/static/web/dom.js";

const notice = element("button", "muted", "Sound is blocked. Tap here to turn it on.");
notice.id = "muted";
notice.hidden = true;
/** @type {AudioContext | undefined} */
let context;

/** Gets ready to chime, and shows the notice for as long as the browser will not. */
export function wantSound() {
  if (context) return context;
  const made = (context = new AudioContext());
  const show = () => (notice.hidden = made.state === "running");
  byId("alarm", HTMLElement).after(notice);
  made.addEventListener("statechange", show);
  setTimeout(show, 500); // One that is allowed takes a moment to start.
  for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, () => void made.resume());
  return made;
}

/** @param {number[]} pitches in hertz, played in turn */
export function chime(pitches) {
  const audio = wantSound();
  if (audio.state !== "running") return;
  pitches.forEach((frequency, i) => {
    const at = audio.currentTime + i * 0.18;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.5, at).exponentialRampToValueAtTime(0.001, at + 0.7);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.7);
  });
}
