"""The computer opponent. With seeded chance and a clock that counts its own readings, it is repeatable."""

from tests.examples.games import GAMES
from tests.sandbox.games import assemble, in_node, write_game
from tests.support.matches import RACE, RACE_WAT
from tests.support.processes import ROOT

PRELUDE = f"""
    const from = (path) => import("{(ROOT / "rules/js").as_uri()}/" + path);
    const {{ loadComputer, chooseBeadsMove }} = await from("computer/index.js");
    const {{ Chance }} = await from("runner/chance.js");
    const thinking = (level, seed = 0, ms = 0.2) => {{
      const chance = new Chance();
      chance.begin(seed);
      let time = 0;
      return {{ level, random: chance.random, now: () => (time += ms) }};
    }};
    const secretOf = (number) => String(number).padStart(64, "0");
    /** The first level's wins and losses, from both seats. */
    async function contest(folder, levels, count, ms) {{
      const [game, computer, results] = [await loadGame(folder), await loadComputer(folder), [0, 0]];
      for (let number = 0; number < count; number++) {{
        const setup = {{ seed: number >> 1, secret: secretOf(number >> 1) }};
        const match = await game.start(setup);
        while (!match.over) {{
          const seat = match.turn.at(number % 2 ? 0 : -1), level = levels[(seat + number) % 2];
          const how = thinking(level, 100 * number + match.moves.length, ms), legal = match.legalMoves(seat);
          const move = level ? await computer.choose({{ setup, moves: match.moves, seat, ...how }})
            : legal[Math.floor(how.random() * legal.length)];
          if (match.play([0, seat, ...move])) throw new Error(`${{move}} is illegal`);
        }}
        const {{ result }} = match.outcome();
        if (result !== "draw") results[(Number(result === "loss") + number) % 2]++;
      }}
      return results;
    }}
"""

GUESS_THE_COIN = """
    export const start = () => ({ coin: Math.floor(Math.random() * 4), picks: [] });
    export const turn = (state) => [1 - state.picks.length];
    export const play = (state, [, , pick]) => void state.picks.push(pick);
    export const over = (state) => state.picks.length === 2;
    export const score = ({ coin, picks }, seat) => (seat ? 1 : (picks[1] === WANTED) * 2);
    export const view = (state, seat) => VIEW;
    export const moves = () => [[0], [1], [2], [3]];
"""
"""Seat 1 picks, and then seat 0 wins by picking what is wanted."""


def run(body, given=None):
    return in_node(PRELUDE + body, given)


def test_in_an_open_game_each_level_beats_the_one_below():
    pairs = """const results = [];
        for (const pair of [["easy", null], ["normal", "easy"], ["hard", "normal"]])
          results.push(await contest(given, pair, 6, 0.5));
        return results;"""
    results = run(pairs, GAMES / "four")
    assert all(won >= 5 for won, _ in results), results


def test_in_a_card_game_it_beats_random_play():
    won, lost = run('return contest(given, ["normal", null], 6, 0.2);', GAMES / "trios")
    assert won >= 5, (won, lost)


def test_in_a_hidden_game_it_uses_what_it_sees_and_nothing_else(tmp_path):
    picking = """const picks = [];
        for (const folder of given) {
          const [game, row] = [await loadGame(folder), []];
          for (let number = 0; number < 16; number++) {
            const [setup, moves] = [{ secret: secretOf(number) }, [[0, 1, number % 4]]];
            const computer = await loadComputer(folder);
            const [pick] = await computer.choose({ setup, moves, seat: 0, ...thinking("normal") });
            row.push([pick, (await game.replay(setup, [...moves, [0, 0, pick]])).outcome.result]);
          }
          picks.push(row);
        }
        return picks;"""
    games = [("coin", "null"), ("picks[0]", "null"), ("coin", "state.coin"), ("picks[0]", "state.picks")]
    folders = [
        write_game(
            tmp_path / str(number),
            GUESS_THE_COIN.replace("WANTED", wanted).replace("VIEW", view),
            players=2,
            hidden=True,
        )
        for number, (wanted, view) in enumerate(games)
    ]
    rows = run(picking, folders)
    for blind in rows[:2]:  # Neither the secret nor the rival's move changes its pick.
        assert len({pick for pick, _ in blind}) == 1 and {result for _, result in blind} == {"win", "loss"}
    for seeing in rows[2:]:
        assert {result for _, result in seeing} == {"win"}


def test_it_cannot_foresee_a_die_from_the_seed(tmp_path):
    rules = GUESS_THE_COIN.replace("WANTED", "coin").replace("VIEW", "null")
    rules = rules.replace(
        "void state.picks.push(pick)",
        "{ state.coin = Math.floor(Math.random() * 4); state.picks.push(pick); }",
    )
    picking = """const computer = await loadComputer(given), picks = new Set();
        for (let seed = 0; seed < 16; seed++) {
          const question = { setup: { seed }, moves: [[0, 1, 0]], seat: 0, ...thinking("normal") };
          picks.add(String(await computer.choose(question)));
        }
        return picks.size;"""
    assert run(picking, write_game(tmp_path, rules, players=2)) == 1


def test_it_plays_webassembly_and_knows_which_score_is_best(tmp_path):
    folders = [
        write_game(tmp_path / "high", assemble(RACE_WAT), players=2),
        write_game(tmp_path / "low", RACE, players=2, best="low"),
    ]
    choosing = """const question = { setup: { seed: 1 }, moves: [[0, 0, 2], [0, 1, 2], [0, 0, 2]], seat: 1 };
        const choose = async (at) => (await loadComputer(at)).choose({ ...question, ...thinking("easy") });
        return Promise.all(given.map(choose));"""
    assert run(choosing, folders) == [[3], [1]]


def test_in_beads_its_moves_are_legal_and_a_higher_level_takes_more():
    playing = """const { BeadsMatch } = await from("index.js"), leads = [];
        for (const levels of [["normal", "easy"], ["easy", "normal"]]) {
          const match = new BeadsMatch();
          for (let number = 0; number < 30 && !match.stuck; number++) {
            const how = thinking(levels[number % 2], number);
            const path = await chooseBeadsMove({ moves: match.moves, ...how });
            if (match.play([number, ...path])) throw new Error(`${path} is illegal`);
          }
          leads.push(match.tally("player").surviving - match.tally("opponent").surviving);
        }
        return leads;"""
    as_amber, as_slate = run(playing)
    assert as_amber > 0 > as_slate
