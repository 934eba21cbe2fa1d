"""Versions of the tables, a group at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from leaderboard.storage.errors import UnusableDatabase
from leaderboard.storage.statements import has_table, upsert
from leaderboard.storage.tables import Integer, Text, table

Step = Callable[[sa.Connection], None]

VERSIONS = table("schemas", sa.Column("name", Text, primary_key=True), sa.Column("version", Integer))


@dataclass(frozen=True)
class Schema:
    """A group of tables, as they are today."""

    name: str
    tables: tuple[sa.Table, ...] = ()
    on_create: Step | None = None
    """Runs once, after the tables are made in a database that lacked the group."""
    upgrades: tuple[Step, ...] = ()
    """The first takes the group from version 1 to 2, and so on."""

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1


def all_tables(schemas: Sequence[Schema]) -> Iterator[sa.Table]:
    yield VERSIONS
    for schema in schemas:
        yield from schema.tables


def stored_versions(db: sa.Connection) -> dict[str, int]:
    return (
        dict(db.execute(sa.select(VERSIONS.c.name, VERSIONS.c.version)).all())
        if has_table(db, VERSIONS.name)
        else {}
    )


def behind(db: sa.Connection, schemas: Sequence[Schema], where: str) -> list[tuple[Schema, int]]:
    """The groups to make or upgrade, each with its stored version or 0. A newer database is refused."""
    stored = stored_versions(db)
    known = {schema.name: schema.version for schema in schemas}
    for name, version in stored.items():
        if version > known.get(name, 0):
            raise UnusableDatabase(
                f"{where} comes from a newer release: its '{name}' tables are version {version}, "
                "which this release does not know. Upgrade the leaderboard."
            )
    return [(each, stored.get(each.name, 0)) for each in schemas if stored.get(each.name) != each.version]


def bring_up(db: sa.Connection, schema: Schema, version: int) -> None:
    VERSIONS.create(db, checkfirst=True)
    if version:
        for upgrade in schema.upgrades[version - 1 :]:
            upgrade(db)
    else:
        for each in schema.tables:
            each.create(db)
        if schema.on_create:
            schema.on_create(db)
    upsert(db, VERSIONS, {"name": schema.name, "version": schema.version})
