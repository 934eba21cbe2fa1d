// The moment before one of an event's tries, which is spent only on a tap.

import { ask, eventUrl } from "../../../../static/site/competitions/requests.js";
import { watched } from "../../../../static/site/competitions/watched.js";
import { PHASES } from "../../../../static/site/competitions/wording.js";
import { optionsOf, tries } from "../../../../static/site/events/wording.js";
import { h } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { rankedButton } from "../parts.js";

/** @param {import("../../../../static/site/events/types.js").Asked} asked */
export function eventScreen({ argument, signal }) {
  const start = rankedButton("Start a try", () => ({}), { event: argument });

  /** @param {import("../../../../static/site/events/types.js").SiteEvent} event */
  function draw(event) {
    const left = event.you ? `${tries(event.you.tries_left)} left` : `${tries(event.tries)} each`;
    return [
      h("h1", null, h("bdi", null, event.title)),
      h("p", { class: "tagline" }, [PHASES[event.phase], ...optionsOf(event), left].join(" · ")),
      h("p", { class: "muted" }, "A try is spent as it starts, even if you leave it. The round begins 3 seconds later."),
      event.phase === "running" && [start.button, start.failure],
      h("a", { class: "quiet-link", href: "#/how" }, icon("help"), "How to play"),
    ];
  }

  const load = () => ask(`/api/events/${encodeURIComponent(argument || "-")}`);
  return h(
    "div",
    { class: "stack narrow" },
    watched({ load, draw, moments: (event) => [event.starts_at, event.ends_at], heading: "Event", signal }).element,
    h("a", { class: "quiet-link", href: eventUrl(argument) }, icon("back"), "See the event"),
  );
}
