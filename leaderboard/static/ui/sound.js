// The site's few sounds, and the switch that turns them all off.

import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { Stored } from "./storage.js";

/** Each is its notes in Hz, and the seconds from one to the next. */
const TUNES = {
  call: { notes: [660, 880], noteS: 0.18 },
  move: { notes: [520], noteS: 0.04 },
  end: { notes: [440, 587], noteS: 0.12 },
  loss: { notes: [392, 330, 262], noteS: 0.14 },
  win: { notes: [523, 659, 784, 1047], noteS: 0.1 },
};
const VOLUME = 0.2;
/** A browser may hold a sound back until the next tap, when it would mean nothing. */
const STALE_MS = 500;

const isOn = new Stored("sound", 1, true);
/** @type {AudioContext | null} */
let audio = null;

/** Call it on a tap: a browser lets no page make a sound before one. */
export function allowSound() {
  if (!window.AudioContext || !isOn.get()) return null;
  audio ??= new AudioContext();
  return audio.resume().catch(() => {});
}

/** @param {keyof typeof TUNES} name */
export async function playSound(name) {
  if (!isOn.get() || !(audio || navigator.userActivation?.hasBeenActive)) return;
  const askedAt = performance.now();
  await allowSound();
  if (audio?.state !== "running" || performance.now() - askedAt > STALE_MS) return;
  const { notes, noteS } = TUNES[name];
  for (const [number, frequency] of notes.entries()) {
    const at = audio.currentTime + number * noteS;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(VOLUME, at).exponentialRampToValueAtTime(0.001, at + 2 * noteS);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + 2 * noteS);
  }
}

/** @returns {HTMLElement} */
export function soundSwitch() {
  const button = h("button", { class: "icon-button sound", "aria-label": "Sound", onclick });

  function onclick() {
    isOn.set(button.getAttribute("aria-pressed") !== "true");
    draw();
    playSound("move");
  }

  function draw() {
    button.setAttribute("aria-pressed", String(isOn.get()));
    show(button, icon(isOn.get() ? "sound" : "silence"));
  }

  draw();
  return button;
}
