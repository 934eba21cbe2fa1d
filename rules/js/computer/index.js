// The public surface, as index.d.ts declares it. The modules beside this one may change in any release.

export { chooseBeadsMove } from "./beads.js";
export { loadComputer } from "./folder.js";
export { LEVELS } from "./search.js";
