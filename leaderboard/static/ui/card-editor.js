// The sheet on which a player writes and signs their card, or deletes it.

import { currentSigner, onSignerChange } from "./account.js";
import { TAG_RULE, cardFaults, cleanCard, deleteCard, saveCard } from "./cards.js";
import { h, show } from "./dom.js";
import { rememberFocus } from "./focus.js";
import { HIDDEN, hiddenNotice } from "./hidden.js";
import { isOnPortal, showInKeeper } from "./keeper.js";
import { cardChanged, currentPlayer, refreshMe } from "./me.js";
import { playerCard } from "./player.js";
import { openSheet } from "./sheet.js";
import { site } from "./site.js";
import { toast } from "./toast.js";

const COLOURS = {
  Sky: "#4da3ff",
  Mint: "#4fe0b0",
  Gold: "#ffd166",
  Coral: "#ff7a6b",
  Pink: "#ff8ad4",
  Violet: "#a98bff",
};

export const editCard = () => openEditor(false);

export const changeName = () => openEditor(true);

/** What the button that opens the editor says. @param {{card: object | null, hidden?: string, unknown?: boolean}} me */
export const editLabel = ({ card, hidden, unknown }) => (unknown ? "Your card" : card || hidden === "held" ? "Edit card" : "Make a card");

/** An empty form would invite the player to write over a card that only failed to load. */
async function openEditor(nameOnly) {
  if (currentSigner()?.guest && isOnPortal()) {
    await showInKeeper(nameOnly ? "name" : "card");
    await refreshMe();
    return cardChanged(currentPlayer());
  }
  if (currentPlayer()?.unknown) await refreshMe();
  const me = currentPlayer();
  if (me?.unknown) toast("Your card did not load. Try again in a moment.");
  else if (me) showEditor(me, nameOnly);
}

function showEditor(me, nameOnly) {
  const noun = nameOnly ? "name" : "card";
  const tag = h("input", {
    name: "tag",
    value: me.card?.tag ?? me.name,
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
  const save = h("button", { class: "button primary" }, site.wallets && !(nameOnly && me.guest) ? "Sign and save" : "Save");
  const remove = h("button", { class: "button", type: "button", onclick: askToDelete }, "Delete my card");
  const card = () => cleanCard({ tag: tag.value, colour: colour.value, motto: motto.value });

  function update() {
    const faults = cardFaults(card());
    tag.setCustomValidity(faults.tag);
    motto.setCustomValidity(faults.motto);
    show(preview, playerCard({ ...me, namesake: false, card: { ...card(), tag: card().tag || "Your name" } }));
  }

  function submit(event) {
    event.preventDefault();
    send(saveCard, `Your ${noun} is saved.`);
  }

  function askToDelete() {
    const confirm = () => (question.close(), send(deleteCard, "Your card is deleted."));
    const question = openSheet(
      "Delete your card?",
      h("p", { class: "muted" }, "Your name, colour and motto leave the site. Your scores stay."),
      h("button", { class: "button primary", onclick: () => question.close() }, "Keep it"),
      h("button", { class: "button", onclick: confirm }, "Delete it"),
    );
  }

  async function send(change, done) {
    const [signer, returnFocus] = [currentSigner(), rememberFocus()];
    save.disabled = remove.disabled = true;
    show(failure);
    try {
      await signer.introduce();
      const profile = await change(signer, card());
      cardChanged(profile);
      sheet.close();
      toast(profile.hidden && change === saveCard ? HIDDEN[profile.hidden] : done);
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
    nameOnly ? "Your name" : "Your player card",
    h(
      "form",
      { class: "stack", oninput: update, onsubmit: submit },
      hiddenNotice(me),
      !nameOnly && preview,
      h("label", { class: "field" }, nameOnly || !site.wallets ? "Name" : "Tag", tag, h("small", null, TAG_RULE)),
      !nameOnly && [
        h("div", { class: "field", role: "group", "aria-label": "Colour" }, "Colour", h("div", { class: "row" }, swatches, colour)),
        h("label", { class: "field" }, "Motto", motto),
      ],
      failure,
      save,
      !nameOnly && (me.card || me.hidden) && remove,
    ),
  );
  sheet.closed.then(onSignerChange(sheet.close));
  update();
  if (nameOnly) tag.select();
}
