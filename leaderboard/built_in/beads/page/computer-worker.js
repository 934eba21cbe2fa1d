// The worker in which the computer thinks about Beads.

import { chooseBeadsMove } from "../../../rules/computer/index.js";
import { answerQuestions } from "../../../static/sdk/live/thinker.js";

answerQuestions(chooseBeadsMove);
