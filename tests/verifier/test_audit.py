"""`verifier export` and `verifier audit`."""

import asyncio
import json
from pathlib import Path

import pytest

from tests.support.service import TOKEN
from tests.verifier.rounds import STRANGER, played_match, played_round, without
from tests.verifier.test_commands import run

FORMAT_1 = Path(__file__).with_name("records-format-1.jsonl")
ALL_SOUND = (
    "Records for play.example: 3. Sound and signed by every player: 2. Sound and witnessed: 1. Bad: 0."
)


def records():
    """A round, a match, and a witnessed match."""
    return [json.loads(line) for line in FORMAT_1.read_text().splitlines()]


def audit(lines, *flags):
    return run(
        "audit",
        *flags,
        input="".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines),
    )


async def export(api, *words, token=TOKEN):
    return await asyncio.to_thread(run, "export", *words, "--url", api.url, env={"VERIFIER_TOKEN": token})


async def test_what_is_exported_passes_the_audit(either, clock, tmp_path):
    await either.post("/v1/verify", (await played_round(either, clock))[1])
    await either.post("/v1/verify", (await played_match(either, clock))[1])
    await either.post("/v1/witness", without((await played_match(either, clock))[1], "signature"))
    exported = await export(either, tmp_path / "feed.jsonl")
    result = run("audit", tmp_path / "feed.jsonl")
    assert (exported.exit_code, result.exit_code) == (0, 0)
    assert ALL_SOUND in result.stdout
    assert "cannot prove" in result.stdout

    accept = await either.post("/v1/verify", (await played_match(either, clock))[1])
    later = await export(either, "--after", exported.stderr.split()[-1])
    assert json.loads(later.stdout)["verdict"] == accept


async def test_an_export_never_costs_an_earlier_one(api, tmp_path):
    earlier = tmp_path / "exports" / "feed.jsonl"
    earlier.parent.mkdir()
    earlier.write_text("kept")
    assert "--force" in (await export(api, earlier)).stderr
    assert "token" in (await export(api, earlier, "--force", token="wrong")).stderr
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["kept"]
    assert "Cannot write" in (await export(api, tmp_path / "no folder" / "feed.jsonl")).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_records_of_format_1_pass_however_they_were_saved(encoding):
    result = run("audit", input=FORMAT_1.read_text().replace("\n", "\r\n \r\n").rstrip().encode(encoding))
    assert result.exit_code == 0
    assert ALL_SOUND in result.stdout


def verdict_with(**fields):
    return lambda record: record | {"verdict": record["verdict"] | fields}


CHANGES = {
    "a raised score": (lambda record: record | {"score": 25}, "bad_signature"),
    "a changed log": (lambda record: record | {"moves": record["moves"][:-1]}, "bad_signature"),
    "another site": (lambda record: record | {"audience": "other.example"}, "bad_signature"),
    "another's ticket": (lambda record: record | {"ticket": records()[1]["ticket"]}, "bad_signature"),
    "a raised verdict": (verdict_with(score=25), "'score'"),
    "another wallet": (verdict_with(wallet=STRANGER.address), "'wallet'"),
    "another level": (verdict_with(level="hard"), "'level'"),
    "another ticket id": (verdict_with(ticket_id="0" * 32), "'ticket_id'"),
    "better signals": (verdict_with(signals={}), "'signals'"),
    "an added field": (verdict_with(bonus=1), "'bonus'"),
    "accepted too early": (verdict_with(accepted_at=0), "too_early"),
    "accepted too late": (verdict_with(accepted_at=10**15), "expired"),
    "a witnessed round": (verdict_with(witnessed=True), "no match to witness"),
    "a reject": (verdict_with(verdict="reject"), "verdict"),
    "no verdict": (lambda record: without(record, "verdict"), "verdict"),
    "a junk ticket": (lambda record: record | {"ticket": "junk"}, "ticket cannot be read"),
    "a newer format": (lambda record: {"format": 4}, "newer verifier"),
    "a cut line": (lambda record: json.dumps(record)[:-9], "not JSON"),
    "an endless line": (lambda record: '{"a": "' + "x" * 5_000_000, "longer than"),
    "terminal codes": (lambda record: record | {"\x1b[2J": 1}, "?[2J"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_each_bad_line_is_named_and_the_rest_still_checked(change):
    spoil, words = CHANGES[change]
    first, *others = records()
    result = audit(["", spoil(first), *others])
    assert result.exit_code == 1
    complaint, summary, _ = result.stdout.splitlines()
    assert complaint.startswith("Bad record on line 2. ")
    assert words in complaint
    assert summary.endswith("every player: 1. Sound and witnessed: 1. Bad: 1.")


def test_a_ticket_counts_once_in_a_file_too():
    assert "line 4. Its ticket already counted on line 1." in audit([*records(), records()[0]]).stdout


def test_a_witnessed_match_cannot_pass_for_one_that_both_signed():
    assert "bad_signature" in audit([verdict_with(witnessed=False)(records()[2])]).stdout


def test_records_must_be_for_the_site_that_is_asked_for():
    assert "Bad: 3." in audit(records(), "--audience", "other.example").stdout
