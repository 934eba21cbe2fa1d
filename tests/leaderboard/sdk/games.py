"""A game of each kind, on a page that does no more than the SDK asks."""

from tests.leaderboard.catalog.games import write
from tests.support.folders import ADDING, DOORS, add_game

CANDLE = """
    export const start = () => ({ wax: 50, burnt: 0 });
    export function play(state, [, wax]) {
      if (!(wax > 0)) return "no_wax";
      state.wax += wax;
    }
    export function tick(state) {
      state.wax--;
      state.burnt++;
    }
    export const over = (state) => state.wax === 0;
    export const score = (state) => state.burnt;
"""
"""It burns for five seconds, and a tenth more for each unit of wax that a move adds."""

PAGE = """<!doctype html><html lang="en"><title>A game</title>
<meta name="viewport" content="width=device-width">
<main><h1>A game</h1><output></output></main>
<script type="module">
  import { connect } from "%(sdk)s";
  const game = (window.game = await connect("%(name)s", %(where)s));
  const main = document.querySelector("main");
  window.show = (round) => {
    window.round = round;
    main.append(round.panel());
    round.onChange(() => (main.children[1].value = `${round.kind} ${round.phase} ${round.score}`));
  };
  main.append(game.account(), game.board());
  const resumed = await game.resume();
  if (resumed) show(resumed);
  main.dataset.ready = true;
</script>
"""


def page_of(name, sdk="../../../sdk.js", where="{}"):
    return PAGE % {"name": name, "sdk": sdk, "where": where}


def write_games(games):
    manifests = {
        "candle/1": (CANDLE, {"ticks_per_s": 10, "real_time": True, "max_moves": 200_000, "move_numbers": 3}),
        "doors/1": (DOORS, {"hidden": True, "real_time": True}),
        "adding/1": (ADDING, {"options": {"size": ["small", "large"]}}),
    }
    for name, (rules, manifest) in manifests.items():
        write(add_game(games, name, rules, **manifest) / "page/index.html", page_of(name))
    return games
