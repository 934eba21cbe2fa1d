from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import delete

from leaderboard.accepts.access import CONTEXTS, EventFacts
from leaderboard.accepts.projections import POSITIONS, count_all
from leaderboard.accepts.records import ticket_id_in
from leaderboard.boards.board import neighbours, read_period
from leaderboard.boards.ranking import SPANS, STANDINGS
from leaderboard.boards.standings import PLACES
from tests.leaderboard.built_in import PROJECTIONS
from tests.leaderboard.catalog.games import golf_round
from tests.leaderboard.rounds import ROOM, posted
from tests.support.wallets import Wallet, submission
from verifier.cli import main as verifier

GOLF = "/api/games/golf/1"
DAY_MS = 86_400_000
on_sqlite = pytest.mark.databases("sqlite")


async def scores(site, path):
    return [row["score"] for row in (await site.get(f"{GOLF}/boards/{path}"))["rows"]]


async def test_each_period_and_choice_has_a_board_that_can_be_paged_downloaded_and_reviewed(site, tmp_path):
    first_day = f"{datetime.fromtimestamp(site.clock() / 1000, UTC):%Y-%m-%d}"
    best = await golf_round(site, "amber", [3])
    await golf_round(site, "amber", [9])
    await golf_round(site, "basil", [40], size="18")
    site.clock.advance(7 * DAY_MS)
    await golf_round(site, "user:kim", [5])
    issued = await site.post(f"{GOLF}/tickets", wallet=Wallet("cedar").address, options={"size": "small"})
    answer = await site.post(f"{GOLF}/scores", **submission(issued, [[0, 4]], Wallet("cedar"), 4))
    assert (answer["entry"]["rank"], answer["entry"]["setup"]) == (2, issued["setup"])

    for path, expected in {
        "all": [3, 4, 5],
        "ALL?size=Small": [3, 4, 5],
        "day": [4, 5],
        "week": [4, 5],
        first_day: [3],
        "all?size=large": [],
        "all?size=18": [40],
        "all?_size=18": [3, 4, 5],
        "all?size=small&size=2&page=2": [5],
        "all?_size=1&_around=user:kim": [5],
    }.items():
        assert await scores(site, path) == expected, path
    past = await site.get(f"{GOLF}/boards/all?page=9")
    assert (past["total"], past["rows"]) == (3, [])
    for path, status in {"all?size=huge": 404, "2026-02-30": 404, "all?size=small&size=large": 400}.items():
        await site.get(f"{GOLF}/boards/{path}", status=status)
    await site.get("/api/games/chess/1/boards/all", status=404)

    download = tmp_path / "day.jsonl"
    download.write_bytes(await (await site.http.get(f"{GOLF}/boards/day/records.jsonl?size=small")).read())
    assert len(download.read_text().splitlines()) == 2
    assert CliRunner().invoke(verifier, ["audit", str(download), "--games", str(site.golf)]).exit_code == 0

    site.review("hide", f"{site.url}/games/golf/1/?replay={best}.")
    assert (await scores(site, "all"), await scores(site, first_day)) == ([4, 5, 9], [9])
    await site.get(f"{GOLF}/entries/{best}", status=404)


@on_sqlite
async def test_a_round_with_a_context_is_on_no_board_and_is_shown_once_nothing_withholds_it(site):
    moves = list(range(1, 10))
    first = await golf_round(site, "amber", moves, context="event 7", seed=5)
    second = await golf_round(site, "basil", moves, context="event 7", seed=5)
    assert [await scores(site, period) for period in ("all", "week", "day")] == [[], [], []]
    await site.get(f"{GOLF}/entries/{first}", status=403)

    event = EventFacts("", is_open_to_view=False, unlisted_id=None, room=None)
    site.app._state[CONTEXTS] = site.app[CONTEXTS]._replace(event=lambda *_: event)
    assert "once its table is final" in (await site.get(f"{GOLF}/entries/{first}", status=403))["detail"]
    event = event._replace(is_open_to_view=True)
    entry = await site.get(f"{GOLF}/entries/{second}).")
    assert (entry["rank"], entry["copy"], entry["original"]) == (None, True, first)
    assert entry["setup"] == {"size": "small", "seed": 5}


@on_sqlite
async def test_the_list_of_games_and_nokus_periods_with_its_past_entries(site):
    games = {game["name"]: game for game in (await site.get("/api/games"))["games"]}
    assert list(games) == ["doors/1", "golf/1", "noku/1"]
    assert [games["golf/1"][name] for name in ("title", "best", "unit")] == ["Golf", "low", "strokes"]
    assert games["noku/1"]["options"] == {"level": ["easy", "normal", "hard"]}

    await posted(site, "amber", moves=[])
    await posted(site, "basil", moves=[], level="easy")
    with site.database.transaction(write=True) as db:  # As the release left it: with no week or day.
        for column in (POSITIONS.c.name, PLACES.c.board, STANDINGS.c.ranking, SPANS.c.ranking):
            db.execute(delete(column.table).where(~column.startswith("noku/1 high all")))
    await count_all(site.database, PROJECTIONS)
    for period in ("all", "week", "day"):
        for query, board in (("", "easy"), (f"?room={ROOM}", ROOM)):
            page = await site.get(f"/api/games/noku/1/boards/{period}{query}")
            assert page["rows"] == (await site.get(f"/api/noku/boards/{board}"))["rows"] != []


def test_periods_follow_one_another_across_a_year_of_53_weeks():
    now_ms = int(datetime(2027, 1, 4, tzinfo=UTC).timestamp() * 1000)
    assert (read_period("Week", now_ms), read_period("2026-w53", now_ms)) == ("2027-W01", "2026-W53")
    assert neighbours("2026-W53", now_ms) == ("2026-W52", "2027-W01")
    assert neighbours("2027-01-04", now_ms) == ("2027-01-03", None)
    with pytest.raises(ValueError, match="A period is"):
        read_period("2025-W53", now_ms)


@settings(derandomize=True, deadline=None)
@given(st.text() | st.from_regex(r"\d{4}-(W\d\d|\d\d-\d\d)", fullmatch=True))
def test_any_text_is_a_period_or_is_refused_and_holds_a_plain_ticket_id(text):
    assert ticket_id_in(text).isascii()
    try:
        period = read_period(text, 0)
    except ValueError:
        return
    assert period not in neighbours(period, 0)
