"""Copies every table from one database to another, of either kind."""

from collections.abc import Callable, Sequence
from typing import Any

import sqlalchemy as sa

from leaderboard.storage.database import Database
from leaderboard.storage.errors import UnusableDatabase
from leaderboard.storage.postgres.privileges import revoke_from_others
from leaderboard.storage.schema import Schema, stored_versions
from leaderboard.storage.statements import insert_many, is_postgres
from leaderboard.storage.tables import Packed
from verifier.packing import pack

ROWS_AT_ONCE = 50
"""Few, since a row may have several MB."""


def transfer(
    source: Database,
    target: Database,
    schema: Schema,
    *,
    replace: bool = False,
    on_table: Callable[[str, int], object] = lambda _name, _rows: None,
    finish: Callable[[sa.Connection], object] = lambda _db: None,
) -> None:
    """Copy one snapshot of the source, all or nothing.

    `on_table` hears of each table and its rows. `finish` may change the copy before anybody sees it.
    """
    with source.transaction(write=False) as old, target.exclusive() as new:
        if schema.is_behind(old, source.name):
            raise UnusableDatabase(f"{source.name} is of an older release. Let `serve` upgrade it first.")
        if stored_versions(new):
            if not replace:
                raise UnusableDatabase(f"{target.name} holds a site already. --replace overwrites it.")
            if schema.is_behind(new, target.name):
                raise UnusableDatabase(f"{target.name} is of an older release. Give an empty database.")
            for table in schema.tables:
                table.drop(new)
        for table in schema.tables:
            new.execute(sa.schema.CreateTable(table))
            with old.execute(sa.select(table).execution_options(yield_per=ROWS_AT_ONCE)) as rows:
                insert_many(new, table, (_as_stored(table, row) for row in rows))
            for index in table.indexes:
                index.create(new)
            copied, expected = (db.scalar(sa.select(sa.func.count()).select_from(table)) for db in (new, old))
            if copied is None or copied != expected:
                raise UnusableDatabase(f"Of {expected} rows of {table.name}, {copied} arrived.")
            on_table(table.name, copied)
        if is_postgres(new):
            revoke_from_others(new, schema.tables)
        settle(new, schema)
        finish(new)


def _as_stored(table: sa.Table, row: Sequence[Any]) -> list[Any]:
    """A bulk load goes past the columns' types. So a copy also packs what an earlier release stored."""
    return [
        pack(value) if column.type is Packed else value for column, value in zip(table.c, row, strict=True)
    ]


def settle(db: sa.Connection, schema: Schema) -> None:
    """After a bulk load, tell PostgreSQL where its ids go on from, and what its tables now hold."""
    if not is_postgres(db):
        return
    for table in schema.tables:
        for column in table.columns:
            if column.identity:
                sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
                db.execute(sa.select(sa.func.setval(sequence, sa.func.max(column))))
        db.exec_driver_sql(f"ANALYZE {db.dialect.identifier_preparer.format_table(table)}")
