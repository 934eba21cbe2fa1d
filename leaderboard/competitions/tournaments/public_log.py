"""A leaf for each thing that a tournament's table depends on."""

from leaderboard.competitions.tournaments.tournament import StoredPairing, Tournament
from leaderboard.log import leaves
from leaderboard.log.store import aliases, append
from leaderboard.storage import Connection


def started(db: Connection, tournament: Tournament, rounds: int, seeds: list[str]) -> None:
    names = aliases(db)
    leaf = leaves.TournamentStart(
        tournament=tournament.id,
        context=names.of(tournament.context),
        game=tournament.game,
        system=tournament.format,
        rounds=rounds,
        seeds=[*map(names.of_player, seeds)],
        maker=tournament.maker and names.of_player(tournament.maker),
    )
    append(db, leaf, about=tournament.context)


def paired_or_decided(db: Connection, pairing: StoredPairing) -> None:
    copied = ("tournament", "round", "board", "game", "result", "walkover")
    names = aliases(db)
    leaf = leaves.TournamentPairing(
        context=names.of(pairing.key),
        first=names.of_player(pairing.first),
        second=pairing.second and names.of_player(pairing.second),
        **{name: getattr(pairing, name) for name in copied},
    )
    append(db, leaf)


def left(db: Connection, tournament: Tournament, wallet: str, *, removed: bool) -> None:
    player = aliases(db).of_player(wallet)
    append(db, leaves.TournamentExit(tournament=tournament.id, player=player, removed=removed))


def ended(db: Connection, tournament: Tournament, *, cancelled: bool) -> None:
    append(db, leaves.TournamentEnd(tournament=tournament.id, cancelled=cancelled))
