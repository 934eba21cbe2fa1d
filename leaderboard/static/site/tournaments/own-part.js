// Where the player stands in a tournament, and what they can do next.

import { confirm, slimButton } from "../competitions/maker.js";
import { actionButton, send, siteNow } from "../competitions/requests.js";
import { localTime } from "../competitions/wording.js";
import { notificationOffer } from "../../ui/call-back.js";
import { allowSound } from "../../ui/sound.js";
import { h } from "../../ui/dom.js";
import { playerName } from "../../ui/player.js";
import { openSheet } from "../../ui/sheet.js";
import { gameUrl } from "../../ui/tournaments/games.js";
import { entrantOf, wentThrough } from "./results.js";
import { ordinal } from "../../ui/tournaments/wording.js";

/** @typedef {import("../../ui/tournaments/types.js").Tournament} Tournament */
/** @typedef {import("../../ui/tournaments/types.js").Entrant} Entrant */

const REMOVED = "You have been removed from this tournament.";

const note = (/** @type {unknown} */ text, tone = "") => h("p", { class: `notice ${tone}` }, text);

export class OwnPart {
  /** @type {Map<string, Element[]>} They outlive a redrawing, with whatever they have said went wrong. */
  #buttons = new Map();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Tournament} tournament With the pairings of its latest round. @param {string | undefined} wallet */
  draw(tournament, wallet) {
    const me = tournament.entrants.find((each) => each.wallet === wallet);
    if (me?.status === "removed") return note(REMOVED, "bad");
    if (tournament.phase === "coming") return this.#beforeTheStart(tournament, me);
    if (!me || !tournament.standings.length) return null;
    if (!me.seed) return note("You had not checked in by the start, so you were not paired.");
    if (tournament.phase === "running") return this.#underWay(tournament, me);
    const place = tournament.standings.find((row) => row.wallet === wallet)?.place;
    return tournament.phase === "finished" && place && note(`You finished ${ordinal(place)} of ${tournament.players}.`, "good");
  }

  /** @param {Tournament} tournament @param {Entrant | undefined} me */
  #beforeTheStart({ id, check_in_at, players, capacity }, me) {
    const isOpen = siteNow() >= check_in_at;
    const button = (/** @type {string} */ label, /** @type {string} */ path, kind = "primary") => this.#button(kind, label, `/api/tournaments/${id}/${path}`);
    if (!me) return players < capacity ? button(isOpen ? "Sign up and check in" : "Sign up", "sign-ups") : note("Every place is taken.");
    const leave = button("Withdraw", "withdrawals", "slim");
    if (me.status === "checked_in") {
      return [note("You are checked in. Keep any page of this site open, and it calls you to your match.", "good"), notificationOffer("Notify me of my matches"), leave];
    }
    if (isOpen) return [note("You are signed up. Check in before the start, or you are not paired."), button("Check in", "check-ins"), leave];
    return [note(`You are signed up. Come back to check in from ${localTime(check_in_at)}.`, "good"), leave];
  }

  /** @param {Tournament} tournament @param {Entrant} me */
  #underWay(tournament, { wallet, status }) {
    const { id, format, round, rounds, pairings } = tournament;
    const own = pairings.findLast((each) => each.first === wallet || each.second === wallet);
    const isOpen = own && own.stage !== "over";
    if (status === "withdrawn" && own?.stage !== "playing") return note("You are withdrawn: you asked to be, or you missed two games in a row. Your results stand.");
    if (format === "knockout" && own && !isOpen && wentThrough(tournament, own) !== wallet) return note("You are out. You can watch the rest here.");
    const warning = "You are paired no more, and you lose any game that you have not begun. Your results stand.";
    const withdrawal = { warning, label: "Yes, withdraw", path: `/api/tournaments/${id}/withdrawals`, changed: this.#changed };
    const leave = slimButton("Withdraw", () => confirm(openSheet("Withdraw?"), withdrawal));
    if (isOpen) return [ownGame(tournament, own, wallet), status !== "withdrawn" && leave];
    if (round === rounds) return note("You have played your last game. The podium follows when all have.", "good");
    return [note(`${own?.second === null ? "You have a bye. " : ""}You are called when the next round is paired.`, "good"), leave];
  }

  /** @param {string} kind @param {string} label @param {string} path */
  #button(kind, label, path) {
    if (!this.#buttons.has(label)) {
      const act = async () => {
        allowSound();
        await send(path).finally(this.#changed);
      };
      const { button, failure } = actionButton(kind, act, label);
      this.#buttons.set(label, [button, failure]);
    }
    return this.#buttons.get(label);
  }
}

/** @param {Tournament} tournament @param {import("../../ui/tournaments/types.js").Pairing} pairing @param {string} wallet */
function ownGame(tournament, { first, second, stage, match_id }, wallet) {
  const rival = playerName(entrantOf(tournament, first === wallet ? second : first).player);
  if (stage === "waiting") return note(`You play ${rival}, and are about to be called. Whoever is still in another match after two minutes loses by walkover.`);
  const text = stage === "called" ? `You play ${rival} now. Whoever is not ready within two minutes loses by walkover.` : `Your match against ${rival} is under way.`;
  return [note(text), h("a", { class: "button primary", href: gameUrl(tournament, "match", match_id) }, "Go to your match")];
}
