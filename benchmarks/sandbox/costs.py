"""A replay's cost, against a signature check, against Node, and against a shorter log."""

import json
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import msgspec
import psutil
from nacl.signing import SigningKey

from benchmarks.replays import SIGNED_MESSAGE_BYTES
from benchmarks.rig import usage
from benchmarks.rig.installed import CHECKOUT
from benchmarks.rig.report import Row
from benchmarks.sandbox import fruit
from benchmarks.sandbox.games import write_game
from rules import Log, Replay, Setup
from rules.manifest_fields import MAX_LOG_MOVES
from verifier.engines.folders import FolderGame, load_folders

SEED: Setup = {"seed": 1}
SECRET: Setup = {"secret": "ab" * 32}
BEST_2048_MOVES = 20_053
MOVES_BEFORE = 1000
PHYSICS = {"matter": "matter-js", "planck": "planck", "rapier": "Rapier"}


class _InNode(msgspec.Struct):
    score: int
    board: str
    seconds: float


class Costs:
    """Each time is CPU time, of this process and the sandbox's, over all their threads.

    It is the mean of the best batch, as Node's is, so it counts compiling and collecting garbage.
    `scale` shortens the logs and the timing.
    """

    def __init__(self, root: Path, scale: float) -> None:
        self._root, self._scale = root, scale
        self._batches, self._batch_s = 4 if scale == 1 else 1, 0.5 * scale
        key = SigningKey.generate()
        verify, signed = key.verify_key.verify, key.sign(bytes(SIGNED_MESSAGE_BYTES))
        self._check_s = self._cpu_s(lambda: verify(signed))

    def rows(self) -> Iterator[Row]:
        root, seconds = self._root, fruit.ROUND_S * self._scale
        for library, title in PHYSICS.items():
            folder = fruit.write_folder(root / library, library, seconds)
            yield self._against_node(f"{seconds:g} s of {title}", folder, SEED, fruit.drops(seconds), 1.3)

        tiles = write_game(root / "tiles", "tiles.js", max_moves=BEST_2048_MOVES)
        chess = write_game(root / "chess", "chess.js", "chess.js/dist/esm/chess.js")
        best = _log(int(BEST_2048_MOVES * self._scale))
        yield self._against_node(f"2048, {len(best):,} moves", tiles, SEED, best, 6, warm=True)
        yield self._against_node("Chess, 25 moves", chess, SEED, _log(25, below=50), 6, warm=True)

        reversi = CHECKOUT / "examples" / "games" / "reversi"
        kept = json.loads((reversi / "logs" / "hard.json").read_text())
        setup = {"level": kept["level"], "seed": kept["seed"]}
        yield self._against_node("Reversi on `hard`, in WebAssembly", reversi, setup, kept["moves"], 2)

        yield self._start("a small JavaScript game", tiles, 10)
        yield self._start("a WebAssembly game, Reversi", reversi, 10)
        yield self._start("a game with a large library, chess.js", chess, None)
        yield self._hidden_move(write_game(root / "hidden", "tiles.js", hidden=True, max_moves=MAX_LOG_MOVES))
        yield self._growth(write_game(root / "keeper", "keeper.js", max_moves=MAX_LOG_MOVES))

    def _against_node(
        self, what: str, folder: Path, setup: Setup, log: Log, target: float, *, warm: bool = False
    ) -> Row:
        node = self._in_node(folder, setup, log, warm)
        with _loaded(folder) as game:
            played = game.replay(setup, log)
            ours = isinstance(played, Replay) and (played.outcome.score, played.outcome.board)
            if ours != (node.score, node.board):
                raise AssertionError(f"{what}: Node gave {node}, and the sandbox {played}")
            seconds = self._cpu_s(lambda: game.replay(setup, log))
            peak_mb = max(usage.peak_memory_mb(child.pid) for child in psutil.Process().children())
        times = seconds / node.seconds
        measured = (
            f"{times:.2f} times {'warm ' if warm else ''}Node: {seconds * 1000:,.1f} ms, "
            f"and {node.seconds * 1000:,.1f} in Node; {peak_mb:.0f} MB"
        )
        return Row(what, measured, f"{target} times or less", times <= target)

    def _start(self, what: str, folder: Path, target: int | None) -> Row:
        with _loaded(folder) as game:
            game.replay(SEED, [])
            return self._in_checks(f"Starting {what}", lambda: game.replay(SEED, []), target)

    def _hidden_move(self, folder: Path) -> Row:
        with _loaded(folder) as game:
            live, moves = game.open(SECRET), iter(_log(MAX_LOG_MOVES))
            live.play([next(moves) for _ in range(MOVES_BEFORE)])
            what = f"A move of a hidden 2048 with its view, after {MOVES_BEFORE:,} or more"
            return self._in_checks(what, lambda: live.play([next(moves)]), 4)

    def _growth(self, folder: Path) -> Row:
        whole = _log(int(MAX_LOG_MOVES * self._scale))
        tenth = whole[: len(whole) // 10]
        with _loaded(folder) as game:
            game.replay(SEED, [])
            tenth_s = self._cpu_s(lambda: game.replay(SEED, tenth))
            whole_s = self._cpu_s(lambda: game.replay(SEED, whole))
        what = f"{len(whole):,} moves that are all kept, against a tenth of them"
        return Row(what, f"{whole_s / tenth_s:.1f} times; {whole_s * 1000:,.0f} ms", "about 10")

    def _in_checks(self, what: str, work: Callable[[], object], target: int | None) -> Row:
        checks = self._cpu_s(work) / self._check_s
        row = Row(what, f"{checks:.1f} checks")
        return row._replace(target=f"{target} or fewer", met=checks <= target) if target else row

    def _cpu_s(self, work: Callable[[], object]) -> float:
        means_s, this = [], psutil.Process()
        for _ in range(self._batches):
            before_s, end_s, count = usage.family_cpu_s(this), time.monotonic() + self._batch_s, 0
            while count == 0 or time.monotonic() < end_s:
                work()
                count += 1
            means_s.append((usage.family_cpu_s(this) - before_s) / count)
        return min(means_s)

    def _in_node(self, folder: Path, setup: Setup, log: Log, warm: bool) -> _InNode:
        timing = {"batches": self._batches, "batch_s": self._batch_s}
        asked = {"folder": str(folder), "warm": warm, "setup": setup, "log": log, **timing}
        script = Path(__file__).with_name("in_node.js")
        command = ["node", "--experimental-vm-modules", "--no-warnings", str(script)]
        printed = subprocess.check_output(command, input=msgspec.json.encode(asked))
        return msgspec.json.decode(printed, type=_InNode)


def _loaded(folder: Path) -> closing[FolderGame]:
    """Closing a game ends its process, so that no figure counts another game's."""
    return closing(load_folders(folder)[0])


def _log(moves: int, below: int = 4) -> Log:
    chance = random.Random(0)
    return [[tick, chance.randrange(below)] for tick in range(moves)]
