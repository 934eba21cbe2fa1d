"""Tournaments as the public sees them. Nothing here depends on who is signed in."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import Select, func, select

from leaderboard.accepts.entries import REVIEWS
from leaderboard.competitions.lists import count, on_page, paging
from leaderboard.competitions.tournaments import honours, store
from leaderboard.competitions.tournaments.pairing import Format, Pairing
from leaderboard.competitions.tournaments.schema import ENTRANTS, PAIRINGS, TOURNAMENTS
from leaderboard.competitions.tournaments.standings import RoundResult, Standing, results_by_round, standings
from leaderboard.competitions.tournaments.tournament import (
    UNFINISHED,
    Entrant,
    Phase,
    Stage,
    Status,
    StoredPairing,
    Tournament,
    seeds_of,
)
from leaderboard.identity.players import Player, find_player, find_players
from leaderboard.storage import Connection


class Summary(Struct, kw_only=True):
    id: str
    title: str | None
    """None where a review has hidden the tournament or its maker."""
    game: str
    format: Format
    phase: Phase
    round: int
    rounds: int | None
    starts_at: int
    check_in_at: int
    capacity: int
    players: int
    """Those who have signed up, and from the start on those who were seeded."""


class ShownPairing(Pairing, frozen=True, kw_only=True):
    stage: Stage
    match_id: str | None
    ticket_id: str | None


class ShownEntrant(Entrant, frozen=True, kw_only=True):
    player: Player


class View(Summary, kw_only=True):
    stamp: str
    """Changes whenever anything here does, but for a player's card."""
    maker: Player | None
    entrants: list[ShownEntrant]
    standings: list[Standing]
    results: dict[str, list[RoundResult | None]]
    """For each seeded player, by round."""
    podium: list[Standing]
    pairings: list[ShownPairing]
    unverified: int
    """How many results still wait for their accepts."""

    def of_round(self, round: int | None) -> "View":
        """A knockout is shown whole, and a Swiss a round at a time: by default its latest."""
        if self.format == "knockout":
            return self
        return replace(self, pairings=[each for each in self.pairings if each.round == (round or self.round)])


class Part(Struct):
    """A player's part in a tournament that is coming or running."""

    tournament: Summary
    status: Status
    pairing: ShownPairing | None
    """Their game of this round, until it is over."""
    opponent: Player | None


class Honour(Struct):
    tournament: Summary
    place: int


def summary(db: Connection, tournament: Tournament) -> Summary:
    in_it = ENTRANTS.c.status != "removed" if tournament.round == 0 else ENTRANTS.c.seed.is_not(None)
    players = count(db, select(ENTRANTS.c.id).filter_by(tournament=tournament.id).where(in_it))
    fields = {name: getattr(tournament, name) for name in Summary.__struct_fields__ if name != "players"}
    shown = Summary(**fields, players=players)
    return shown if store.is_shown(db, tournament) else replace(shown, title=None)


def stamp(db: Connection, tournament_id: str) -> str:
    return f"{store.find(db, tournament_id).version}.{db.scalar(select(func.max(REVIEWS.c.id))) or 0}"


def view(db: Connection, tournament_id: str) -> View:
    tournament = store.find(db, tournament_id)
    entrants, pairings = store.entrants(db, tournament), store.pairings_of(db, tournament)
    table = standings(tournament.format, seeds_of(entrants), pairings, store.left_out(db, tournament))
    players = find_players(db, [each.wallet for each in entrants])
    return View(
        **asdict(summary(db, tournament)),
        stamp=stamp(db, tournament_id),
        maker=find_player(db, tournament.maker) if tournament.maker else None,
        entrants=[ShownEntrant(**asdict(each), player=players[each.wallet]) for each in entrants],
        standings=table,
        results=results_by_round(tournament.format, seeds_of(entrants), pairings),
        podium=honours.podium(db, tournament, table),
        pairings=[_shown(each) for each in pairings],
        unverified=sum(
            bool(each.result and each.match_id) and not (each.walkover or each.ticket_id) for each in pairings
        ),
    )


