// How Noku's boards show a row.

import { rankingRows as rowsOf } from "../../../static/ui/ranking.js";
import { plural } from "./wording.js";

export const ROW_STYLE = {
  format: (score) => plural(score, "tile"),
  replayHref: (ticketId) => `#/replay/${ticketId}`,
};

export const rankingRows = (rows) => rowsOf(rows, ROW_STYLE);
