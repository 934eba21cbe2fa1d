"""How a page's round ends in the verifier, and what the game is made of."""

import pytest

from tests.recorder.pages import CHECK, KEY_DOWN, SEED, STOP, load_page, write_page
from verifier.engines.folders import CannotLoad, GameFailed, load_folders

FRAMES = """<script>
  let frames = 0;
  onkeydown = () => ranked.end();
  (function frame() {
    ranked.score(frames++);
    ranked.stats({ luck: Math.random() * 1000, undeclared: 1 });
    requestAnimationFrame(frame);
  })();
</script>"""


@pytest.fixture(scope="module")
def frames(page_game):
    return page_game(FRAMES, clock_ms=3000, stats={"luck": {}, "never": {}})


def ending(played):
    return played.outcome.ending, played.outcome.score, played.outcome.duration_ms


def test_a_round_ends_by_the_game_the_log_or_the_clock(frames):
    assert ending(frames.replay(SEED, [[30, KEY_DOWN, 1, 97]])) == ("over", 30, 516)
    assert ending(frames.replay(SEED, [[60, STOP]])) == ("stopped", 60, 1000)
    assert ending(frames.replay(SEED, [])) == ("clock", 180, 3000)
    assert frames.replay(SEED, [[30, KEY_DOWN, 1, 97], [31, KEY_DOWN, 2, 98]]).rule == "game_over"


def test_the_stats_are_those_that_the_game_declares_and_follow_the_seed(frames):
    one, again, other = (frames.replay({"seed": seed}, [[1, STOP]]).stats for seed in (7, 7, 8))
    assert one == again != other
    assert (list(one), one["never"]) == (["luck", "never"], 0)


def test_a_log_that_diverges_is_told_from_a_false_score(frames):
    first, second = frames.trace(SEED, [[120, STOP]]).checks
    false_score = frames.replay(SEED, [[59, CHECK, first], [119, CHECK, second], [120, STOP, 999]])
    assert (false_score.outcome.score, false_score.signals) == (120, {})

    differing = [[59, CHECK, first], [119, CHECK, second + 1]]
    diverged = frames.replay(SEED, [*differing, [120, STOP, 999]])
    assert (diverged.rule, diverged.move) == ("diverged", 1)
    same_score = frames.replay(SEED, [*differing, [120, STOP, 120]])
    assert (same_score.outcome.score, same_score.signals) == (120, {"diverged_at_tick": 119})


def test_where_the_least_wins_stopping_early_gives_no_score(page_game):
    race = page_game(FRAMES, best="low", clock_ms=1000)
    assert [race.replay(SEED, log).rule for log in ([[1, STOP, 1]], [])] == ["unfinished"] * 2
    assert race.replay(SEED, [[9, KEY_DOWN, 1, 97]]).outcome.score == 9


def test_a_page_that_throws_plays_on_and_one_that_never_returns_fails_alone(page_game):
    game = page_game(
        """<script>
          onkeydown = () => { for (;;); };
          setTimeout(() => ranked.score(5), 100);
          Promise.resolve().then(() => lost());
          missing();
        </script>""",
        work=0.3,
    )
    with pytest.raises(GameFailed, match="CPU time"):
        game.replay(SEED, [[1, KEY_DOWN, 1, 97]])
    trace = game.trace(SEED, [[60, STOP]])
    assert trace.played.outcome.score == 5
    assert sorted(error.text for error in trace.errors) == [
        "ReferenceError: lost is not defined (index.html:4)",
        "ReferenceError: missing is not defined (index.html:5)",
    ]


def test_a_page_is_held_to_the_memory_cap(page_game):
    game = page_game(
        "<script>const all = []; setInterval(() => all.push(new Uint8Array(1 << 24).fill(1)))</script>"
    )
    with pytest.raises(GameFailed, match="memory"):
        game.replay(SEED, [])


def test_nothing_outlives_a_replay_and_the_process_is_out_of_reach(page_game):
    game = page_game("""<script>
      Object.prototype.seen = ({}.seen ?? 0) + 1;
      const found = ["Deno", "process", "require", "ranked$host"].filter((name) => name in globalThis);
      try { found.push(TextDecoder.constructor("return Deno")()); } catch {}
      ranked.score({}.seen + 10 * found.length);
    </script>""")
    assert [game.replay(SEED, [[1, STOP]]).outcome.score for _ in range(2)] == [1, 1]


def test_the_hash_covers_the_page_and_its_terms_but_not_how_it_was_saved(tmp_path):
    def hash_of(name, script=b"let a;\nlet b;", **more):
        game = load_page(
            tmp_path / name, "<script src=a.js></script>", {"a.js": script, **more.pop("files", {})}, **more
        )
        game.close()
        return game.rules_hash

    plain = hash_of("plain")
    assert (
        hash_of("windows", b"\xef\xbb\xbflet a;\r\nlet b;", files={".DS_Store": "", "Thumbs.db": ""}) == plain
    )
    others = [
        hash_of("art", files={"a.png": b"\0"}),
        hash_of("trust", trust=["layout"]),
        hash_of("low", best="low"),
    ]
    assert len({plain, *others}) == 4


def test_a_page_that_cannot_be_served_says_why(tmp_path):
    folder = write_page(tmp_path / "game", "")
    (tmp_path / "secret").write_text("")
    (folder / "page/link.txt").symlink_to(tmp_path / "secret")
    with pytest.raises(CannotLoad, match=r"link\.txt: It is no file in the game's folder"):
        load_folders(folder)
    (folder / "page/link.txt").unlink()
    (folder / "page/index.html").unlink()
    with pytest.raises(CannotLoad, match=r"index\.html: It is missing"):
        load_folders(folder)


def test_a_box_around_a_canvas_has_its_size_and_gives_its_transform_as_a_matrix(page_game):
    game = page_game("""
      <div id=box style="position: absolute; left: 50%; transform: translate(-50%) scale(2)">
      <canvas width=200 height=100></canvas></div>
      <script>ranked.score(+(getComputedStyle(box).transform === "matrix(2, 0, 0, 2, -100, 0)"))</script>""")
    assert game.trace(SEED, [(1, STOP)]).played.outcome.score == 1
