"""A game whose rules run in the sandbox: whole replays, and rounds that are played a move at a time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec
from msgspec import Struct

from rules.contract import BadSetup, Frame, IllegalMove, Log, Move, Replay, Ruleset, Setup, SetupField
from rules.identity import rules_hash
from rules.manifest import Manifest, chosen_word
from rules.seeds import MAX_SEED, is_seed
from verifier.engines.sandbox.failures import GameFailed
from verifier.engines.sandbox.limits import CALL_CPU_S, MAX_FRAMES, MAX_FRAMES_BYTES, MAX_VIEW_BYTES
from verifier.engines.sandbox.messages import (
    Advance,
    Advanced,
    Answer,
    Film,
    PlayAtRandom,
    Ran,
    RandomMatches,
    Run,
    Seats,
    Views,
)

if TYPE_CHECKING:
    from verifier.engines.sandbox.process import Process
    from verifier.engines.sandbox.program import Ask, Program

SECRET = re.compile(r"[0-9a-f]{64}")

_ROUND_IDS = count()
_SIDES: tuple[Literal["player", "opponent"], ...] = ("player", "opponent")


class Look(Struct, frozen=True):
    """A position. In a match, the view is a watcher's and the score is seat 0's."""

    view_json: bytes
    over: bool
    score: int | None
    match: Seats | None = None

    @property
    def size_bytes(self) -> int:
        return len(self.view_json) + (sum(map(len, self.match.views)) if self.match else 0)


class Measured(NamedTuple):
    played: Replay | IllegalMove
    cpu_s: float
    memory_bytes: int


class FolderGame(Ruleset):
    """Its methods block until its process answers, and any number of threads may call them at once."""

    def __init__(self, folder: Path, manifest: Manifest, program: "Program") -> None:
        self.folder = folder
        self.manifest = manifest
        self.name = manifest.name
        self.players = manifest.players
        self.clock_ms = manifest.clock_ms
        self.files = program.files
        self.call_limit_s = CALL_CPU_S * manifest.work
        self.has_tick = program.has_tick
        self.rules_hash = rules_hash(manifest, program.files)
        self.setup_fields = _setup_fields(manifest)
        self._program = program

    def make_setup(self, asked: Setup, fresh_seed: int | None) -> Setup:
        setup: dict[str, int | str | None] = {
            name: chosen_word(name, words, asked.get(name)) for name, words in self.manifest.options.items()
        }
        seed = asked.get("seed")
        if not self.manifest.hidden:
            return setup | {"seed": _seed(fresh_seed if seed is None else seed)}
        if seed is not None:
            raise BadSetup("A hidden game has no `seed`.")
        return setup

    def legal_moves(self, setup: Setup, log: Log, at_ms: int) -> Sequence[Move]:
        """The verifier never asks a folder's rules for their moves."""
        return ()

    def replay(
        self, setup: Setup, log: Log, *, frames: bool = False, age_ms: int | None = None
    ) -> Replay | IllegalMove:
        """`age_ms` is the ticket's, where there is one. Raises `GameFailed` or `ProcessLost`."""
        played = self.measure(setup, log, age_ms).played
        if not frames:
            return played
        legal = log[: played.move] if isinstance(played, IllegalMove) else log
        return msgspec.structs.replace(played, frames=self._frames(setup, legal[:MAX_FRAMES], age_ms))

    def measure(self, setup: Setup, log: Log, age_ms: int | None = None) -> Measured:
        """A replay, with what it used of its caps."""
        ran = self._program.ask(Run(self._for_the_rules(setup), log), age_ms)
        assert isinstance(ran, Ran)
        if ran.illegal:
            _check_view(ran.illegal.board)
            return Measured(ran.illegal, ran.cpu_s, ran.memory_bytes)
        assert ran.outcome
        _check_view(ran.outcome.board)
        return Measured(Replay(ran.outcome, stats=ran.stats), ran.cpu_s, ran.memory_bytes)

    def open(self, setup: Setup) -> "LiveGame":
        """Start a round, to be played a move at a time."""
        return LiveGame(self._program, self._for_the_rules(setup))

    def play_at_random(self, setups: Sequence[Setup], seed: int, most_moves: int) -> RandomMatches:
        """Play matches by the moves that the rules list. Raises `GameFailed` or `ProcessLost`."""
        given = [self._for_the_rules(setup) for setup in setups]
        played = self._program.ask(PlayAtRandom(given, seed, most_moves, self.call_limit_s / 4), None)
        assert isinstance(played, RandomMatches)
        return played

    def close(self) -> None:
        """End its processes now. Calls under way raise `ProcessLost`, and later ones start others."""
        self._program.close()

    def _for_the_rules(self, setup: Setup) -> Setup:
        """The rules get the same fields in the same order, however the caller came by its setup."""
        given = self.make_setup(setup, None)
        if not self.manifest.hidden:
            return given
        if not SECRET.fullmatch(secret := str(setup.get("secret")).lower()):
            raise BadSetup("A hidden game needs its `secret`, of 64 hex digits.")
        return {**given, "secret": secret}

    def _frames(self, setup: Setup, log: Log, age_ms: int | None) -> list[Frame]:
        """From a second run, so that looking changes no result. They end early where a cap is met."""
        request = Film(self._for_the_rules(setup), log, MAX_FRAMES_BYTES)
        frames: list[Frame] = []
        with suppress(GameFailed):
            filmed = self._program.ask(request, age_ms)
            assert isinstance(filmed, Views)
            for move, view in zip(log, filmed.views, strict=False):
                side = _SIDES[move[1] if self.players == 2 else 0]
                frames.append(Frame(self.manifest.ms_of(move[0]), side, tuple(move), _check_view(view)))
        return frames


