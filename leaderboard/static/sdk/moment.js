// The parts that the end of every round and match has: its news, a cheer, and a way to share it.
//
// Each keeps its size whatever it comes to say, so that no button moves under a finger.

import { h, show } from "../ui/dom.js";
import { shareText } from "../ui/share.js";
import { playSound } from "../ui/sound.js";

const SPARKS = 18;
const SPARK_COLOURS = ["gold", "mint", "blue", "coral"];

/** @param {HTMLElement} place Of class "news". @param {import("./news.js").News} news */
export function showNews(place, news) {
  const { title, isGood, hint, rival } = news;
  const key = JSON.stringify(news);
  if (place.dataset.shown === key) return false;
  place.dataset.shown = key;
  const next = rival ? [h("span", null, "Next to beat: "), h("bdi", null, rival.name), h("span", null, `, ${rival.figure}`)] : hint;
  show(place, title && [h("strong", { class: isGood ? "good" : null }, title), h("p", null, next)]);
  return true;
}

/** With reduced motion the sparks never show. @param {HTMLElement} over @param {"win" | "loss" | "end"} how */
export function cheer(over, how) {
  playSound(how);
  if (how !== "win") return;
  const spark = (/** @type {unknown} */ _, /** @type {number} */ number) =>
    h("i", {
      style: {
        "--turn": `${number / SPARKS}turn`,
        "--reach": `${50 + ((number * 37) % 70)}px`,
        background: `var(--${SPARK_COLOURS[number % SPARK_COLOURS.length]})`,
      },
    });
  over.querySelector(":scope > .sparks")?.remove();
  over.append(h("div", { class: "sparks", "aria-hidden": "true" }, Array.from({ length: SPARKS }, spark)));
}

/** @param {() => [text: string, url: string]} message @param {string} [look] @returns {HTMLButtonElement} */
export const shareButton = (message, look = "") =>
  h("button", { class: `button ${look}`, onclick: () => shareText(message().join("\n"), "Result") }, "Share");
