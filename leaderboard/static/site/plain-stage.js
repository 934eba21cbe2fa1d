// The matches of a game folder that has no page: its view as a picture, and its moves as buttons.

import { h, show } from "../ui/dom.js";
import { matchDefinition, withComputer } from "../sdk/live/folder.js";
import { openMatches } from "../sdk/live/game.js";
import { drawView } from "../sdk/replay/view.js";

const MOST_BUTTONS = 60;

/** @param {import("../sdk/types.js").GameDefinition} folder */
export async function plainLobby(folder) {
  const game = await openMatches(await withComputer(matchDefinition(folder)));
  const picture = h("div", { class: "view panel", tabindex: 0, role: "group", "aria-label": "The game" });
  const choices = h("div", { class: "row fill" });
  const field = h("input", { name: "numbers", autocomplete: "off", required: true });
  const complaint = h("p", { class: "notice bad", role: "alert" });
  const form = h("form", { class: "stack tight" }, h("label", { class: "field" }, "Your move's numbers", field), h("button", { class: "button primary" }, "Play"));

  /** @param {import("../sdk/live/matches.js").Match} match */
  function onMatch(match) {
    /** @param {readonly number[]} numbers */
    async function play(numbers) {
      const rule = await match.play(numbers);
      show(complaint, rule && `That move was refused: ${rule.replaceAll("_", " ")}.`);
      if (!rule) form.reset();
    }
    form.onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      play((field.value.match(/-?\d+/g) ?? []).map(Number));
    };
    show(complaint);
    match.onChange(({ view, state, legal, myTurn }) => {
      const buttons = legal && legal.length <= MOST_BUTTONS ? legal : null;
      show(picture, drawView(view ?? state));
      const button = (/** @type {number[]} */ numbers) => h("button", { class: "button slim", onclick: () => play(numbers) }, numbers.join(" "));
      if (choices.dataset.drawn !== JSON.stringify(buttons)) show(choices, buttons?.map(button));
      choices.dataset.drawn = JSON.stringify(buttons);
      form.hidden = !myTurn || buttons !== null;
    });
  }

  return h("div", { class: "narrow" }, game.lobby(onMatch, { stage: h("div", { class: "stack tight" }, picture, choices, form, complaint) }));
}
