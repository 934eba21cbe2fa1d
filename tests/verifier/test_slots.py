import asyncio
import contextlib

import pytest

from verifier.engines.slots import (
    PLACES_A_PLAYER,
    PLACES_A_QUEUE,
    PLACES_IN_ALL,
    SLOTS,
    WAITER,
    Caller,
    Slots,
    Waiter,
)
from verifier.protocol.problems import GameBusy

LONGEST_BYTES = 1_000_000


def places_given(slots, held, callers):
    given = 0
    for caller in callers:
        with contextlib.suppress(GameBusy):
            held.enter_context(slots.place_for(caller))
            given += 1
    return given


async def test_players_take_turns_however_many_calls_each_has_sent(monkeypatch):
    monkeypatch.setitem(SLOTS, "round", 1)
    slots, served = Slots(LONGEST_BYTES), []

    async def call(player):
        caller = Caller("game", "round", player)
        with slots.place_for(caller):
            async with slots.turn_of(caller):
                served.append(player)
                await asyncio.sleep(0)

    await asyncio.gather(*map(call, "aaaabbc"))
    assert "".join(served) == "abcabaa"


def test_a_flood_fills_only_its_own_places():
    slots = Slots(LONGEST_BYTES)
    for _ in range(2):  # the second time shows that every place came back
        with contextlib.ExitStack() as held:
            assert places_given(slots, held, [Caller("a", "round", "flooder")] * 99) == PLACES_A_PLAYER
            crowd = [Caller("a", "round", str(number)) for number in range(999)]
            assert places_given(slots, held, crowd) == PLACES_A_QUEUE - PLACES_A_PLAYER
            everywhere = [each._replace(game=game) for game in "bcd" for each in crowd]
            assert places_given(slots, held, everywhere) == PLACES_IN_ALL - PLACES_A_QUEUE
            assert places_given(slots, held, [each._replace(game="e") for each in crowd]) == SLOTS["round"]


@pytest.mark.parametrize(("size_bytes", "given"), [(LONGEST_BYTES, 1), (LONGEST_BYTES // 5, 4)])
async def test_a_long_request_takes_several_places(size_bytes, given):
    WAITER.set(waiter := Waiter())
    waiter.size_bytes = size_bytes
    with contextlib.ExitStack() as held:
        assert places_given(Slots(LONGEST_BYTES), held, [Caller("a", "round", "player")] * 9) == given
