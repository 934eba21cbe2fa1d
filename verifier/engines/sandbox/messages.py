"""What a worker and a game's process say to each other, as lines of JSON. `js/main.js` is the other end."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Raw, Struct

from rules.contract import IllegalMove, Log, Move, Outcome, Setup
from rules.manifest import Manifest


class _Message(Struct, tag=True):
    pass


class Hello(_Message):
    """Opens a process. Answered by `Ready`."""

    manifest: Manifest
    compiled: bool
    memory_cap_bytes: int


class Ready(_Message):
    pass


class Load(_Message):
    """Load the rules and start no round. Answered by `Loaded`."""


class Loaded(_Message):
    has_tick: bool


class Run(_Message):
    """Replay a whole round. Answered by `Ran`."""

    setup: Setup
    moves: Log


class Ran(_Message):
    cpu_s: float
    memory_bytes: int
    outcome: Outcome | None = None
    stats: dict[str, int] | None = None
    illegal: IllegalMove | None = None


class RunPage(_Message):
    """Replay a whole round of a page. Answered by `PageRan`."""

    seed: int | str | None
    options: Setup
    log: Log
    trace: dict[str, int] | None = None
    """Asks for `details`, with the calls of the ticks `from` one `to` another."""
    trust: Sequence[str] | None = None


class PageCall(Struct, frozen=True):
    tick: int
    call: str
    at: str


class PageError(Struct, frozen=True):
    tick: int
    text: str


class PageDetails(Struct, frozen=True):
    hashes: list[int]
    """Of each tick's calls and text."""
    checks: list[int]
    calls: list[PageCall]
    errors: list[PageError]
    lacks: list[str]
    """What the game used and the recorder does not offer."""
    called: list[str]
    """Which of `score`, `stats` and `end`."""
    asked: dict[str, int]
    """How often it asked for `layout`, `pixels` and `text`."""


class PageRan(Ran):
    diverged_at: int | None = None
    details: PageDetails | None = None


class Film(_Message):
    """Give the view after each move. Answered by `Views`."""

    setup: Setup
    moves: Log
    most_characters: int


class Views(_Message):
    views: list[str]


class Advance(_Message):
    """Play moves in a live round, which a `setup` starts anew. Answered by `Advanced` or `Forgotten`."""

    id: int
    setup: Setup | None
    moves: Log | Raw
    closed: list[int]
    """Other rounds, which the process may now drop."""


class Seats(Struct, frozen=True):
    """What a position of a match has beside a watcher's view."""

    turn: tuple[int, ...]
    views: tuple[str, str]
    outcome: Outcome


class Advanced(_Message):
    """An illegal move, or else what the player sees."""

    cpu_s: float
    illegal: IllegalMove | None = None
    over: bool = False
    score: int | None = None
    view: str = ""
    match: Seats | None = None


class Forgotten(_Message):
    """The process has dropped that round to save memory."""


class Progress(_Message):
    """The process is between two calls into the rules. It needs no answer."""

    tick: int


class Import(_Message):
    """The process has no files, and asks for each. Answered by `Source`."""

    importer: str
    specifier: str


class Source(_Message):
    name: str
    text: str
    """A module's code, or `rules.wasm` in base64."""
    imports_at_run_time: bool = False


class Thrown(_Message):
    text: str
    stack: str
    ours: bool
    """The runner threw it, about an answer of the rules."""


class MemoryFull(_Message):
    pass


class PlayAtRandom(_Message):
    """Play a match for each setup, until one goes wrong or `cpu_s` is spent. Answered by `RandomMatches`."""

    setups: list[Setup]
    seed: int
    most_moves: int
    cpu_s: float


class RandomMatch(Struct):
    end: str
    """Why it stopped."""
    moves: Log
    seat: int | None = None
    tried: Move | None = None
    rule: str | None = None
    thrown: Thrown | None = None


class RandomMatches(_Message):
    """Empty for rules that do not list their moves."""

    matches: list[RandomMatch]
    cpu_s: float


Request: TypeAlias = Hello | Load | Run | RunPage | Film | Advance | PlayAtRandom
Answer: TypeAlias = (
    Ready | Loaded | Ran | PageRan | Views | Advanced | Forgotten | RandomMatches | Thrown | MemoryFull
)
