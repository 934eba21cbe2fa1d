// The controls of a replay: play, pause, step, seek and speed.

import { h, show } from "./dom.js";
import { icon } from "./icons.js";

const SPEEDS = [1, 2, 4];

/**
 * Calls `draw(position)` with positions from 0 to `last`, one each `tickMs` while it plays.
 * The buttons for the previous and next `noun` go to the nearest of `stops`, or else by one position.
 */
export function playback({ last, tickMs, stops, noun, draw, isWaiting, signal }) {
  let position;
  let timer = null;
  let speed = SPEEDS[0];

  function seek(next) {
    position = slider.value = Math.min(Math.max(next, 0), last);
    draw(position);
    if (position === last) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && position === last) seek(0);
    timer = playing && !signal.aborted ? setInterval(() => isWaiting?.() || seek(position + 1), tickMs / speed) : null;
    toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
    show(toggle, icon(playing ? "pause" : "play"));
  }

  function pauseAt(next) {
    setPlaying(false);
    seek(next);
  }

  function changeSpeed() {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    show(speedButton, `${speed}×`);
    setPlaying(timer !== null);
  }

  const previous = () => (stops ? (stops.findLast((stop) => stop < position) ?? 0) : position - 1);
  const next = () => (stops ? (stops.find((stop) => stop > position) ?? last) : position + 1);
  const stepper = (label, picture, to) =>
    h("button", { class: "icon-button", "aria-label": label, onclick: () => pauseAt(to()) }, icon(picture));
  const toggle = h("button", { class: "icon-button main", onclick: () => setPlaying(timer === null) });
  const speedButton = h(
    "button",
    { class: "icon-button", title: "Speed", onclick: changeSpeed },
    `${speed}×`,
  );
  const slider = h("input", {
    type: "range",
    max: last,
    "aria-label": "Time",
    oninput: () => pauseAt(slider.valueAsNumber),
  });

  signal.addEventListener("abort", () => clearInterval(timer));
  seek(0);
  setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  return h(
    "div",
    { class: "row transport" },
    stepper(`Previous ${noun}`, "back", previous),
    toggle,
    stepper(`Next ${noun}`, "forward", next),
    slider,
    speedButton,
  );
}
