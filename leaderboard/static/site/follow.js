// Where a friend's link leads: #/follow/PLAYER. Opening it follows nobody until the reader says so.

import { currentSigner } from "../ui/account.js";
import { actionButton } from "../ui/actions.js";
import { h, show } from "../ui/dom.js";
import { openFriends, playerOfLink } from "../ui/friend-controls.js";
import { follow, isFollowed, onFriendsChange } from "../ui/friends.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loaded.js";
import { playerCard } from "../ui/player.js";

/** @param {{argument: string, signal: AbortSignal}} visit */
export function followScreen({ argument, signal }) {
  /** @param {import("../ui/ranking.js").Player} player */
  function offer(player) {
    const { button, failure } = actionButton("primary", async () => follow(player), icon("star"), "Follow");
    const state = h("p", { class: "notice good", role: "status" });
    function update() {
      const isOwn = player.wallet === currentSigner()?.address;
      button.hidden = isOwn || isFollowed(player.wallet);
      show(state, button.hidden && (isOwn ? "This is your own link. Send it to a friend." : "You follow this player. On any board, choose Friends only."));
    }
    onFriendsChange(update, signal);
    update();
    return h("div", { class: "panel stack" }, playerCard(player), button, state, failure);
  }
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", null, "Follow a friend"),
    loaded(() => playerOfLink(argument), offer),
    h("div", { class: "row fill" }, h("button", { class: "button", onclick: openFriends }, "Your friends"), h("a", { class: "button", href: "#/" }, "Games")),
  );
}
