"""Version 1 had tables for Beads alone. Version 2 moves its ratings, as they are, to those of any ladder."""

from typing import Any

from leaderboard.boards.ranking import Ranking
from leaderboard.ratings.ladder import Ladder, standing_of
from leaderboard.storage import Connection, Schema


def _move_to_a_ladder(db: Connection) -> None:
    driver: Any = db.connection.driver_connection  # Version 1 is always in SQLite.
    driver.create_function("place_of", 2, lambda wallet, rating: standing_of(wallet, rating, 0).place)
    edition = Ladder("beads/1").edition(0)
    for statement in (
        """INSERT INTO ladder_matches (game, entry, result)
            SELECT game, id, json_extract(CAST(record AS TEXT), '$.verdict.outcome.result')
            FROM entries WHERE game = 'beads/1'""",
        f"""INSERT INTO ratings (edition, wallet, mu, sigma, rating, wins, draws, losses)
            SELECT '{edition}', wallet, mu, sigma, rating, wins, 0, losses FROM beads_ratings""",
        f"""INSERT INTO rating_history (edition, entry, wallet, number, rating, change)
            SELECT '{edition}', entry, wallet, row_number() OVER (PARTITION BY wallet ORDER BY entry),
                rating, change
            FROM beads_history""",
        f"""INSERT INTO standings (ranking, place, wallet, entry)
            SELECT '{edition}', place_of(wallet, rating), wallet,
                (SELECT max(entry) FROM beads_history WHERE wallet = rated.wallet)
            FROM beads_ratings AS rated""",
        "INSERT INTO tallies SELECT 'beads/1 ladder', coalesce(max(entry), 0) FROM ladder_matches",
        "DROP TABLE beads_ratings",
        "DROP TABLE beads_history",
    ):
        db.exec_driver_sql(statement)
    ranks = Ranking(db, edition)
    ranks.index(ranks.places())


SCHEMA = Schema("beads", upgrades=(_move_to_a_ladder,))
