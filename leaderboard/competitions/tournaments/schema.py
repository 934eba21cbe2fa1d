"""The tables of tournaments."""

from sqlalchemy import Column, Index, false

from leaderboard.storage import Boolean, Integer, Text, serial_id, table

TOURNAMENTS = table(
    "tournaments",
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("rounds", Integer),
    Column("capacity", Integer, nullable=False),
    Column("starts_at", Integer, nullable=False),
    Column("maker", Text),
    Column("made_at", Integer, nullable=False),
    Column("phase", Text, nullable=False),
    Column("round", Integer, nullable=False),
    Column("version", Integer, nullable=False),
    Column("honours_by_place_alone", Boolean, nullable=False, server_default=false()),
    Index("tournaments_by_phase", "phase", "starts_at"),
    Index("tournaments_by_maker", "maker", "made_at"),
)
# In the order of signing up. `medal` is the place on the podium of a finished tournament.
ENTRANTS = table(
    "tournament_entrants",
    serial_id(),
    Column("tournament", Text, nullable=False),
    Column("wallet", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("seed", Integer),
    Column("rating", Integer),
    Column("medal", Integer),
    Index("tournament_entrants_once", "tournament", "wallet", unique=True),
    Index("tournament_entrants_by_wallet", "wallet"),
)
PAIRINGS = table(
    "tournament_pairings",
    Column("context", Text, primary_key=True),
    Column("tournament", Text, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("round", "board", "game")),
    Column("first", Text, nullable=False),
    Column("second", Text),
    Column("stage", Text, nullable=False),
    Column("match_id", Text),
    Column("busy_since", Integer),
    Column("result", Text),
    Column("walkover", Boolean, nullable=False),
    Column("ticket_id", Text),
    Column("played", Boolean, nullable=False, server_default=false()),
    Index("tournament_pairings_in_order", "tournament", "round", "board", "game"),
    Index("tournament_pairings_by_stage", "stage", "tournament"),
    Index("tournament_pairings_by_ticket", "ticket_id"),
)
