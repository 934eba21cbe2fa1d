"""Tables and column types that behave alike on both databases."""

import sqlalchemy as sa
from sqlalchemy.schema import SchemaItem

from verifier.packing import pack, unpack

Integer = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Blob = sa.LargeBinary()
Real = sa.Double[float]()


class _Text(sa.TypeDecorator[str]):
    """Sorts by its bytes. PostgreSQL refuses a NUL even in a search, so neither database is sent one."""

    impl = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


Text = _Text()


class _Packed(sa.TypeDecorator[bytes]):
    """JSON that is stored in fewer bytes, and read back exactly. No query can look into it."""

    impl = sa.LargeBinary()
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: sa.Dialect) -> bytes | None:
        return value and pack(value)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> bytes | None:
        return value and unpack(value)


Packed = _Packed()


def table(name: str, *parts: SchemaItem, clustered: bool = False) -> sa.Table:
    """With `clustered`, SQLite keeps the rows in the primary key's own index, which suits small rows."""
    made = sa.Table(name, sa.MetaData(), *parts, sqlite_with_rowid=not clustered)
    for column in made.primary_key:
        if column.identity is None:
            column.autoincrement = False
    return made


def serial_id(name: str = "id") -> sa.Column[int]:
    """A primary key that the database counts up. It may leave gaps."""
    return sa.Column(name, Integer, sa.Identity(), primary_key=True)
