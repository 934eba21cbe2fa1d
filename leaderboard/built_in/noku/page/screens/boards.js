// The open boards, and a room with its own.

import { BadInput, NOKU, readRoom } from "../../../../rules/index.js";
import { siteUrl } from "../../../../static/ui/api.js";
import { h } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { isPeriod, periodBoard, segments } from "../../../../static/ui/period-board.js";
import { ranking } from "../../../../static/ui/ranking.js";
import { replayPath } from "../../../../static/ui/replay-links.js";
import { copyText, shareLink } from "../../../../static/ui/share.js";
import { deadEnd, rankedButton } from "../parts.js";
import { ROW_STYLE } from "../ranking.js";
import { LEVEL_NAMES, roomName } from "../wording.js";
import { chosenLevel } from "./home.js";
import { rememberRoom } from "./rooms.js";

const ROOM_REFRESH_MS = 5000;

/** The argument is a level, and may go on with a period, and with `/me` to open around the player. */
export function boardsScreen({ argument, signal }) {
  const parts = argument.split("/");
  const level = NOKU.levels.find((each) => each === parts[0].toLowerCase()) ?? chosenLevel.get();
  const period = parts.find(isPeriod) ?? "all";
  const href = (toLevel, toPeriod) => `#/boards/${toLevel}${toPeriod === "all" ? "" : `/${toPeriod}`}`;
  const board = { ...ROW_STYLE, query: { level }, aroundMe: parts.includes("me"), signal };
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", null, "Boards"),
    segments(
      "Level",
      NOKU.levels.map((each) => [LEVEL_NAMES[each], href(each, period), each === level]),
    ),
    periodBoard("noku/1", period, (other) => href(level, other), board),
  );
}

export function roomScreen({ argument, signal }) {
  let room;
  try {
    room = readRoom(argument);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return deadEnd("This room does not open", error.message, "#/rooms", "Back to rooms");
  }
  rememberRoom(room);
  const ranked = rankedButton("Play ranked", () => ({ room: room.code }));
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
        h("h1", null, h("bdi", null, roomName(room))),
      ),
      h("p", { class: "muted" }, "Everyone here meets the same start and the same bot."),
      h(
        "div",
        { class: "row fill" },
        h("a", { class: "button", href: `#/practice/${room.code}` }, "Practice"),
        ranked.button,
      ),
      ranked.failure,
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
    ),
    ranking({
      ...ROW_STYLE,
      replayHref: (ticketId) => `#/replay/${replayPath(ticketId, room.code)}`,
      route: `/api/noku/boards/${room.code}`,
      aroundMe: true,
      refreshMs: ROOM_REFRESH_MS,
      signal,
    }),
  );
}
