// An entry's round, played again by the page's own rules. It needs no verifier.

import { NOKU, readRoom } from "../../../../rules/index.js";
import { challengeButton } from "../../../../static/site/events/challenge.js";
import { byBuiltInRules } from "../../../../static/sdk/log/built-in.js";
import { checkEntryButton } from "../../../../static/sdk/log/button.js";
import { h } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { loaded } from "../../../../static/ui/loaded.js";
import { playback } from "../../../../static/ui/playback.js";
import { playerCard, playerName } from "../../../../static/ui/player.js";
import { readReplayPath, replayPath } from "../../../../static/ui/replay-links.js";
import { reportEntryButton } from "../../../../static/ui/report.js";
import { Arena } from "../arena.js";
import { deadEnd } from "../parts.js";
import { playUntil, roundAt } from "../stepping.js";
import { LEVEL_NAMES, dateAndTime, plural, roomName } from "../wording.js";
import { recentCodes } from "./rooms.js";

export function replayScreen({ argument, signal }) {
  const link = readReplayPath(argument, recentCodes.get());
  return loaded(`/api/noku/${link.entry}`, (entry) => player(entry, link, signal), {
    failed: (error) => deadEnd(error.status === 403 ? "Not open to view" : "No replay here", error.message, "#/boards", "See the boards"),
  });
}

export function playedBack(entry, signal) {
  const arena = new Arena({
    name: playerName(entry.player),
    caption: `Replay · ${LEVEL_NAMES[entry.level]}`,
  });
  const stops = playUntil(roundAt(entry, 0), entry.moves, NOKU.steps).map(({ step }) => step + 1);
  let round = roundAt(entry, 0);

  function draw(step) {
    if (step < round.step) round = roundAt(entry, 0);
    const flips = playUntil(round, entry.moves, step).filter((flip) => flip.step === step - 1);
    arena.draw(round, flips, step * NOKU.stepMs);
  }

  return [arena.element, playback({ last: NOKU.steps, tickMs: NOKU.stepMs, stops, noun: "flip", draw, signal })];
}

function player(entry, { query, key }, signal) {
  const [board, controls] = playedBack(entry, signal);
  return h(
    "div",
    { class: "columns stage replay" },
    h("h1", { class: "spoken" }, "Replay"),
    board,
    h("div", { class: "stack aside" }, controls, challengeButton(entry, signal), checkEntryButton(entry, byBuiltInRules, query), facts(entry, key)),
  );
}

function facts({ ticket_id, player, board, level, score, outcome, moves, accepted_at, best, rank, copy, original }, key) {
  const [href, boardName] =
    board === level
      ? [`#/boards/${level}`, `${LEVEL_NAMES[level]} board`]
      : [`#/room/${board}`, roomName(readRoom(board))];
  return [
    copy &&
      h(
        "p",
        { class: "notice" },
        "A copy: these very flips were posted before, so this round is not ranked. ",
        original && h("a", { href: `#/replay/${replayPath(original, key)}` }, "Watch the original."),
      ),
    h(
      "div",
      { class: "panel stack tight" },
      h(
        "div",
        { class: "spread wrapping" },
        playerCard(player),
        best && h("strong", { class: "points" }, `#${rank.toLocaleString()}`),
      ),
      h(
        "p",
        { class: "muted small" },
        `${score} to ${outcome.opponent_score} in ${plural(moves.length, "flip")}. Verified ${dateAndTime(accepted_at)}.`,
      ),
      h("code", null, player.wallet),
    ),
    h("a", { class: "quiet-link", href }, icon("back"), h("bdi", null, boardName)),
    reportEntryButton(ticket_id, [player]),
  ];
}
