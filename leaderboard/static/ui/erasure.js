// "Delete my data": what it does, a confirmation, and the signed request.

import { SavedRound } from "./saved-rounds.js";
import { currentSigner, onSignerChange, signOut } from "./account.js";
import { signAndPost } from "./cards.js";
import { h, show } from "./dom.js";
import { keepGuestSeed } from "./guest.js";
import { isOnPortal, showInKeeper } from "./keeper.js";
import { currentPlayer } from "./me.js";
import { playerCard } from "./player.js";
import { openSheet } from "./sheet.js";

const EFFECTS = [
  "Your card, scores, replays and ratings leave this site, and you leave any tournament that you are in.",
  "Your opponents keep their matches, against “a deleted player”.",
  "Copies that others have saved stay, as do the site's backups. So does your address, if it is in the older part of the site's public log.",
];

/** @param {string} audience @param {number} signedAt */
const message = (audience, signedAt) =>
  `Delete all my data on ${audience} at ${signedAt}. This cannot be undone. No transaction, no fee.`;

export function deleteMyData() {
  const signer = currentSigner();
  if (signer.guest && isOnPortal()) return void showInKeeper("erase").then((isGone) => isGone && (forgetHere(signer), location.reload()));
  const failure = h("p", { class: "notice bad", role: "alert", hidden: true });
  const sure = h("input", { type: "checkbox", onchange: () => (confirm.disabled = !sure.checked) });
  const confirm = h("button", { class: "button primary", disabled: true, onclick: send }, "Delete my data for good");
  const sheet = openSheet(
    "Delete your data?",
    h("div", { class: "panel" }, playerCard(currentPlayer())),
    EFFECTS.map((effect) => h("p", { class: "small" }, effect)),
    signer.guest && h("p", { class: "small" }, "This browser forgets your guest key too."),
    h("label", { class: "row" }, sure, "I know that this cannot be undone"),
    failure,
    confirm,
    h("button", { class: "button", onclick: () => sheet.close() }, "Keep my data"),
  );
  const stopFollowing = onSignerChange(sheet.close);
  sheet.closed.then(stopFollowing);

  async function send() {
    confirm.disabled = sure.disabled = failure.hidden = true;
    try {
      await signAndPost(signer, "/api/erasures", {}, message);
    } catch (error) {
      show(failure, /** @type {Error} */ (error).message);
      confirm.disabled = sure.disabled = failure.hidden = false;
      return failure.scrollIntoView({ block: "nearest" });
    }
    stopFollowing();
    forgetHere(signer);
    // What the page has on show may still name the player.
    sheet.closed.then(() => location.reload());
    sheet.fill(
      h("p", { class: "notice good", role: "status" }, "Your data is deleted."),
      h("button", { class: "button", onclick: () => sheet.close() }, "Done"),
    );
  }
}

/** A round that is yet to be posted would put the player back on a board. @param {{address: string, guest: boolean}} signer */
function forgetHere({ address, guest }) {
  for (const saved of SavedRound.all()) if (saved.head?.wallet === address) saved.remove();
  if (currentSigner()?.address !== address) return;
  signOut();
  if (guest) keepGuestSeed(null);
}
