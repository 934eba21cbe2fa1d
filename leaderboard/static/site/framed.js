// The page around a game whose own page is unchanged, at /games/{name}/.

import { h, show } from "../ui/dom.js";
import { mountHeader } from "../ui/header.js";
import { loaded } from "../ui/loaded.js";
import { loadPage } from "../sdk/framed/definition.js";
import { openGame } from "../sdk/game.js";
import { followInPlace } from "../sdk/portal/in-place.js";
import { Cabinet } from "./framed-cabinet.js";
import { DevChecks } from "./framed-dev.js";

/** @typedef {import("../sdk/index.js").Round<import("../sdk/framed/types.js").FrameState>} Round */

/** A game that reloads itself as it starts must not keep the page busy. */
const RELOAD_GAP_MS = 500;

const name = location.pathname.split("/").slice(-3, -1).join("/");

async function load() {
  const definition = await loadPage(name);
  return { stage: definition.stage, game: await openGame(definition) };
}

/** @param {Awaited<ReturnType<typeof load>>} loaded */
function draw({ stage, game }) {
  const cabinet = new Cabinet(game, stage);
  const dev = stage.source.dev ? new DevChecks(game) : null;
  /** The practice that follows a game's own reload. The menu stays with the round before, which may be still to post. @type {Round | null} */
  let afterwards = null;
  let shows = 0;

  /** @param {Round} round */
  function showRound(round) {
    const thisShow = ++shows;
    if (round !== afterwards) afterwards?.leave();
    cabinet.show(round);
    dev?.watch(round);
    let hasLeft = false;
    round.onChange(({ state }) => {
      if (state.frame !== "left" || hasLeft) return;
      hasLeft = true;
      setTimeout(() => thisShow === shows && practiseAfter(round, thisShow), RELOAD_GAP_MS);
    });
  }

  /** @param {Round} round @param {number} thisShow */
  async function practiseAfter(round, thisShow) {
    const next = await game.practice(round.options, { event: null }).catch(() => null);
    if (!next || thisShow !== shows) return next?.leave();
    afterwards?.leave();
    showRound((afterwards = next));
  }

  const menu = game.menu(showRound, { stage: cabinet.element, practice: true });
  return h("div", { class: "framed" }, cabinet.element, h("div", { class: "stack" }, dev?.element, menu));
}

document.addEventListener("click", followInPlace);
await mountHeader();
show(document.querySelector("main"), loaded(load, draw));
