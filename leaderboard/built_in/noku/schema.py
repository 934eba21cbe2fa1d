"""Version 1 had tables for Noku alone. Version 2 moves their rows to those that any game's boards use."""

from typing import Any

from leaderboard.boards.board import Board
from leaderboard.boards.ranking import Ranking
from leaderboard.storage import Connection, Schema


def _move_to_boards(db: Connection) -> None:
    driver: Any = db.connection.driver_connection  # Version 1 is always in SQLite.
    driver.create_function("place_of", 3, Board("noku/1", "").place)
    board, place = "'noku/1 high all ' || board", "place_of(score, accepted_at, entry)"
    for statement in (
        f"""INSERT INTO board_entries (entry, board, wallet, place)
            SELECT entry, {board}, entries.wallet, {place} FROM noku_rounds JOIN entries ON id = entry""",
        f"""INSERT INTO standings (ranking, place, wallet, entry)
            SELECT {board}, {place}, entries.wallet, entry FROM noku_standings JOIN entries ON id = entry""",
        """INSERT INTO logs (entry, log_hash, accepted_at)
            SELECT entry, log_hash, accepted_at FROM noku_rounds JOIN entries ON id = entry
            WHERE log_hash IS NOT NULL""",
        "INSERT INTO tallies SELECT 'noku/1 high all', coalesce(max(entry), 0) FROM noku_rounds",
        "DROP TABLE noku_rounds",
        "DROP TABLE noku_standings",
        "DROP TABLE noku_blocks",
    ):
        db.exec_driver_sql(statement)
    for name in db.exec_driver_sql("SELECT DISTINCT ranking FROM standings").scalars().all():
        ranks = Ranking(db, name)
        ranks.index(ranks.places())


SCHEMA = Schema("noku", upgrades=(_move_to_boards,))
