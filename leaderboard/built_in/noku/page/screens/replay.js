// An entry's replay, with the way back to its board or room.

import { readRoom } from "../../../../rules/index.js";
import { boardLink, challengeButton } from "../../../../static/sdk/replay/links.js";
import { replayScreen as screen } from "../../../../static/sdk/replay/screen.js";
import { h } from "../../../../static/ui/dom.js";
import { icon } from "../../../../static/ui/icons.js";
import { GAME } from "../game.js";
import { LEVEL_NAMES, roomName } from "../wording.js";
import { recentCodes } from "./rooms.js";

export const replayScreen = (visit) =>
  screen(GAME, visit, { keys: recentCodes.get(), links: (entry) => [challengeButton(GAME.manifest, entry, visit.signal), entry.event ? boardLink(entry) : levelOrRoomLink(entry)] });

function levelOrRoomLink({ board, setup: { level } }) {
  const [href, name] =
    board === level ? [`#/boards/${level}`, `${LEVEL_NAMES[level]} board`] : [`#/room/${board}`, roomName(readRoom(board))];
  return h("a", { class: "quiet-link", href }, icon("back"), h("bdi", null, name));
}
