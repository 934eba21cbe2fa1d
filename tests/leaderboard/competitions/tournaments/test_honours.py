"""Neither a rating nor an honour is had without real games."""

import pytest
from sqlalchemy import update

from leaderboard.competitions.tournaments.schema import ENTRANTS
from leaderboard.migrations import step5_matches
from tests.leaderboard.audit.steps import audit
from tests.leaderboard.competitions.tournaments.cup import HOUR_MS, Cup, address

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]


async def podium(cup):
    view = await cup.view()
    assert view["phase"] == "finished"
    shown = {cup.names[row["wallet"]]: row["place"] for row in view["podium"]}
    for name in cup.names.values():
        assert await cup.medals(name) == [int(shown.get(name) == place) for place in (1, 2, 3)]
    return shown


async def test_two_keys_get_no_honour_and_no_more_rated_matches_from_their_own_tournaments(site, monkeypatch):
    monkeypatch.setattr("leaderboard.ratings.meetings.RATED_MEETINGS", 1)

    async def final(**maker):
        cup = await Cup.start(site, "ab", **maker)
        outlook = await site.get(f"/api/beads/outlook/{address('a')}/{address('b')}")
        ticket_id = (await cup.win("a")).amber.state["ticket"]["id"]
        rated = (await site.get(f"/api/beads/results/{ticket_id}"))["rated"]
        return outlook["meetings"], outlook["exempt"], rated, (await cup.view())["podium"] != []

    assert await final() == (0, False, True, False)
    assert await final() == (1, False, False, False)
    assert await final(by_operator=True) == (2, True, True, True)
    await audit(site.url)


@pytest.mark.databases("sqlite", "postgres")
async def test_a_players_tournament_gives_honours_once_four_have_played_and_two_share_third_place(site):
    cup = await Cup.start(site, "abcd", format="knockout")
    for name in "aba":
        await cup.win(name)
    assert await podium(cup) == {"a": 1, "b": 2, "c": 3, "d": 3}

    # As the release before stored it.
    await site.database.write(lambda db: db.execute(update(ENTRANTS).filter_by(medal=3).values(medal=None)))
    await site.database.write(step5_matches.run)
    assert await podium(cup) == {"a": 1, "b": 2, "c": 3, "d": 3}


async def test_walkovers_and_a_game_in_which_one_never_moved_make_no_field(site):
    cup = await Cup.start(site, "abcd", format="knockout")
    await cup.win("a")
    idle = await cup.answer_call("b")
    await idle.get_ready()
    await idle.play([[0, 17, 12]])
    await cup.wait(HOUR_MS // 10)
    await idle.sign(0, 1)
    await idle.amber.until(status="verified")
    await cup.win("a")
    await site.database.write(step5_matches.run)
    assert await podium(cup) == {}
    await audit(site.url)


async def test_a_no_show_wins_no_silver_through_a_bye(site):
    cup = await Cup.start(site, "abc", format="knockout", by_operator=True)
    await cup.win("b")
    await cup.give_up("a")
    assert await podium(cup) == {"b": 1, "c": 3}


@pytest.mark.databases("sqlite", "postgres")
async def test_a_hidden_wallet_is_not_seeded_loses_its_call_and_is_paired_no_more(site):
    cup = await Cup.make(site, starts_at=site.clock() + 1)
    for name in "xabcd":
        await cup.post(name, "sign-ups")
    site.review("hide", address("x"), "--reason", "a script")
    await cup.wait(1)
    assert await cup.boards() == ["a-c", "d-b"]
    site.review("hide", address("a"), "--reason", "a script")
    await cup.wait()
    assert await cup.boards() == ["a-c second walkover", "d-b"]
    await cup.win("d")
    assert await cup.boards() == ["c-d", "b first"]
    await audit(site.url)


async def test_a_maker_cannot_remove_a_player_who_has_scored_and_the_operator_can(site):
    cup = await Cup.start(site, "abcd")
    await cup.win("a")
    await cup.post("maker", "removals", wallet=address("a"), status=409)
    await cup.post("maker", "removals", wallet=address("c"))
    site.command("tournaments", "remove", cup.id, address("a"))
    assert [name for _, name, _ in await cup.table()] == ["b", "d"]
