"""What the site serves and decides for a page game, with no browser."""

import pytest

from leaderboard.accepts.feed import FEED
from leaderboard.catalog import Catalog
from leaderboard.moderation.detectors.near_copies import likeness
from leaderboard.runtime.settings import CannotStart
from leaderboard.solo import early_checks
from leaderboard.solo.page_logs import STOP, inputs
from leaderboard.solo.timing import COUNTDOWN_MS
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.competitions.events.players import players, table
from tests.leaderboard.framed.coins import ROUTES, write_coins
from tests.support.wallets import Wallet, submission

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]

CHECK, KEY_DOWN, GLYPH = 1, 2, 20
SPOILT = [[59, CHECK, 1], [599, CHECK, 1]]


async def draw(site):
    return await site.post(f"{ROUTES}/tickets", wallet=Wallet("ann").address)


async def post(site, issued, moves, score):
    duration_ms = moves[-1][0] * 1000 // 60
    site.clock.advance(duration_ms)
    seals = await site.post(f"{ROUTES}/seals", ticket=issued["ticket"], moves=moves, duration_ms=duration_ms)
    return await site.post(
        f"{ROUTES}/scores", **submission(issued, moves, Wallet("ann"), score), seal=seals["seal"]
    )


async def test_no_file_of_the_game_is_served_with_the_sites_origin(site):
    (site.settings.games / "page/icon.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    await site.stop_verifier()
    await site.start_verifier()
    await site.restart()
    files = (await site.get("/games/coins/1/frame.json"))["path"].removesuffix("index.html")
    for path in (f"{files}index.html", f"{files}coins.js", f"{files}icon.svg", "/games/coins/1/icon.svg"):
        answer = await site.http.get(path)
        directives = [each.split() for each in answer.headers["Content-Security-Policy"].split(";")]
        [sandbox] = [each for each in directives if each[0] == "sandbox"]
        assert (answer.status, "allow-same-origin" in sandbox) == (200, False), path
    for name in ("coins.js", "page/index.html", "rules/page/index.html", "frame/0123456789abcdef/index.html"):
        await site.get(f"/games/coins/1/{name}", status=404)


def test_a_page_that_cannot_be_read_stops_the_start(tmp_path):
    folder = write_coins(tmp_path)
    (folder / "page/index.html").unlink()
    with pytest.raises(CannotStart, match=r"index\.html"):
        Catalog([], folder)


def test_what_two_browsers_answer_alike_makes_no_round_a_near_copy():
    glyphs = [[tick, GLYPH, 0, 500 + tick] for tick in range(200)]
    ann, bob = ([*glyphs, *([200 + pace * n, KEY_DOWN, pace + n % 3] for n in range(15))] for pace in (7, 11))
    assert likeness(ann, bob)
    assert not likeness(inputs(ann), inputs(bob))
    assert inputs(ann) == ann[200:]


async def test_the_early_check_replays_a_round_once_and_only_what_it_has_reported(site, monkeypatch):
    monkeypatch.setattr(early_checks, "PER_ADDRESS", 1)
    await site.restart(rate_limit=1200)
    first, second = [(await draw(site))["ticket"] for _ in range(2)]
    await site.post(f"{ROUTES}/checks", ticket="t1.unknown", status=404)
    await site.post(f"{ROUTES}/reports", ticket=first, moves=SPOILT)
    await site.post(f"{ROUTES}/checks", ticket=first, status=409)

    site.clock.advance(COUNTDOWN_MS + 10_000)
    for ticket in (first, second):
        await site.post(f"{ROUTES}/reports", ticket=ticket, moves=SPOILT)
    assert await site.post(f"{ROUTES}/checks", ticket=first) == {"differs": True}
    await site.post(f"{ROUTES}/checks", ticket=second, status=429)
    await site.stop_verifier()
    assert await site.post(f"{ROUTES}/checks", ticket=first) == {"differs": True}


async def test_a_round_played_in_slow_motion_ends_with_its_last_timely_move(site):
    issued = await draw(site)
    site.clock.advance(COUNTDOWN_MS + 1000)
    await site.post(f"{ROUTES}/reports", ticket=issued["ticket"], moves=SPOILT[:1])
    site.clock.advance(30_000)
    moves = [*SPOILT, [600, STOP, 0]]
    seals = await site.post(f"{ROUTES}/seals", ticket=issued["ticket"], moves=moves, duration_ms=10_000)
    assert (seals["late"], seals["fallback"]["moves"]) == (True, [SPOILT[0], [60, STOP]])


@pytest.mark.databases("sqlite", "postgres")
async def test_unconfirmed_tries_are_given_back_within_a_cap_and_the_site_passes_its_audit(site):
    [ann] = await players(site, "ann")
    event = await ann.make(game="coins/1", tries=3)
    tickets, given_back = [], []
    for _ in range(3):
        tickets.append(await ann.ticket(event))
        for _repeat in range(2):
            answer = await post(site, tickets[-1], [[30, STOP, 5]], 5)
            given_back.append((answer["unconfirmed"], answer["try_given_back"]))
    assert given_back == [(True, True)] * 4 + [(True, False)] * 2
    assert (await ann.part_in(event))["tries_left"] == 2

    # A try that was given back and is then posted after all is spent again.
    assert (await post(site, tickets[1], [[300, STOP, 0]], 0))["entry"]["tries_left"] == 1
    assert await table(site, event) == [(ann.address, 0)]
    assert (await post(site, await draw(site), [[30, STOP, 0]], 0))["entry"]["rank"] == 1
    await site.app[FEED].read_to_the_end()
    await audit(site.url, "--games", site.settings.games, rooms=())
