"""Three tables that grow with every round lose an index or a column.

From here on a record or a leaf may be packed. Those that are stored already stay as they are.
"""

from sqlalchemy import Connection

from leaderboard.migrations.sql import run_script

# For each table: the columns of its new form as they are read from the old, and their definitions.
TABLES = {
    "board_entries": (
        "wallet, board, place, entry",
        """wallet TEXT NOT NULL, board TEXT NOT NULL, place BLOB NOT NULL, entry INTEGER NOT NULL,
        PRIMARY KEY (wallet, board, place)""",
    ),
    "logs": (
        "log_hash, accepted_at, entry",
        """log_hash TEXT NOT NULL, accepted_at INTEGER NOT NULL, entry INTEGER NOT NULL,
        PRIMARY KEY (log_hash, accepted_at, entry)""",
    ),
    "fingerprints": (
        "DISTINCT (setup + fingerprint) & 140737488355327 AS fingerprint, entry",
        "fingerprint INTEGER NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (fingerprint, entry)",
    ),
}


def run(db: Connection) -> None:
    for name, (columns, definitions) in TABLES.items():
        run_script(
            db,
            f"""
            CREATE TABLE moving AS SELECT {columns} FROM {name};
            DROP TABLE {name};
            CREATE TABLE {name} ({definitions}) WITHOUT ROWID;
            INSERT INTO {name} SELECT * FROM moving ORDER BY 1, 2;
            DROP TABLE moving
            """,
        )
