// The offer to play the same opponent again. It says whether they want to or have left, and takes watchers along.

import { h } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { attendWait, stopWait, waitAt } from "../../ui/wait.js";
import { isArranged } from "./origins.js";
import { failureNotice, passButton, say, shrugOffDoubleTap } from "./parts.js";
import { rematchWish, wish } from "./wishes.js";

/**
 * Gives null where a tournament chooses the opponents, or the game takes no new matches.
 * @param {import("./types.js").Meeting} meeting
 * @param {AbortSignal} signal
 */
export function rematchOffer(meeting, signal) {
  const { game, id } = meeting;
  if (isArranged(meeting.state) || game.manifest.archived) return null;
  const { route } = rematchWish(id);
  const [news, failure] = [h("p", { class: "rematch-news", role: "status" }), failureNotice()];
  const offer = passButton({ kind: "primary", failure, act: () => press(() => wish(game, rematchWish(id))) }, "Rematch");
  const cancel = h("button", { class: "button", onclick: () => press(stopWait) }, "Cancel the offer");
  const follow = h("a", { class: "button primary" });
  const buttons = h("div", { class: "stack" }, offer, cancel, follow);
  let trouble = "";
  /** A watcher is taken along only to a rematch that begins while they look on, so that Back stays here. */
  let sawNone = false;

  /** @param {() => void} act */
  function press(act) {
    act();
    shrugOffDoubleTap(buttons);
    draw();
    (cancel.hidden ? offer : cancel).focus({ preventScroll: true });
  }

  function draw() {
    const { state, rematch, connected } = meeting;
    const [seat, next] = [state.seat, rematch?.match_id];
    const isOn = rematch?.status === "ready_check" || rematch?.status === "playing";
    if (seat === null && isOn && sawNone) location.hash = `#/match/${next}`;
    sawNone ||= rematch !== null && !next;
    const offered = waitAt(game.routes, route) !== null;
    follow.hidden = !next;
    follow.href = `#/match/${next}`;
    say(follow, isOn ? "Go to the rematch" : "See the rematch");
    offer.hidden = seat === null || offered || Boolean(next);
    cancel.hidden = !offered || Boolean(next);
    if (seat === null || next) return say(news, "");
    const rival = playerName(state.players[1 - seat]);
    const wants = connected && Boolean(rematch?.waiting[1 - seat]);
    const hasLeft = connected && !wants && !state.present[1 - seat];
    offer.classList.toggle("primary", !hasLeft);
    news.classList.toggle("wanted", wants);
    const waiting = offered ? trouble || `${history.state?.note ?? "Rematch offered."} Waiting for ${rival}…` : "";
    say(news, hasLeft ? `${rival} has left.` : waiting || (wants ? `${rival} wants a rematch.` : ""));
  }

  attendWait(
    game.routes,
    route,
    {
      trouble(text) {
        trouble = text;
        draw();
      },
      found: (matchId) => (location.hash = `#/match/${matchId}`),
      ended(_reason, detail) {
        say(failure, detail);
        draw();
      },
    },
    signal,
  );
  meeting.changes.addEventListener("change", draw, { signal });
  draw();
  return [buttons, failure, news];
}