def _shown(pairing: StoredPairing) -> ShownPairing:
    return ShownPairing(**{name: getattr(pairing, name) for name in ShownPairing.__struct_fields__})


def coming_or_running() -> Select[Any]:
    chosen = select(TOURNAMENTS).where(TOURNAMENTS.c.phase.in_(UNFINISHED), store.SHOWN)
    return chosen.order_by(TOURNAMENTS.c.starts_at, TOURNAMENTS.c.id)


def finished() -> Select[Any]:
    return newest_first().filter_by(phase="finished").where(store.SHOWN)


def made_or_joined_by(wallet: str) -> Select[Any]:
    joined = TOURNAMENTS.c.id.in_(select(ENTRANTS.c.tournament).filter_by(wallet=wallet))
    return newest_first().where(joined | (TOURNAMENTS.c.maker == wallet))


def newest_first() -> Select[Any]:
    return select(TOURNAMENTS).order_by(TOURNAMENTS.c.starts_at.desc(), TOURNAMENTS.c.id)


def of_games(games: Sequence[str], tournaments: Select[Any]) -> Select[Any]:
    """Those of a game that the site no longer offers stay stored, and are not shown."""
    return tournaments.where(TOURNAMENTS.c.game.in_(games))


def page_of(db: Connection, tournaments: Select[Any], page: int) -> dict[str, Any]:
    rows = [summary(db, each) for each in _page(db, tournaments, page)]
    return {"tournaments": rows, **paging(db, tournaments)}


def _page(db: Connection, tournaments: Select[Any], page: int) -> Sequence[Tournament]:
    return store.find_all(db, on_page(tournaments, page))


def parts_of(db: Connection, games: Sequence[str], wallet: str) -> list[Part]:
    """The earliest first."""
    in_it = select(ENTRANTS.c.tournament).filter_by(wallet=wallet)
    coming = (TOURNAMENTS.c.phase == "coming") & TOURNAMENTS.c.id.in_(
        in_it.where(ENTRANTS.c.status != "removed")
    )
    running = (TOURNAMENTS.c.phase == "running") & TOURNAMENTS.c.id.in_(in_it.filter_by(status="checked_in"))
    own = select(TOURNAMENTS).where(coming | running).order_by(TOURNAMENTS.c.starts_at, TOURNAMENTS.c.id)
    return [_part(db, tournament, wallet) for tournament in _page(db, of_games(games, own), 1)]


def _part(db: Connection, tournament: Tournament, wallet: str) -> Part:
    entrant = store.entrant(db, tournament, wallet)
    assert entrant
    own = (PAIRINGS.c.first == wallet) | (PAIRINGS.c.second == wallet)
    for pairing in store.pairings(db, PAIRINGS.c.tournament == tournament.id, store.IS_OPEN, own):
        [opponent] = set(pairing.players) - {wallet}
        return Part(summary(db, tournament), entrant.status, _shown(pairing), find_player(db, opponent))
    return Part(summary(db, tournament), entrant.status, None, None)


def honours_of(db: Connection, games: Sequence[str], wallet: str, page: int) -> dict[str, Any]:
    """The newest first. `medals` counts the first, second and third places."""
    won = select(ENTRANTS.c.tournament, ENTRANTS.c.medal).filter_by(wallet=wallet).where(ENTRANTS.c.medal > 0)
    won = won.where(ENTRANTS.c.tournament.in_(of_games(games, select(TOURNAMENTS.c.id))))
    places = dict(db.execute(won).all())
    tournaments = newest_first().where(TOURNAMENTS.c.id.in_(won.with_only_columns(ENTRANTS.c.tournament)))
    return {
        "medals": [[*places.values()].count(place) for place in range(1, honours.LAST_PLACE + 1)],
        **paging(db, tournaments),
        "honours": [Honour(summary(db, each), places[each.id]) for each in _page(db, tournaments, page)],
    }
