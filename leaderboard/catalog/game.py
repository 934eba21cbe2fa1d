"""The one definition of a game on the site."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec

from leaderboard.catalog.folder import Folder
from leaderboard.catalog.position import Pace, Position, RemoteRules
from leaderboard.web.problems import Problem
from rules.contract import BadSetup, Setup
from rules.manifest import Manifest, chosen_word


class Game(Manifest, frozen=True, kw_only=True):
    """A manifest, and what the site makes of it. A built-in game overrides the methods where it differs."""

    page_path: str
    """Where on the site it is played."""
    folder: Folder | None = None
    """The files of a game from `--games`."""
    built_in: str | None = None
    """The name of its folder in `built_in/`."""
    has_rooms: bool = False
    """Whether a room's code may take the place of its options, and sets the seed too."""
    daily_choice: Mapping[str, str] = {}
    """Where its daily challenge differs from its defaults."""
    pace: Pace = Pace()

    @classmethod
    def from_folder(cls, folder: Folder) -> Self:
        return cls(
            **msgspec.structs.asdict(folder.manifest), folder=folder, page_path=f"/games/{folder.name}/"
        )

    @classmethod
    def from_package(cls, module_file: str, **own: Any) -> Self:
        """A built-in game, from the `game.json` beside its Python."""
        path = Path(module_file).parent
        return cls(**msgspec.json.decode((path / "game.json").read_bytes()), built_in=path.name, **own)

    @property
    def slug(self) -> str:
        """Its name without the version."""
        return self.name.partition("/")[0]

    @property
    def api_paths(self) -> Sequence[str]:
        """What its routes begin with. A built-in game has a short path too."""
        return [f"/api/games/{self.name}", *([f"/api/{self.slug}"] if self.built_in else [])]

    @property
    def choice_names(self) -> Sequence[str]:
        """All that a player may choose of a round."""
        return [*self.options, *(["room"] if self.has_rooms else [])]

    @property
    def setup_fields(self) -> Sequence[str]:
        """What a replay needs of a verdict."""
        return [*self.options, "secret" if self.hidden else "seed", *(["room"] if self.has_rooms else [])]

    @property
    def why_closed(self) -> str:
        return f"{self.title} is archived. Its results and replays stay, but nothing new counts."

    def check_open(self) -> None:
        if self.archived:
            raise Problem(409, self.why_closed)

    def choose(self, typed: Mapping[str, str]) -> dict[str, str]:
        """Turn choices as typed into the whole choice that names a board, or raise `BadSetup`."""
        if typed.keys() - set(self.choice_names):
            raise BadSetup(f"The options of {self.name} are: {', '.join(self.choice_names) or 'none'}.")
        return {name: chosen_word(name, words, typed.get(name)) for name, words in self.options.items()}

    def setup_of(self, fields: Mapping[str, Any]) -> str:
        """What the rounds of one board have in common, from a whole choice or a verdict. It is stored."""
        return ",".join(f"{name}={fields.get(name)}" for name in self.options)

    def replay_fields(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """What an entry says of its setup, from its verdict."""
        return {"setup": {name: fields.get(name) for name in self.setup_fields}}

    def start(self, setup: Setup) -> Position | RemoteRules:
        """The position in which a match begins."""
        return RemoteRules(self)
