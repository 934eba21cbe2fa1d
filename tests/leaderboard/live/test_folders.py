"""Matches of game folders, whose rules the verifier runs."""

import asyncio
import json

import pytest

from leaderboard.accepts.feed import FEED
from leaderboard.live.sockets import RECORD_WAIT_S
from leaderboard.moderation.routes import SCANNER
from leaderboard.web.app_keys import VERIFIER
from tests.leaderboard.audit.steps import audit, review
from tests.leaderboard.competitions.tournaments.cup import HOUR_MS, Cup, terms
from tests.leaderboard.live.folders import TURN_MS, FolderMatch, folder_site
from tests.leaderboard.live.players import a_tick, connect, pass_for, wait_in_lobby
from tests.support.wallets import Wallet
from verifier.client import VerifierAway

one_database = pytest.mark.databases("sqlite")


@pytest.fixture
async def site(tmp_path, clock, database_url, monkeypatch):
    monkeypatch.setattr("leaderboard.app.VERIFIER_RETRY_S", 0)
    async with folder_site(tmp_path, clock, database_url) as running:
        yield running


async def test_a_match_is_played_verified_rated_moderated_and_audited(site):
    match = await FolderMatch.of("race", site)
    watcher = await match.join()
    assert (match.amber.state["turn"], match.amber.state["due_ms"]) == ([0], TURN_MS)
    assert (await match.slate.refusal("move", index=0, path=[1]))["reason"] == "out_of_turn"
    assert (await match.amber.refusal("move", index=0, path=[9]))["rule"] == "too_far"
    assert (await match.amber.refusal("move", index=0, path=[]))["rule"] == "bad_shape"

    match.set_clock(700)
    await match.move(0, 3)
    await match.amber.send("move", index=0, path=[3])
    await site.restart()
    await match.rejoin()
    assert match.slate.state["view"] == {"seat": 1, "totals": [3, 0]}
    watcher = await match.join()
    for seat, steps in ((1, 1), (0, 1), (1, 2)):
        await match.move(seat, steps)
    seen = await watcher.until(status="signing")
    assert (seen["view"], seen["scores"]) == ({"seat": None, "totals": [4, 3]}, [4, 3])
    assert seen["moves"] == [[700, 0, 3], [700, 1, 1], [700, 0, 1], [700, 1, 2]]

    result = await match.verified()
    assert (result["rated"], result["witnessed"], result["outcome"]["result"]) == (True, False, "win")
    assert result["setup"] == seen["setup"]
    ladder = await site.get("/api/games/race/1/ladder")
    assert [row["wins"] for row in ladder["rows"]] == [1, 0]
    again = await FolderMatch.of("race", site)
    assert again.amber.state["ratings"] == [row["rating"] for row in ladder["rows"]]

    await audit(site.url, "--games", site.settings.games, rooms=())
    await review(site, "hide", result["ticket_id"])
    assert (await site.get("/api/games/race/1/ladder"))["rows"] == []
    await review(site, "restore", result["ticket_id"])
    assert "Matches rated: 1" in await asyncio.to_thread(site.command, "rebuild-ladder")


@one_database
@pytest.mark.slow
async def test_the_audit_compares_a_folders_ladder(site):
    match = await FolderMatch.of("race", site)
    await match.race(3, 1, 3, 1)
    await match.verified()
    await site.database.write(lambda db: db.exec_driver_sql("UPDATE ratings SET wins = wins + 1"))
    output = await audit(site.url, "--games", site.settings.games, rooms=(), exit_code=1)
    assert "/api/games/race/1/ladder" in output


@one_database
async def test_a_seat_that_does_not_move_loses_by_time_and_a_match_without_both_is_unrated(site):
    match = await FolderMatch.of("race", site)
    await match.move(0, 1)
    match.set_clock(TURN_MS - 1)
    await a_tick(site)
    assert (await match.stored()).status == "playing"
    match.set_clock(TURN_MS)
    await a_tick(site)
    result = await match.verified()
    assert (result["outcome"]["ending"], result["outcome"]["result"]) == ("timeout", "win")
    assert (result["rated"], result["unrated_because"]) == (False, "unplayed")


@one_database
@pytest.mark.parametrize("name", ["race", "bids"])
async def test_a_resignation_out_of_turn_is_in_the_log_and_is_no_move(site, name):
    match = await FolderMatch.of(name, site)
    await match.move(0, 2)
    assert match.amber.state["resign_message"] is None
    for _ in range(2):
        await match.amber.send("resign")
    result = await match.verified()
    assert (result["moves"], result["outcome"]["result"]) == ([[0, 0, 2], [0, 0]], "loss")


