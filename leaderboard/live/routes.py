"""Routes that lead to a match: invitations, and the list of live matches."""

from aiohttp import web
from msgspec import Struct
from sqlalchemy import ColumnElement, func, select

from leaderboard.catalog import Game
from leaderboard.identity import passes
from leaderboard.identity.hidden import HIDDEN
from leaderboard.identity.players import Player, find_players
from leaderboard.live import invitations, store
from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.events import Declined
from leaderboard.live.match import Status, StoredMatch
from leaderboard.live.tables import MATCHES, SEATS
from leaderboard.ratings.ladder import Ladder
from leaderboard.storage import Connection
from leaderboard.web.app_keys import DATABASE, SITE_CLOCK
from leaderboard.web.bodies import Body, json_response, read_json, read_wallet
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem

LISTED_MATCHES = 50


class InvitationRequest(Body):
    pass_key: str


class Listed(Struct):
    id: str
    players: list[Player]
    ratings: list[int | None]
    status: Status
    moves: int | None
    """None in a hidden game."""
    board: str
    clock_ms: int


async def post_invitation(game: Game, request: web.Request) -> web.Response:
    game.check_open()
    wallet, app = await _inviter(request, "invitations"), request.app
    return json_response(await app[DATABASE].write(invitations.invite, game.name, wallet, app[SITE_CLOCK]()))


async def post_withdrawal(game: Game, request: web.Request) -> web.Response:
    """Also declines a ready check that the invitation has led to. A match that has started goes on."""
    wallet, app = await _inviter(request, "withdrawals"), request.app
    if match_id := await app[DATABASE].write(
        invitations.withdraw, game.name, request.match_info["id"], wallet
    ):
        async with app[REGISTRY].open(match_id) as live:
            if live and live.match.wallets[0] == wallet:
                await live.apply(Declined(0))
    return json_response({})


async def _inviter(request: web.Request, kind: str) -> str:
    key = (await read_json(request, InvitationRequest)).pass_key
    wallet = await request.app[DATABASE].read(passes.holder, key, request.app[SITE_CLOCK]())
    limit(request, kind, wallet)
    if wallet is None:
        raise Problem(403, "Your pass has run out. Sign for a new one.")
    return wallet


async def get_invitation(game: Game, request: web.Request) -> web.Response:
    now_ms = request.app[SITE_CLOCK]()
    found = await request.app[DATABASE].read(invitations.find, game.name, request.match_info["id"], now_ms)
    if found is None:
        raise Problem(404, invitations.NOT_FOUND)
    return json_response(found)


async def get_matches(game: Game, request: web.Request) -> web.Response:
    """The newest live matches. With `wallet`, all of that wallet's that are not closed."""
    wallet = read_wallet(request.query["wallet"]) if "wallet" in request.query else None
    total, newest = await request.app[DATABASE].read(newest_matches, game.name, wallet, LISTED_MATCHES)
    services, now_ms, listed = request.app[REGISTRY].services, request.app[SITE_CLOCK](), []
    for match, players, ratings in newest:
        clock_ms = match.excusing(services.excused_ms(match, now_ms)).clock_ms(now_ms)
        moves = None if game.hidden else match.move_count
        listed.append(Listed(match.id, players, ratings, match.status, moves, match.outcome.board, clock_ms))
    return json_response({"total": total, "matches": listed})


def newest_matches(
    db: Connection, game: str, wallet: str | None, count: int
) -> tuple[int, list[tuple[StoredMatch, list[Player], list[int | None]]]]:
    """How many there are, and each of the newest with its players and their ratings."""
    chosen = (MATCHES.c.game == game) & (
        _watchable() if wallet is None else _seated(SEATS.c.wallet == wallet)
    )
    states = select(MATCHES.c.state).where(chosen).order_by(MATCHES.c.started_at.desc(), MATCHES.c.id)
    matches = [store.decode(state) for state in db.scalars(states.limit(count))]
    total = db.execute(select(func.count()).select_from(MATCHES).where(chosen)).scalar_one()
    wallets = [each for match in matches for each in match.wallets]
    players, ratings = find_players(db, wallets), Ladder(game).ratings_of(db, wallets)
    return total, [
        (match, [players[each] for each in match.wallets], [*map(ratings.get, match.wallets)])
        for match in matches
    ]


def _watchable() -> ColumnElement[bool]:
    hidden = select(HIDDEN.c.subject).where(HIDDEN.c.subject == SEATS.c.wallet).exists()
    return (MATCHES.c.status == "playing") & _seated(SEATS.c.playing) & ~_seated(SEATS.c.playing & hidden)


def _seated(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return MATCHES.c.id.in_(select(SEATS.c.match_id).where(condition))
