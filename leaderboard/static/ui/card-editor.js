// The sheet on which a player writes and signs their card, or deletes it.

import { currentSigner, onSignerChange } from "./account.js";
import { TAG_RULE, cardFaults, cleanCard, deleteCard, saveCard } from "./cards.js";
import { h, show } from "./dom.js";
import { rememberFocus } from "./focus.js";
import { HIDDEN, hiddenNotice } from "./hidden.js";
import { currentPlayer, refreshMe } from "./me.js";
import { playerCard } from "./player.js";
import { openSheet } from "./sheet.js";
import { toast } from "./toast.js";

const COLOURS = {
  Sky: "#4da3ff",
  Mint: "#4fe0b0",
  Gold: "#ffd166",
  Coral: "#ff7a6b",
  Pink: "#ff8ad4",
  Violet: "#a98bff",
};

export function editCard() {
  const me = currentPlayer();
  const tag = h("input", {
    name: "tag",
    value: me.card?.tag,
    required: true,
    dir: "auto",
    autocomplete: "nickname",
    autocapitalize: "off",
  });
  const colour = h("input", {
    type: "color",
    value: me.card?.colour ?? COLOURS.Sky,
    "aria-label": "Any colour",
  });
  const motto = h("input", { name: "motto", value: me.card?.motto, dir: "auto", autocomplete: "off" });
  const preview = h("div", { class: "panel" });
  const failure = h("p", { class: "notice bad", role: "alert" });
  const save = h("button", { class: "button primary" }, "Sign and save");
  const remove = h(
    "button",
    { class: "button", type: "button", onclick: () => send(deleteCard, "Your card is deleted.") },
    "Delete my card",
  );
  const card = () => cleanCard({ tag: tag.value, colour: colour.value, motto: motto.value });

  function update() {
    const faults = cardFaults(card());
    tag.setCustomValidity(faults.tag);
    motto.setCustomValidity(faults.motto);
    show(preview, playerCard({ ...me, card: { ...card(), tag: card().tag || "Your tag" } }));
  }

  function submit(event) {
    event.preventDefault();
    send(saveCard, "Your card is saved.");
  }

  async function send(change, done) {
    const [signer, returnFocus] = [currentSigner(), rememberFocus()];
    save.disabled = remove.disabled = true;
    show(failure);
    try {
      await signer.introduce();
      const { hidden } = await change(signer, card());
      await refreshMe();
      sheet.close();
      toast(hidden && change === saveCard ? HIDDEN[hidden] : done);
    } catch (error) {
      show(failure, error.message);
      failure.scrollIntoView({ block: "nearest" });
      save.disabled = remove.disabled = false;
      returnFocus();
    }
  }

  const swatches = Object.entries(COLOURS).map(([name, value]) => {
    const onclick = () => update((colour.value = value));
    return h("button", {
      type: "button",
      class: "swatch",
      "aria-label": name,
      style: { background: value },
      onclick,
    });
  });
  const sheet = openSheet(
    "Your player card",
    h(
      "form",
      { class: "stack", oninput: update, onsubmit: submit },
      hiddenNotice(me),
      preview,
      h("label", { class: "field" }, "Tag", tag, h("small", null, TAG_RULE)),
      h(
        "div",
        { class: "field", role: "group", "aria-label": "Colour" },
        "Colour",
        h("div", { class: "row" }, swatches, colour),
      ),
      h("label", { class: "field" }, "Motto", motto),
      failure,
      save,
      (me.card || me.hidden) && remove,
    ),
  );
  sheet.closed.then(onSignerChange(sheet.close));
  update();
}