@one_database
async def test_rules_that_throw_refuse_the_move_and_the_match_goes_on(tmp_path, clock, database_url):
    async with folder_site(tmp_path, clock, database_url, ["fragile"]) as site:
        match = await FolderMatch.of("fragile", site)
        assert "boom" not in (await match.amber.refusal("move", index=0, path=[3]))["detail"]
        await match.race(2, 1, 2, 1)
        assert (await match.verified())["outcome"]["score"] == 4


@one_database
async def test_moves_too_quick_for_a_person_are_shown_to_the_moderators(site, monkeypatch):
    monkeypatch.setattr("leaderboard.moderation.detectors.timing.FEWEST_MOVES", 4)
    match = await FolderMatch.of("race", site)
    for number, at_ms in enumerate((3000, 3010, 8000, 8030)):
        match.set_clock(at_ms)
        await match.move(number % 2, 1)
    await match.verified()
    await site.app[SCANNER].scan()
    assert "The second player thought for 20 ms a move." in site.review("queue")


async def overheard(socket):
    """All that has been sent to a socket, as it came."""
    await socket.send("ping")
    await socket.next("pong")
    return json.dumps(socket.heard)


async def test_no_message_or_route_holds_more_than_its_readers_view(site):
    match = await FolderMatch.of("bids", site)
    watcher, stranger = await match.join(), await match.join(await pass_for(site, Wallet("stranger")))
    purses = [str(seat.state["view"]["purse"]) for seat in match.seats]
    before = len(match.amber.heard), await overheard(match.amber)
    assert (await match.slate.refusal("move", index=0, path=[-424242]))["rule"] == "no_bid"
    await overheard(match.amber)
    assert {each["type"] for each in match.amber.heard[before[0] :]} == {"pong"}

    await match.move(1, 987654321)
    await match.amber.until(turn=[0])
    await match.amber.refusal("sign", signature="x")
    amber, slate = (wallet.address for wallet in match.wallets)
    routes = ["matches", f"matches?wallet={slate}", "online", f"outlook/{amber}/{slate}", f"players/{slate}"]
    routes += [f"invitations/{match.link}", "ladder"]
    public = json.dumps([await site.get(f"/api/games/bids/1/{path}") for path in routes])
    public += await overheard(watcher) + await overheard(stranger) + await overheard(await match.join())
    ticket = (await match.stored()).ticket.text
    for text, secrets in (
        (public, [*purses, "987654321"]),
        (await overheard(match.amber), [purses[1], "987654321"]),
        (await overheard(await match.join(match.passes[0])), [purses[1], "987654321"]),
        (await overheard(match.slate), [purses[0]]),
    ):
        assert [each for each in (*secrets, ticket, '"secret"', '"scores": [') if each in text] == []
    assert match.slate.state["view"] == {"purse": int(purses[1]), "bid": 987654321}

    await match.move(0, 5)
    assert (await watcher.until(status="signing"))["moves"] == [[0, 1, 987654321], [0, 0, 5]]
    result = await match.verified()
    assert (result["rated"], len(result["setup"]["secret"])) == (True, 64)


@one_database
async def test_a_hidden_match_that_is_aborted_never_shows_its_log(site):
    match = await FolderMatch.of("bids", site)
    await match.move(1, 987654321)
    await match.amber.send("abort")
    await match.amber.until(aborted_by=0)
    assert "987654321" not in json.dumps(match.amber.heard + (await match.join()).heard)


@pytest.mark.databases("postgres")
async def test_moves_made_at_once_on_two_processes_both_count(site):
    twin = await site.twin()
    for number in range(3):
        match = await FolderMatch.of("bids", site, f"a{number}", f"b{number}", slate_at=twin)
        await asyncio.gather(match.move(0, 7), match.move(1, 8))
        assert sorted(move[2] for move in (await match.verified())["moves"]) == [7, 8]


@one_database
@pytest.mark.parametrize("name", ["race", "bids"])
async def test_the_clock_stands_still_while_the_verifier_is_away(site, name):
    match = await FolderMatch.of(name, site)
    match.set_clock(10_000)
    await a_tick(site)
    await site.stop_verifier()
    match.set_clock(5 * TURN_MS)
    await match.slate.until(paused=True)
    assert await match.slate.clock_ms() == 10_000
    assert (await match.amber.refusal("move", index=0, path=[2]))["reason"] == "verifier"

    await site.start_verifier()
    await match.amber.until(paused=False)
    await match.amber.send("move", index=0, path=[2])
    await match.amber.until(moves_made=1)
    site.clock.advance(1000)
    await match.slate.send("resign")
    assert (await match.verified())["moves"] == [[10_000, 0, 2], [11_000, 1]]


