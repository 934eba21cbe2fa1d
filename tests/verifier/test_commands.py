"""`verifier keygen`, `replay` and `demo`."""

import asyncio
import json
import time

import pytest
from click.testing import CliRunner

from rules.beads import BEADS
from tests.support.games import WIPE_OUT
from tests.support.service import TOKEN, verifier_in_loop
from tests.verifier.rounds import played_round
from verifier.cli import main

MATCH = {"game": "beads/1", "moves": WIPE_OUT}


def run(*words, **how):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False, **how)


def test_keygen_prints_a_new_key_each_time():
    keys = {run("keygen").stdout for _ in range(2)}
    assert [len(key.strip()) >= 32 and "," not in key for key in keys] == [True, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_replay_draws_the_final_board_of_a_file_however_it_was_saved(tmp_path, encoding):
    saved = (json.dumps(MATCH, indent=1) + "\n").replace("\n", "\r\n").encode(encoding)
    (tmp_path / "match.json").write_bytes(saved)
    for result in (
        run("replay", tmp_path / "match.json"),
        run("replay", "-", input=saved),
        run("replay", input=saved),
    ):
        assert result.exit_code == 0
        assert BEADS.draw(BEADS.replay({}, WIPE_OUT).outcome.board) in result.stdout
        assert "a win, 38 to 5" in result.stdout


def test_replay_draws_the_board_at_an_illegal_move():
    result = run("replay", "--frames", input=json.dumps(MATCH | {"moves": [*WIPE_OUT[:3], [9, 12, 12]]}))
    assert result.exit_code == 1
    assert result.stdout.count(" plays [") == 3
    board = BEADS.replay({}, WIPE_OUT, frames=True).frames[2].board
    assert f"The board at move 3:\n{BEADS.draw(board)}\n\nIllegal move (not_your_bead)" in result.stdout


async def test_replay_as_json_equals_the_route(api):
    printed = run("replay", "--json", "--frames", input=json.dumps(MATCH)).stdout
    assert json.loads(printed) == await api.post("/v1/replay", MATCH | {"frames": True})


async def test_replay_takes_a_request_to_verify_too(api, clock):
    _, body = await played_round(api, clock)
    assert json.loads(run("replay", "--json", input=json.dumps(body)).stdout)["score"] == body["score"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not JSON"),
        ('{\n"game": }', "line 2, column 9"),
        ('{"game": "a"}\n{"game": "b"}', "Extra data (line 2"),
        ('{"game":"chess/1","moves":[]}', "not on offer"),
        ('{"ticket":"t1.cut"}', "`ticket`"),
        (" " * 5_000_000, "larger than 4 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_replay_says_why_a_file_cannot_be_used(text, words):
    result = run("replay", input=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_the_demo_starts_a_verifier_and_posts_a_match(redis_url):
    result = run("demo", "--game", "beads", *(["--redis", redis_url] if redis_url else []))
    assert result.exit_code == 0, result.output
    assert f"ledger in {'Redis' if redis_url else 'SQLite'}" in result.stdout
    assert "The honest game: accept" in result.stdout


def test_the_demo_says_why_its_verifier_did_not_start():
    result = run("demo", "--redis", "http://127.0.0.1:1")
    assert result.exit_code == 1
    assert "--redis" in result.stderr


def fast_clock(speed):
    return lambda: int(time.monotonic() * 1000 * speed)


async def demo_against(tmp_path, verifier_clock):
    async with verifier_in_loop(tmp_path, verifier_clock, grace_s=10**6) as api:
        return await asyncio.to_thread(
            run, "demo", "--url", api.url, obj=fast_clock(50), env={"VERIFIER_TOKEN": TOKEN}
        )


async def test_the_demo_plays_a_round_and_shows_three_cheats_rejected(tmp_path):
    result = await demo_against(tmp_path, fast_clock(50))
    assert result.exit_code == 0, result.output
    for verdict in ("accept", "reject, ticket_used", "reject, score_mismatch", "reject, illegal_move"):
        assert f": {verdict}\n" in result.stdout


async def test_the_demo_fails_when_a_verdict_is_not_as_it_should_be(tmp_path, clock):
    result = await demo_against(tmp_path, clock)
    assert result.exit_code == 1
    assert "reject, too_early (it should be accept)" in result.stdout
