// All that the page of a two-player game imports. It is not public yet, and may change in any release.

export { siteUrl } from "../../ui/api.js";
export { h, show, svg } from "../../ui/dom.js";
export { icon } from "../../ui/icons.js";
export { playerCard, playerName } from "../../ui/player.js";
export { Ending } from "./ending.js";
export { HostClock } from "./host-clock.js";
export { scoreAt, winningSeat } from "./outcome.js";
export { startPage } from "./page.js";
export { say } from "./parts.js";
export { resultTable } from "./result-table.js";
export { watchersButton } from "./watchers.js";
export { counted, minutes, withMinus, withSign } from "./wording.js";