class LiveGame:
    """A round in progress, for one thread at a time. A failure of the rules closes it.

    Its state is in a process. If that is busy or gone, the round is played again in another.
    """

    def __init__(self, program: "Program", setup: Setup) -> None:
        self._program, self._setup = program, setup
        self._id = next(_ROUND_IDS)
        self._process: Process | None = None
        self._closed = False
        self._look = Look(b"null", False, None)
        self.moves_json = b"[]"
        """The legal moves so far."""
        self.cpu_s = 0.0
        self._advance([], None)

    def play(self, moves: Log, age_ms: int | None = None) -> IllegalMove | None:
        """Play the moves that follow those already played. Raises `GameFailed` or `ProcessLost`.

        An illegal move closes the round, and is counted from the round's start.
        """
        illegal = self._advance(moves, age_ms) if moves else None
        if illegal:
            self.close()
        return illegal

    def attempt(self, move: Move) -> IllegalMove | None:
        """Play a move as a page does: after an illegal one the round goes on, trusting it changed nothing."""
        return self._advance([move], None)

    def look(self) -> Look:
        """Runs no rules: `play` has already looked."""
        return self._look

    def close(self) -> None:
        if self._process and not self._closed:
            self._process.closed_rounds.append(self._id)
        self._closed = True

    def _advance(self, moves: Log, age_ms: int | None) -> IllegalMove | None:
        if self._closed:
            raise ValueError("The round is closed.")
        whole = _joined(self.moves_json, msgspec.json.encode(moves))

        def talk(process: "Process", ask: "Ask") -> Answer:
            closed = [process.closed_rounds.pop() for _ in range(len(process.closed_rounds))]
            if process is self._process:
                if isinstance(answer := ask(Advance(self._id, None, moves, closed)), Advanced):
                    return answer
            elif self._process:
                self._process.closed_rounds.append(self._id)
            self._process = process
            return ask(Advance(self._id, self._setup, msgspec.Raw(whole), closed))

        try:
            seen = self._program.ask_live(talk, age_ms, self._process)
            assert isinstance(seen, Advanced)
            view = _check_view(seen.illegal.board if seen.illegal else seen.view)
            for seat_view in seen.match.views if seen.match else ():
                _check_view(seat_view)
        except BaseException:
            self.close()
            raise
        self.cpu_s += seen.cpu_s
        if not seen.illegal:
            self.moves_json = whole
            self._look = Look(view.encode() or b"null", seen.over, seen.score, seen.match)
        return seen.illegal


def _joined(first: bytes, second: bytes) -> bytes:
    """Two lists in JSON, as one."""
    return b"[%b]" % b",".join(items for items in (first[1:-1], second[1:-1]) if items)


def _check_view(view: str) -> str:
    if len(view.encode()) > MAX_VIEW_BYTES:
        raise GameFailed("answer", f"`view` gave more than {MAX_VIEW_BYTES >> 10} KiB of JSON")
    return view


def _seed(seed: object) -> int:
    if not is_seed(seed):
        raise BadSetup(f"Give the round's `seed`, a whole number from 0 to {MAX_SEED}.")
    return seed


def _setup_fields(manifest: Manifest) -> tuple[SetupField, ...]:
    options = tuple(
        SetupField(name, str, f"One of {', '.join(words)}. The default is {words[0]}.", example=words[0])
        for name, words in manifest.options.items()
    )
    seed = SetupField("seed", int, "32 bits that decide all chance in the round.", drawn=True, example=7)
    return options if manifest.hidden else (*options, seed)
