"""The database, on SQLite or PostgreSQL. Each query is written once, with SQLAlchemy Core."""

from sqlalchemy import Boolean, Connection

from leaderboard.storage.database import Database
from leaderboard.storage.errors import DatabaseAway, DiskFull, StorageError, UnusableDatabase
from leaderboard.storage.pubsub import publish
from leaderboard.storage.schema import Schema
from leaderboard.storage.statements import has_table, insert_many, insert_new, json_number, lock, upsert
from leaderboard.storage.tables import Blob, Integer, Packed, Real, Text, serial_id, table

__all__ = [
    "Blob",
    "Boolean",
    "Connection",
    "Database",
    "DatabaseAway",
    "DiskFull",
    "Integer",
    "Packed",
    "Real",
    "Schema",
    "StorageError",
    "Text",
    "UnusableDatabase",
    "has_table",
    "insert_many",
    "insert_new",
    "json_number",
    "lock",
    "publish",
    "serial_id",
    "table",
    "upsert",
]
