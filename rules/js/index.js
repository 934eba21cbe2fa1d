// The public surface, as index.d.ts declares it. The modules beside this one may change in any release.

export { BadInput } from "./bad-input.js";
export { BEADS, BeadsMatch } from "./beads/match.js";
export { cardMessage, scoreMessage } from "./messages.js";
export { makeRoom, readRoom } from "./noku/room.js";
export { NOKU, NokuRound } from "./noku/round.js";
export { replay } from "./replay.js";