@one_database
async def test_a_hidden_move_whose_answer_was_lost_counts_once_after_a_restart(site, monkeypatch):
    match, client = await FolderMatch.of("bids", site), site.app[VERIFIER]
    ask = client.match_move

    async def lose_the_answer(*arguments):
        await ask(*arguments)
        raise VerifierAway

    monkeypatch.setattr(client, "match_move", lose_the_answer)
    assert (await match.amber.refusal("move", index=0, path=[7]))["reason"] == "verifier"
    await site.restart()
    site.clock.advance(RECORD_WAIT_S * 1000)
    await match.rejoin()
    await match.move(1, 8)
    assert [move[1:] for move in (await match.verified())["moves"]] == [[0, 7], [1, 8]]


@one_database
@pytest.mark.parametrize(("name", "status"), [("race", "playing"), ("bids", "called_off")])
async def test_a_ticket_that_runs_out_in_an_outage_is_renewed_unless_it_has_a_secret(site, name, status):
    match = await FolderMatch.of(name, site)
    await site.stop_verifier()
    site.clock.advance(3 * 3_600_000)
    await match.amber.until(paused=True)
    await site.start_verifier()
    await match.amber.until(paused=False)
    await match.offer(0, 2)
    state = await match.amber.until(status=status, moves_made=int(status == "playing"))
    assert (state["interrupted"], state["outcome"]) == (status == "called_off", None)


@one_database
async def test_no_match_starts_under_other_rules_than_the_sites(site):
    await site.stop_verifier()
    rules = site.settings.games / "race/rules.js"
    rules.write_text(rules.read_text().replace("steps <= 3", "steps <= 4"))
    await site.start_verifier()
    waiting = [
        await wait_in_lobby(site, await pass_for(site, Wallet(each)), slug="games/race/1") for each in "ab"
    ]
    await waiting[0].next("refusal", reason="held_up")


@one_database
async def test_a_tournament_of_a_folder_has_no_abort_and_passes_the_audit(site):
    cup = await Cup.start(site, ["ann", "bob"], game="race/1", format="knockout")
    match = await cup.answer_call("ann", FolderMatch, "games/race/1")
    await match.get_ready()
    assert (await match.amber.refusal("abort"))["reason"] == "cannot_abort"
    await match.race(3, 1, 3, 1)
    await match.verified()
    await site.app[FEED].read_to_the_end()
    assert (await cup.wait())["phase"] == "finished"
    assert await cup.table() == [(1, "ann", 1), (2, "bob", 0)]
    await audit(site.url, "--games", site.settings.games, rooms=())


@one_database
async def test_what_is_left_of_a_game_that_is_no_longer_offered_ties_nobody_up(site):
    await FolderMatch.of("race", site)
    cup = await Cup.start(site, ["ann", "bob"], game="race/1")
    games = site.settings.games
    await site.restart(games=games / "bids")
    site.clock.advance(3 * TURN_MS)
    await FolderMatch.of("bids", site)
    assert (await site.get("/api/tournaments/open"))["tournaments"] == []
    await site.get(f"/api/tournaments/{cup.id}", status=404)
    assert await cup.part("ann") is None

    await site.restart(games=games)
    assert (await cup.view())["phase"] == "running"


@one_database
async def test_an_archived_game_finishes_what_is_under_way_and_starts_nothing(site):
    running, coming = await Cup.start(site, "ab", game="race/1"), await Cup.make(site, game="race/1")
    for name in "cd":
        await coming.post(name, "sign-ups")
    key = coming.passes["c"]
    invitation = await site.post("/api/games/race/1/invitations", pass_key=key)
    manifest = site.settings.games / "race/game.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"archived": True}))
    await site.restart()

    match = await running.answer_call("a", FolderMatch, "games/race/1")
    await match.get_ready()
    await match.race(3, 1, 3, 1)
    await match.verified()
    assert (await running.wait())["phase"] == "finished"

    await site.post("/api/games/race/1/invitations", pass_key=key, status=409)
    await site.post("/api/tournaments", terms=terms(site, game="race/1"), status=409, **{"pass": key})
    assert "archived" in (await coming.post("e", "sign-ups", status=409))["detail"]
    for lobby in ("lobby", f"lobby/{invitation['id']}", f"matches/{match.id}/rematch/lobby"):
        socket = await connect(site, lobby, match.passes[0], "games/race/1")
        await socket.next("refusal", reason="archived", final=True)
    assert (await coming.wait(HOUR_MS))["phase"] == "cancelled"
