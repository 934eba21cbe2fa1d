import json

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.leaderboard.rounds import ROOM, addresses, posted, signed_card, standings
from tests.support.wallets import Wallet

AMBER = Wallet("amber").address


def listed(site, *flags):
    return [json.loads(line) for line in site.review("list", "--json", *flags).splitlines()]


async def test_entries_are_listed_by_their_signals(site):
    for name, every_steps in (("slow", 30), ("fast", 5), ("middling", 10)):
        await posted(site, name, every_steps=every_steps)

    def wallets(*flags):
        return [entry["wallet"] for entry in listed(site, *flags)]

    assert wallets() == addresses("middling", "fast", "slow")
    assert wallets("--sort", "flips") == addresses("fast", "middling", "slow")
    assert wallets("--sort", "flips", "--ascending", "--limit", "1") == addresses("slow")
    assert wallets("--where", "flips > 20", "--where", "gap_mean_ms>=1000") == addresses("middling")
    assert wallets("--wallet", f" {Wallet('fast').address} ") == addresses("fast")
    assert wallets("--game", "beads/1") == []
    heading, *rows = site.review("list").splitlines()
    assert "instant_flips_percent" in heading
    assert [row.split()[-1] for row in rows] == wallets()


async def test_a_hidden_entry_gives_way_to_the_next_best_until_it_is_restored(site):
    best, next_best = [await posted(site, "amber", every_steps=steps) for steps in (6, 14)]

    async def standing():
        return [row["ticket_id"] for row in (await site.get(f"/api/noku/boards/{ROOM}"))["rows"]]

    site.review("hide", f"https://play.example/#/replay/{best['ticket_id']}", "--reason", "a script")
    assert await standing() == [next_best["ticket_id"]]
    await site.get(f"/api/noku/entries/{best['ticket_id']}", status=404)
    assert [entry["ticket_id"] for entry in listed(site, "--hidden")] == [best["ticket_id"]]

    site.review("restore", best["ticket_id"])
    assert await standing() == [best["ticket_id"]]
    hid, restored = site.review("history").splitlines()[1:]
    assert "hide" in hid and "a script" in hid and "restore" in restored


async def test_a_hidden_wallet_leaves_every_board_with_its_card_and_its_later_rounds(site):
    await posted(site, "amber", moves=[])
    await posted(site, "slate", moves=[])
    await site.post("/api/cards", **await signed_card(site, "amber", "rude"))

    site.review("hide", AMBER)
    assert "No change" in site.review("hide", AMBER)
    assert (await posted(site, "amber", level="easy"))["entry"] is None
    assert (await standings(site), await standings(site, "easy")) == (addresses("slate"), [])
    assert (await site.get(f"/api/players/{AMBER}"))["card"] is None
    assert AMBER not in await (await site.http.get(f"/api/noku/boards/{ROOM}/records.jsonl")).text()

    site.review("restore", AMBER)
    assert (await standings(site), await standings(site, "easy")) == (addresses("amber", "slate"), [AMBER])


async def test_hiding_an_original_does_not_promote_its_copy(site):
    original, copy = [await posted(site, name) for name in ("amber", "copier")]
    site.review("hide", original["ticket_id"])
    assert await standings(site) == []
    assert (await site.get(f"/api/noku/entries/{copy['ticket_id']}?room={ROOM}"))["original"] is None
    assert [(entry["copy"], entry["hidden"]) for entry in listed(site)] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    ("arguments", "exit_code", "says"),
    [
        (["hide", "typo"], 1, "neither an entry's ticket id nor a player"),
        (["list", "--sort", "flps"], 1, "Use one of: score, accepted_at, flips"),
        (["list", "--sort", "flips') --"], 1, "No entry has a signal"),
        (["list", "--where", "flips is many"], 2, "such as 'flips>=70'"),
    ],
)
async def test_a_mistake_is_named(site, arguments, exit_code, says):
    await posted(site, "amber")
    assert says in site.review(*arguments, exit_code=exit_code)


def test_a_mistyped_folder_is_not_made(tmp_path):
    result = CliRunner().invoke(main, ["review", "list", "--data", str(tmp_path / "typo")])
    assert "holds no boards" in result.output
    assert not (tmp_path / "typo").exists()
