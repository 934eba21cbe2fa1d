import { loadGames } from "../ui/games.js";

export { formatScore } from "../sdk/wording.js";
export { playUrl, replayUrl } from "../ui/games.js";

/** @typedef {import("../ui/games.js").Game} Game */

export const listGames = async () => (await loadGames()).games;
