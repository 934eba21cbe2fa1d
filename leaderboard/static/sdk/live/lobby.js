// Waiting for an opponent: anyone, the other end of an invitation, or the last one again.

import { siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/loaded.js";
import { passWallet } from "../../ui/pass.js";
import { playerCard, playerName } from "../../ui/player.js";
import { go } from "../../ui/router.js";
import { copyText, shareLink } from "../../ui/share.js";
import { notificationOffer } from "../../ui/call-back.js";
import { openConnection } from "./connection.js";
import { withdraw } from "./invitations.js";
import { deadEnd, failureNotice, idIn, lobbyFrame, passButton, say } from "./parts.js";

/** @typedef {import("./types.js").MatchGame} MatchGame */
/** @typedef {import("./types.js").Visit} Visit */

const ASKED_FIRST = "Nothing starts until you both say that you are ready.";
const NO_INVITATION = "This invitation has been withdrawn or has run out, or its link is cut short. Ask for a new one.";

/**
 * The wish to play is kept in the tab's history: a reload keeps it, and a link from someone else cannot.
 * With a `note`, the player is back from a match that was called off, and the wait takes its place there.
 * @param {string} path
 * @param {string} [note]
 */
export function sitDown(path, note) {
  const record = note || location.hash === `#/${path}` ? "replaceState" : "pushState";
  history[record]({ seated: true, note }, "", `#/${path}`);
  go(path);
}

/**
 * @param {MatchGame} game
 * @param {Visit} visit
 */
export function findScreen(game, { signal }) {
  if (!history.state?.seated) return offer(game, "find", "Find an opponent", h("h1", null, "Ready for a match?"));
  const intro = [h("h1", null, "Looking for an opponent"), h("p", { class: "muted" }, ASKED_FIRST)];
  return waiting(game, { path: "find", route: "lobby", signal }, intro);
}

/**
 * @param {MatchGame} game
 * @param {Visit} visit
 */
export function joinScreen(game, { argument, signal }) {
  const id = idIn(argument);
  if (!id) return noInvitation(game);
  const wait = { path: `join/${id}`, route: `lobby/${id}`, signal };

  /** @param {{inviter: import("./types.js").Player, match_id?: string}} invitation */
  const draw = ({ inviter, match_id }) => {
    if (signal.aborted) return null;
    if (match_id) return enterMatch(match_id);
    const [name, seated] = [playerName(inviter), history.state?.seated];
    if (inviter.wallet === passWallet())
      return waiting(game, { ...wait, onCancel: () => withdraw(game, id) }, sharing(game, id));
    const card = h("div", { class: "panel" }, playerCard(inviter));
    if (!seated) return offer(game, wait.path, "Take the seat", h("h1", null, `${name} invites you`), card);
    const hint = h("p", { class: "muted" }, `They need to have this link open too. ${ASKED_FIRST}`);
    return waiting(game, wait, [h("h1", null, `Waiting for ${name}`), hint]);
  };
  return loaded(`${game.routes}/invitations/${id}`, draw, { failed: () => noInvitation(game) });
}

/**
 * @param {MatchGame} game
 * @param {Visit} visit Its argument is the match that has ended.
 */
export function rematchScreen(game, { argument, signal }) {
  const id = idIn(argument);
  if (!id) return noInvitation(game);
  const path = `rematch/${id}`;
  if (!history.state?.seated) return offer(game, path, "Rematch", h("h1", null, "Once more?"));
  const hint = h("p", { class: "muted" }, `Your opponent needs to press Rematch too. ${ASKED_FIRST}`);
  return waiting(game, { path, route: `matches/${id}/rematch/lobby`, signal }, [h("h1", null, "Waiting for a rematch"), hint]);
}

/** @param {string} id */
const enterMatch = (id) => location.replace(`#/match/${id}`);

/** @param {MatchGame} game */
const noInvitation = (game) => deadEnd(game, "No invitation here", NO_INVITATION);

/**
 * @param {MatchGame} game
 * @param {string} path
 * @param {string} label
 * @param {...Element} intro
 */
function offer(game, path, label, ...intro) {
  const failure = failureNotice();
  return lobbyFrame(
    game,
    false,
    intro,
    h("p", { class: "muted" }, game.match.terms),
    passButton({ kind: "primary", failure, act: () => sitDown(path) }, label),
    failure,
    h("a", { class: "button", href: "#/help" }, "How to play"),
  );
}

/**
 * @param {MatchGame} game
 * @param {{path: string, route: string, signal: AbortSignal, onCancel?: () => void}} wait `path` is the screen's.
 * @param {Element[]} intro
 */
function waiting(game, { path, route, signal, onCancel }, intro) {
  const trouble = h("p", { class: "notice", role: "status" });
  const note = h("p", { class: "notice", role: "status" }, history.state?.note);

  function cancel() {
    onCancel?.();
    location.replace("#/");
  }

  /** @param {{reason: string, detail: string}} refused */
  function refusal({ reason, detail }) {
    if (reason === "not_found") return show(screen, deadEnd(game, "No invitation here", detail));
    if (reason !== "no_pass") return say(trouble, detail);
    history.replaceState(null, "");
    go(path);
  }

  openConnection(game, route, {
    signal,
    on: {
      refusal,
      welcome: () => say(trouble, ""),
      down: (text) => say(trouble, text),
      found: ({ match_id }) => enterMatch(match_id),
    },
  });
  const cancelButton = h("button", { class: "button", onclick: cancel }, "Cancel");
  const screen = h("div", null, lobbyFrame(game, true, trouble, note, intro, notificationOffer(), cancelButton));
  return screen;
}

/**
 * @param {MatchGame} game
 * @param {string} id
 */
function sharing(game, id) {
  const link = siteUrl(`${game.match.page}#/join/${id}`);
  const share = () => shareLink(link, `Play ${game.manifest.title}`);
  return [
    h("h1", null, "Send this link"),
    h("p", { class: "muted" }, `Then come back here. ${ASKED_FIRST}`),
    h("code", { class: "panel" }, link),
    h(
      "div",
      { class: "row fill" },
      h("button", { class: "button primary", onclick: share }, icon("share"), "Share"),
      h("button", { class: "button", onclick: () => copyText(link, "Link") }, icon("copy"), "Copy"),
    ),
  ];
}
