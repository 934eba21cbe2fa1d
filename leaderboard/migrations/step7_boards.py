"""Tie-breaks, overall tables and friends."""

from sqlalchemy import Connection

from leaderboard.migrations.sql import run_script

SCRIPT = """
"""


def run(db: Connection) -> None:
    run_script(db, SCRIPT)
