// The worker in which a game folder's computer thinks.

import { loadComputer } from "../../../rules/computer/folder.js";
import { answerQuestions } from "./thinker.js";

/** @type {ReturnType<typeof loadComputer> | null} */
let computer = null;

answerQuestions(async ({ folder, ...question }) => (await (computer ??= loadComputer(folder))).choose(question));
