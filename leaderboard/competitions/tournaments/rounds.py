"""A tournament's steps from its start to its end. Each checks what it read, so it happens once."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from leaderboard.accepts import entries
from leaderboard.competitions.tournaments import honours, knockout, public_log, store, swiss
from leaderboard.competitions.tournaments.pairing import Pairing
from leaderboard.competitions.tournaments.terms import MIN_PLAYERS
from leaderboard.competitions.tournaments.tournament import StoredPairing, Tournament, seeds_of
from leaderboard.ratings import meetings
from leaderboard.ratings.ladder import Ladder, find_skills
from leaderboard.ratings.skill import Skill
from leaderboard.storage import Connection, lock


def start(db: Connection, due: Tournament) -> None:
    """Seed those who have checked in, by their ratings and then in the order that they signed up."""
    tournament = store.locked(db, due.id)
    if (tournament.phase, tournament.starts_at) != ("coming", due.starts_at):
        return
    wallets = [each.wallet for each in store.entrants(db, tournament, store.CAN_BE_PAIRED)]
    if len(wallets) < MIN_PLAYERS:
        store.change(db, tournament, phase="too_few")
        return
    skills = find_skills(db, Ladder(tournament.game).shown(db), wallets)
    ratings = {wallet: skills.get(wallet, Skill()).rating for wallet in wallets}
    seeds = sorted(wallets, key=lambda wallet: -ratings[wallet])
    for seed, wallet in enumerate(seeds, 1):
        store.change_entrant(db, tournament, wallet, seed=seed, rating=ratings[wallet])
    if tournament.format == "swiss":
        rounds = swiss.rounds_for(len(seeds), tournament.rounds)
    else:
        rounds = knockout.rounds_for(len(seeds))
    store.change(db, tournament, phase="running", rounds=rounds)
    public_log.started(db, tournament, rounds, seeds)


class SoFar(NamedTuple):
    tournament: Tournament
    seeds: list[str]
    gone: set[str]
    pairings: Sequence[Pairing]

    def next_round(self) -> list[Pairing]:
        """By the host's results, whichever matches are hidden. None once the tournament is played out."""
        round, rounds = self.tournament.round + 1, self.tournament.rounds or 0
        if round > rounds:
            return []
        if self.tournament.format == "swiss":
            return swiss.pair(round, self.seeds, self.gone, self.pairings, rounds)
        return knockout.pair(round, self.seeds, self.gone, self.pairings)


def so_far(db: Connection, tournament: Tournament) -> SoFar:
    gone = {each.wallet for each in store.entrants(db, tournament, ~store.CAN_BE_PAIRED)}
    return SoFar(
        tournament, seeds_of(store.entrants(db, tournament)), gone, store.pairings_of(db, tournament)
    )


def advance(db: Connection, read: Tournament, pairings: Sequence[Pairing]) -> None:
    """Store the round after that of `read`, or with no pairings finish the tournament."""
    if not pairings:
        lock(db, entries.LOCK)  # So that the honours miss no review.
    tournament = store.locked(db, read.id)
    if (tournament.phase, tournament.round) != ("running", read.round):
        return
    if pairings:
        for pairing in pairings:
            add_pairing(db, tournament, pairing)
        store.change(db, tournament, round=tournament.round + 1)
    else:
        honours.award(db, store.change(db, tournament, phase="finished"))
        public_log.ended(db, tournament, cancelled=False)


def add_pairing(db: Connection, tournament: Tournament, pairing: Pairing) -> None:
    stored = StoredPairing(
        **asdict(pairing), tournament=tournament.id, stage="over" if pairing.result else "waiting"
    )
    store.add_pairing(db, stored)
    if tournament.maker is None:
        meetings.exempt(db, stored.key)
    public_log.paired_or_decided(db, stored)
