"""Moves between two players, with watchers, drops and bad messages."""

import asyncio
import json
import socket

import aiohttp

from leaderboard.live import sockets
from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.connection import CONNECTIONS, MAX_FRAME_BYTES
from tests.leaderboard.live.players import PATIENCE_S, Socket, connect, pass_for
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet

OPENING = {"index": 0, "path": [17, 12]}


async def test_a_move_is_stamped_by_the_host_and_reaches_everyone(game):
    watcher = await game.join()
    game.set_clock(1234)
    await game.amber.send("move", **OPENING)
    for each in (game.amber, game.slate, watcher):
        await each.until(moves=[[1234, 17, 12]], clock_ms=1234, watchers=1, present=[True, True])


async def test_stamps_rise_though_the_hosts_clock_stands_or_goes_back(game):
    await game.play([[500, 17, 12]])
    game.set_clock(-60_000)
    await game.slate.send("move", index=1, path=[7, 17])
    await game.slate.until(moves=[[500, 17, 12], [501, 7, 17]])


async def test_a_move_sent_twice_counts_once(game):
    other_tab = await game.join(game.passes[0])
    await asyncio.gather(game.amber.send("move", **OPENING), other_tab.send("move", **OPENING))
    await game.slate.until(moves=[[0, 17, 12]])
    await game.play([[0, 17, 12], [9, 7, 17]], first=1)
    await game.amber.until(moves=[[0, 17, 12], [9, 7, 17]])
    await game.amber.send("move", **OPENING)
    assert len((await game.amber.next("state"))["moves"]) == 2


async def test_each_bad_message_is_refused_in_words_and_changes_nothing(site, game):
    watcher, stranger = await game.join(), await game.join(await pass_for(site, Wallet("stranger")))
    for sender, text, reason, cause in [
        (game.amber, '{"type":"move","index":0,"path":[20,12]}', "illegal_move", "from point 20 to point 12"),
        (
            game.amber,
            '{"type":"move","index":0,"path":[17,1' + "0" * 30 + "]}",
            "illegal_move",
            "off the board",
        ),
        (game.amber, '{"type":"move","index":0,"path":[]}', "illegal_move", "three numbers"),
        (game.amber, '{"type":"move","index":2,"path":[17,12]}', "out_of_turn", "move 2"),
        (game.slate, '{"type":"move","index":0,"path":[17,12]}', "out_of_turn", "not your turn"),
        (game.slate, '{"type":"move","index":1,"path":[7,12]}', "out_of_turn", "not your turn"),
        (watcher, '{"type":"move","index":0,"path":[17,12]}', "not_seated", "two players"),
        (stranger, '{"type":"move","index":0,"path":[17,12]}', "not_seated", "two players"),
        (game.amber, '{"type":"move","index":0,"path":[17,12],"ms":5}', "bad_message", "`ms`"),
        (game.amber, '{"type":"move","index":-2,"path":[17,12]}', "bad_message", "index"),
        (game.amber, '{"type":"sign","signature":"x"}', "not_over", "no result"),
        (game.amber, '{"type":"sign","signature":' + "[" * 2000 + "]" * 2000 + "}", "bad_message", "nested"),
        (game.amber, '{"type":"hello"}', "bad_message", "only once"),
        (game.amber, '{"type":"surrender"}', "bad_message", "surrender"),
        (game.amber, "move 17 12", "bad_message", "cannot be read"),
        (game.amber, " " * 5000, "too_large", "4096 bytes"),
    ]:
        await sender.socket.send_str(text)
        refusal = await sender.next("refusal")
        assert (refusal["reason"], cause in refusal["detail"]) == (reason, True), (text[:60], refusal)
    await game.play([[7, 17, 12]])
    await watcher.until(moves=[[7, 17, 12]])


async def test_a_socket_must_begin_with_hello_and_name_a_match(site, game):
    rude = Socket(await site.http.ws_connect(f"/api/beads/matches/{game.id}"))
    assert "must be a hello" in (await rude.refusal("ping"))["detail"]
    await (await connect(site, "matches/nonsense")).next("refusal", reason="not_found", final=True)
    await (await connect(site, "matches/%00")).next("refusal", reason="not_found", final=True)
    await site.get(f"/api/beads/matches/{game.id}", status=400)


async def test_a_flood_or_a_vast_frame_closes_that_socket_alone(game):
    flooder, vast = await game.join(), await game.join()
    for _ in range(2 * sockets.MESSAGES_PER_MINUTE):
        await flooder.send("ping")
    await flooder.next("refusal", reason="flooding")
    assert (await flooder.socket.receive()).type == aiohttp.WSMsgType.CLOSE
    await vast.socket.send_str(" " * (MAX_FRAME_BYTES + 1))
    assert (await vast.socket.receive()).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    await game.play(WIPE_OUT[:2])


async def test_watchers_are_limited_and_players_never(site, game, monkeypatch):
    monkeypatch.setattr(sockets, "MAX_WATCHERS", 1)
    await site.restart(rate_limit=2)
    _first = await game.join()
    await (await connect(site, f"matches/{game.id}")).next("refusal", reason="full")
    await (await connect(site, f"matches/{game.id}")).next("refusal", reason="flooding")
    await game.rejoin()


async def test_a_watcher_that_reads_nothing_holds_up_nobody_and_catches_up_at_once(site, game):
    watcher = await game.join()
    transport = watcher.socket._response.connection.transport
    transport.pause_reading()
    [connection] = [each for each in site.app[CONNECTIONS] if each.wallet is None]
    connection._transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    async with site.app[REGISTRY].open(game.id) as live:
        while not connection._outbox:
            live.tell(connection)
            await asyncio.sleep(0)

    await game.play(WIPE_OUT[:10])
    assert len(connection._outbox) == 1
    transport.resume_reading()
    assert (await watcher.next("state", moves=bool))["moves"] == WIPE_OUT[:10]


async def test_a_player_who_drops_is_shown_away_and_comes_back_to_the_match_as_it_stands(game):
    await game.slate.socket.close()
    await game.amber.until(present=[True, False])
    await game.play(WIPE_OUT[:1])
    game.set_clock(5000)
    back = await game.join(game.passes[1])
    assert (back.state["moves"], back.state["clock_ms"]) == (WIPE_OUT[:1], 5000)


async def test_a_state_brings_only_the_new_moves(site, game):
    await game.play(WIPE_OUT[:9])
    new = await game.join()
    await game.play(WIPE_OUT[:10], first=9)
    state = json.loads((await new.socket.receive()).data)
    assert (state["moves_from"], state["moves"]) == (9, WIPE_OUT[9:10])


async def test_a_match_that_nobody_has_open_is_let_go_and_found_again(site, game):
    await game.play(WIPE_OUT[:3])
    for seat in game.seats:
        await seat.socket.close()
    async with asyncio.timeout(PATIENCE_S):
        while site.app[REGISTRY].services.presence.audiences:
            await asyncio.sleep(0.01)
    await game.rejoin()
    await game.play(WIPE_OUT[:5], first=3)
