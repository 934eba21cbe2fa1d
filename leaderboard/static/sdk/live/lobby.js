// The screens of a wait: for anyone, or for the other end of an invitation.

import { notificationOffer } from "../../ui/call-back.js";
import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/loaded.js";
import { passWallet } from "../../ui/pass.js";
import { playerCard, playerName } from "../../ui/player.js";
import { go } from "../../ui/router.js";
import { copyText, shareLink } from "../../ui/share.js";
import { attendWait, stopWait, waitAt } from "../../ui/wait.js";
import { withdraw } from "./invitations.js";
import { whoIsOnline } from "./online.js";
import { deadEnd, failureNotice, idIn, lobbyFrame, passButton, say, sharedAddress, shrugOffDoubleTap } from "./parts.js";
import { ANYONE, friendWish, sitDown, wish } from "./wishes.js";
import { ARCHIVED, minutes } from "./wording.js";

/** @typedef {import("./types.js").PageGame} PageGame */
/** @typedef {import("./types.js").Visit} Visit */
/** @typedef {import("./wishes.js").Wish} Wish */

const ASKED_FIRST = "Nothing starts until you both say that you are ready.";
const NO_INVITATION = "This invitation has been withdrawn or has run out, or its link is cut short. Ask for a new one.";

/** @param {PageGame} game @param {Visit} visit */
export function findScreen(game, { signal }) {
  const wait = waitAt(game.routes, ANYONE.route);
  if (!wait) return offer(game, ANYONE, "Find an opponent", h("h1", null, "Ready for a match?"));
  const time = h("p", { class: "waited", role: "timer", "aria-label": "Time waited" });
  const tick = () => say(time, minutes(Math.floor((Date.now() - wait.since) / 1000) * 1000));
  const ticking = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
  tick();
  return waiting(game, ANYONE, { signal }, [h("h1", null, "Looking for an opponent"), time, whoIsOnline(game, signal)]);
}

/** @param {PageGame} game @param {Visit} visit */
export function joinScreen(game, { argument, signal }) {
  const id = idIn(argument);
  if (!id) return noInvitation(game);
  const wanted = friendWish(id);

  /** @param {{inviter: import("./types.js").Player, match_id?: string}} invitation */
  const draw = ({ inviter, match_id }) => {
    if (signal.aborted) return null;
    if (match_id) return enterMatch(match_id);
    if (inviter.wallet === passWallet()) {
      wish(game, wanted);
      return waiting(game, wanted, { signal, onCancel: () => withdraw(game, id) }, sharing(game, id));
    }
    const name = playerName(inviter);
    const card = h("div", { class: "panel" }, playerCard(inviter));
    if (!waitAt(game.routes, wanted.route)) return offer(game, wanted, "Take the seat", h("h1", null, `${name} invites you`), card);
    const hint = h("p", { class: "muted" }, `They need to be on this site too. ${ASKED_FIRST}`);
    return waiting(game, wanted, { signal }, [h("h1", null, `Waiting for ${name}`), hint]);
  };
  return loaded(`${game.routes}/invitations/${id}`, draw, { failed: () => noInvitation(game) });
}

/** @param {string} id */
const enterMatch = (id) => location.replace(`#/match/${id}`);

/** @param {PageGame} game */
const noInvitation = (game) => deadEnd(game, "No invitation here", NO_INVITATION);

/** @param {PageGame} game @param {Wish} wanted @param {string} label @param {...Element} intro */
function offer(game, wanted, label, ...intro) {
  if (game.manifest.archived) return deadEnd(game, "Archived", ARCHIVED);
  const failure = failureNotice();
  return lobbyFrame(
    game,
    false,
    intro,
    h("p", { class: "muted" }, game.screens.terms),
    passButton({ kind: "primary", failure, act: () => sitDown(game, wanted) }, label),
    failure,
    game.screens.help && h("a", { class: "button", href: "#/help" }, "How to play"),
  );
}

/**
 * @param {PageGame} game
 * @param {Wish} wanted
 * @param {{signal: AbortSignal, onCancel?: () => void}} how
 * @param {Element[]} intro
 */
function waiting(game, wanted, { signal, onCancel }, intro) {
  const trouble = h("p", { class: "notice", role: "status" });
  const note = h("p", { class: "notice", role: "status" }, history.state?.note);

  function cancel() {
    stopWait();
    onCancel?.();
    location.replace("#/");
  }

  /** @type {import("../../ui/wait.js").Attendant} */
  const attendant = {
    trouble: (text) => say(trouble, text),
    found: enterMatch,
    ended: (reason, detail) => (reason === "no_pass" ? go(wanted.path) : show(screen, deadEnd(game, wanted === ANYONE ? "No match just now" : "No invitation here", detail))),
  };
  attendWait(game.routes, wanted.route, attendant, signal);
  const meanwhile = game.computer && h("a", { class: "button", href: "#/computer" }, "Play the computer meanwhile");
  const cancelButton = h("button", { class: "button", onclick: cancel }, "Cancel");
  const screen = h("div", null, lobbyFrame(game, true, trouble, note, intro, meanwhile, cancelButton, notificationOffer()));
  shrugOffDoubleTap(screen);
  return screen;
}

/** @param {PageGame} game @param {string} id */
function sharing(game, id) {
  const link = `${sharedAddress(game)}#/join/${id}`;
  const share = () => shareLink(link, `Play ${game.manifest.title}`);
  return [
    h("h1", null, "Send this link"),
    h("p", { class: "muted" }, `You are called when your friend sits down. ${ASKED_FIRST}`),
    h("code", { class: "panel" }, link),
    h(
      "div",
      { class: "row fill" },
      h("button", { class: "button primary", onclick: share }, icon("share"), "Share"),
      h("button", { class: "button", onclick: () => copyText(link, "Link") }, icon("copy"), "Copy"),
    ),
  ];
}
