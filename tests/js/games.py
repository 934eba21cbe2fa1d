"""Strategies for requests to replay a game. Python's rules pick the legal moves."""

import random

from hypothesis import strategies as st

from rules.beads import BEADS
from rules.noku import NOKU

levels = st.sampled_from(["easy", "normal", "hard"])
seeds = st.integers(0, 2**32 - 1)

_THINKING_MS = [1, 700, 5_000, 60_000, 60_001, 120_000, 120_001, 179_999]
_EDGES = [-1, 24, 25, 449, 450, 179_999, 180_000, 599_999, 600_000, 2**53 + 1, -(10**30)]
_numbers = st.integers(0, 24) | st.integers(0, 460) | st.sampled_from(_EDGES)


@st.composite
def noku_rounds(draw):
    setup = {"level": draw(levels), "seed": draw(seeds)}
    chance, longest_gap = random.Random(draw(seeds)), draw(st.sampled_from([1, 5, 40]))
    log, step = [], draw(st.integers(0, 30))
    while step < 450:
        if legal := NOKU.legal_moves(setup, log, step * 100):
            log.append(chance.choice(legal))
            step += 4
        step += chance.randint(1, longest_gap)
    return {"game": NOKU.name, "moves": log, **setup}


@st.composite
def beads_matches(draw):
    chance = random.Random(draw(seeds))
    style = draw(st.sampled_from([_any_move, _longest_capture, _same_bead]))
    thinking_ms = _THINKING_MS[: draw(st.integers(1, len(_THINKING_MS)))]
    log, at_ms = [], draw(st.integers(0, 1))
    for _ in range(chance.randint(0, 90)):
        if not (legal := BEADS.legal_moves({}, log, at_ms)):
            break
        log.append(style(chance, legal, log))
        at_ms += chance.choice(thinking_ms)
    return {"game": BEADS.name, "moves": log}


def _any_move(chance, legal, log):
    return chance.choice(legal)


def _longest_capture(chance, legal, log):
    """Leads to wipe-outs."""
    return max(legal, key=lambda move: (len(move), not _is_slide(move), chance.random()))


def _same_bead(chance, legal, log):
    """Leads to the landing limit, and to ties."""
    back = log[-2][:0:-1] if len(log) > 1 else None
    return max(legal, key=lambda move: (move[1:] == back, _is_slide(move), chance.random()))


def _is_slide(move):
    return abs(move[1] - move[2]) in (1, 4, 5, 6)


@st.composite
def spoiled(draw, games):
    """A game whose log is cut somewhere, and ends on a move that is probably illegal."""
    request = draw(games)
    chance = random.Random(draw(seeds))
    log = request["moves"][: chance.choice([None, chance.randint(0, len(request["moves"]))])]
    move = draw(st.lists(_numbers, max_size=4) | _changed(log) | _later(log))
    return {**request, "moves": [*log, move]}


@st.composite
def _changed(draw, log):
    move = list(log[-1]) if log else [0, 0]
    move[draw(st.integers(0, len(move) - 1))] = draw(_numbers)
    return move


@st.composite
def _later(draw, log):
    """A well-shaped move soon after the last: to any place, or back the way that its side came."""
    last, own_last = (log[-1], log[-2]) if len(log) > 1 else ([0, 0], [0, 0])
    places = st.lists(st.integers(0, 24), min_size=len(last) - 1, max_size=len(last) - 1)
    back = own_last[:0:-1]
    path = draw(places | st.just(back) | st.integers(0, 24).map(lambda place: [*back, place]))
    return [last[0] + draw(st.sampled_from([1, 5, 7, 180_000])), *path]
