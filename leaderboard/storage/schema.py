"""How far a database is along the list of migrations, and how it is taken to the end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from leaderboard.storage.errors import UnusableDatabase
from leaderboard.storage.statements import has_table, upsert
from leaderboard.storage.tables import Integer, Text, table

# The first step makes it.
VERSIONS = table("schemas", sa.Column("name", Text, primary_key=True), sa.Column("version", Integer))
STEPS_TAKEN = "migrations"


@dataclass(frozen=True)
class Schema:
    steps: Sequence[Callable[[sa.Connection], object]]
    tables: Sequence[sa.Table]
    """As the steps leave them."""
    released: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    """The rows of `VERSIONS` that stand for a number of steps, where none is `STEPS_TAKEN`."""
    catch_up: Callable[[sa.Connection], bool] = lambda _db: False
    """Does a part of the work that steps have asked for, and says whether there may be more."""

    def steps_taken(self, db: sa.Connection, where: str) -> int:
        """Raises for a database that these steps cannot have made."""
        if not (stored := stored_versions(db)):
            return 0
        known = (steps for steps, rows in self.released.items() if rows == stored)
        if (taken := stored.get(STEPS_TAKEN) or next(known, None)) is None:
            raise UnusableDatabase(f"No release of the leaderboard wrote the table `schemas` in {where}.")
        if taken > len(self.steps):
            raise UnusableDatabase(
                f"{where} comes from a newer release: its tables are version {taken}, "
                f"and this release knows {len(self.steps)}. Upgrade the leaderboard."
            )
        return taken

    def is_behind(self, db: sa.Connection, where: str) -> bool:
        return self.steps_taken(db, where) < len(self.steps)

    def take_steps(self, db: sa.Connection, where: str) -> None:
        for step in self.steps[self.steps_taken(db, where) :]:
            step(db)
        upsert(db, VERSIONS, {"name": STEPS_TAKEN, "version": len(self.steps)})


def stored_versions(db: sa.Connection) -> dict[str, int]:
    return dict(db.execute(sa.select(VERSIONS)).all()) if has_table(db, VERSIONS.name) else {}
