import { loadGames } from "../ui/games.js";
import { mountHeader } from "../ui/header.js";
import { startRouter } from "../ui/router.js";
import { caseScreen } from "./case.js";
import { enrolScreen, gate } from "./gate.js";
import { historyScreen, queueScreen } from "./queue.js";
import { isSignedIn } from "./session.js";

/** @typedef {import("./types.js").Asked} Asked */

/** @param {(asked: Asked) => unknown} screen */
const guarded = (screen) => (/** @type {Asked} */ asked) => (isSignedIn() ? screen(asked) : gate());

// Without the catalog, scores are shown as bare numbers.
await Promise.all([mountHeader("Games"), loadGames().catch(() => {})]);
startRouter({ "": guarded(queueScreen), queue: guarded(queueScreen), case: guarded(caseScreen), history: guarded(historyScreen), enrol: enrolScreen }, [
  { screen: "", label: "Queue", icon: "flag", also: ["queue", "case"] },
  { screen: "history", label: "History", icon: "eye" },
]);
