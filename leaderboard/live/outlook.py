"""Whether two players' next match would be rated, which their ready check tells them."""

from aiohttp import web
from msgspec import Struct
from sqlalchemy import select

from leaderboard.catalog import Game
from leaderboard.identity.hidden import is_hidden
from leaderboard.live import store
from leaderboard.live.tables import MATCHES, SEATS
from leaderboard.ratings.meetings import RATED_MEETINGS, PairDay, is_exempt, meetings_so_far
from leaderboard.storage import Connection
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import json_response, read_wallet


class Outlook(Struct):
    meetings: int
    """Today's, outside the operator's tournaments."""
    unverified: int
    """Results of theirs that would be meetings too, once they are signed and accepted."""
    hidden: list[str]
    exempt: bool
    """The match that they are at is of an operator's tournament, so their meetings do not matter."""
    rated_meetings: int = RATED_MEETINGS


async def get_outlook(game: Game, request: web.Request) -> web.Response:
    first, second = (read_wallet(request.match_info[name]) for name in ("first", "second"))
    pair = PairDay.of(game.name, first, second, request.app[CLOCK]())
    return json_response(await request.app[DATABASE].read(_outlook, pair))


def _outlook(db: Connection, pair: PairDay) -> Outlook:
    wallets = (pair.first, pair.second)
    both_seated = (MATCHES.c.id.in_(select(SEATS.c.match_id).filter_by(wallet=each)) for each in wallets)
    states = db.scalars(select(MATCHES.c.state).filter_by(game=pair.game).where(*both_seated)).all()
    matches = [store.decode(state) for state in states]
    ended = [each for each in matches if each.has_result and each.both_moved]
    return Outlook(
        meetings=meetings_so_far(db, pair),
        unverified=sum(not is_exempt(db, each.context) for each in ended),
        hidden=[each for each in wallets if is_hidden(db, each)],
        exempt=any(is_exempt(db, each.context) for each in matches if not each.has_result),
    )
