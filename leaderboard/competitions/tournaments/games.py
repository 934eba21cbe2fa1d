"""The steps of one game of a tournament. Each is taken only if the pairing is still as it was read."""

from typing import Any

from leaderboard.competitions.tournaments import entering, knockout, public_log, rounds, store
from leaderboard.competitions.tournaments.pairing import Result
from leaderboard.competitions.tournaments.schema import PAIRINGS
from leaderboard.competitions.tournaments.tournament import StoredPairing, Tournament
from leaderboard.live import store as matches
from leaderboard.live.match import Match
from leaderboard.storage import Connection

MAX_MISSED = 2
"""Whoever loses this many games in a row by walkover is withdrawn, so that nobody else waits for them."""


def call(db: Connection, pairing: StoredPairing, match: Match) -> None:
    tournament = _unless_changed(db, pairing)
    if tournament and tournament.phase == "running" and matches.start(db, match):
        store.change_pairing(db, tournament, pairing, stage="called", match_id=match.id, busy_since=None)


def note(db: Connection, /, pairing: StoredPairing, **fields: Any) -> None:
    """Change what no table depends on."""
    if tournament := _unless_changed(db, pairing):
        store.change_pairing(db, tournament, pairing, **fields)


def decide(db: Connection, pairing: StoredPairing, result: Result, *, walkover: bool) -> None:
    if (tournament := _unless_changed(db, pairing)) is None:
        return
    if tournament.phase != "running":
        store.change_pairing(db, tournament, pairing, stage="over")
        return
    stored = matches.read(db, pairing.match_id) if pairing.match_id and not walkover else None
    played = stored is not None and stored.match.both_moved
    decided = store.change_pairing(
        db, tournament, pairing, stage="over", result=result, walkover=walkover, played=played
    )
    public_log.paired_or_decided(db, decided)
    if tournament.format == "knockout" and (again := knockout.play_again(decided)):
        rounds.add_pairing(db, tournament, again)
    if tournament.format == "swiss" and walkover:
        for wallet in decided.players:
            _withdraw_if_absent(db, tournament, wallet)


def _withdraw_if_absent(db: Connection, tournament: Tournament, wallet: str) -> None:
    own = (PAIRINGS.c.first == wallet) | (PAIRINGS.c.second == wallet)
    games = store.pairings(db, PAIRINGS.c.tournament == tournament.id, own, PAIRINGS.c.second.is_not(None))
    missed = sum(each.walkover and each.winner != wallet for each in games[-MAX_MISSED:])
    if missed == MAX_MISSED and (entrant := store.entrant(db, tournament, wallet)):
        entering.take_out(db, tournament, entrant, "withdrawn")


def _unless_changed(db: Connection, read: StoredPairing) -> Tournament | None:
    tournament, now = store.locked(db, read.tournament), store.pairing(db, read.key)
    return tournament if now and (now.stage, now.match_id) == (read.stage, read.match_id) else None
