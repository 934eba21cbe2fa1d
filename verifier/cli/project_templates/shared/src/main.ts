// Joins the game to its leaderboard. The SDK has the sign-in, the clock, the log, posting, the boards and replays.

import { connect, type Round } from "replay-verifier-sdk";
import type { State } from "./rules";
import { createStage } from "./stage";

const find = (selector: string) => document.querySelector<HTMLElement>(selector)!;

/** A ranked round, practice or a replay: all are drawn alike. */
let round: Round<State> | undefined;

// `play` adds the time to a move, and leaves out one that the rules refuse.
const play = (move: number) => void round?.play(move);
let stage = createStage(find("#stage"), play);

function draw() {
  if (round) find("#news").textContent = stage.draw(round);
}

// An edit to stage.ts shows at once, and the round goes on.
import.meta.hot?.accept("./stage", (edited) => {
  if (!edited) return;
  stage.remove();
  stage = edited.createStage(find("#stage"), play);
  draw();
});

function show(next: Round<State>) {
  round = next;
  round.onChange(draw);
}

function join() {
  connect<State>().then(
    (game) => {
      find("header").append(game.account());
      find("#side").append(game.menu(show, { stage: find("#game"), practice: true }));
    },
    (error) => {
      find("#news").textContent = error.message;
      if (error.reason === "unreachable") setTimeout(join, 3000);
    },
  );
}
join();
