// The open boards, and a room with its own.

import { BadInput, NOKU, readRoom } from "../../../../rules/index.js";
import { allBoards } from "../../../../static/sdk/boards.js";
import { getJson, siteUrl } from "../../../../static/ui/api.js";
import { h } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { ranking } from "../../../../static/ui/ranking.js";
import { replayPath } from "../../../../static/ui/replay-links.js";
import { reportRoomButton } from "../../../../static/ui/report.js";
import { copyText, shareLink } from "../../../../static/ui/share.js";
import { deadEnd } from "../parts.js";
import { LEVEL_NAMES, hiddenTitles, roomName } from "../wording.js";
import { openRound } from "./play.js";
import { rememberRoom } from "./rooms.js";

const ROOM_REFRESH_MS = 5000;

/** A link may name its level by the word alone, as in `#/boards/hard/week`. */
export function boardsScreen(game, { argument, signal }) {
  const named = argument.replace(/^(easy|normal|hard)\b/, "level=$1");
  return h("div", { class: "stack narrow" }, h("h1", null, "Boards"), allBoards(game.manifest, { argument: named, signal }));
}

/** With no answer, what was last known stays. */
async function askAboutTitle({ code }) {
  const answer = await getJson(`/api/noku/rooms/${code}`).catch(() => null);
  const known = hiddenTitles.get();
  if (answer && answer.title_hidden !== known.includes(code))
    hiddenTitles.set(answer.title_hidden ? [...known, code] : known.filter((other) => other !== code));
}

/** With `/me` after its code, it opens at the player's own row. */
export function roomScreen(game, { argument, signal }) {
  const code = argument.replace(/\/me$/, "");
  let room;
  try {
    room = readRoom(code);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return deadEnd("This room does not open", error.message, "#/rooms", "Back to rooms");
  }
  rememberRoom(room);
  const title = h("bdi", null, roomName(room));
  if (room.title) askAboutTitle(room).then(() => (title.textContent = roomName(room)));
  const share = () => shareLink(siteUrl(`/#/room/${room.code}`), `Noku: ${roomName(room)}`);
  return h(
    "div",
    { class: "columns" },
    h(
      "section",
      { class: "stack" },
      h(
        "header",
        null,
        h("p", { class: "eyebrow" }, `Room · ${LEVEL_NAMES[room.level]} · seed ${room.seed}`),
        h("h1", null, title),
      ),
      h("p", { class: "muted" }, "Everyone here meets the same start and the same bot."),
      game.starter(openRound, { options: { room: room.code }, signal }),
      h(
        "div",
        { class: "panel stack tight" },
        h("code", null, room.code),
        h(
          "div",
          { class: "row fill" },
          h(
            "button",
            { class: "button slim", onclick: () => copyText(room.code, "Code") },
            icon("copy"),
            "Copy code",
          ),
          h("button", { class: "button slim", onclick: share }, icon("share"), "Share link"),
        ),
      ),
      room.title !== "" && reportRoomButton(room.code),
    ),
    ranking({
      format: game.format,
      replayHref: (ticketId) => `#/replay/${replayPath(ticketId, room.code)}`,
      route: `/api/games/${NOKU.game}/boards/all`,
      query: { room: room.code },
      aroundMe: true,
      scrollsToMe: code !== argument,
      refreshMs: ROOM_REFRESH_MS,
      signal,
    }),
  );
}
