// All that the page of a built-in game for two imports: the SDK's matches, as matches.d.ts declares them, and the
// site's own elements and words.

export { siteUrl } from "../../ui/api.js";
export { h, show, svg } from "../../ui/dom.js";
export { mountHeader } from "../../ui/header.js";
export { icon } from "../../ui/icons.js";
export { playerName } from "../../ui/player.js";
export { site } from "../../ui/site.js";
export { cardWithRating } from "./clocks.js";
export { openMatches } from "./game.js";
export { scoreAt, winningSeat } from "./outcome.js";
export { say } from "./parts.js";
export { resultTable } from "./result-table.js";
export { thinker } from "./thinker.js";
export { counted, minutes, withMinus, withSign } from "./wording.js";
