"""Puts the leaderboard together."""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from aiohttp import web

from leaderboard import built_in, monitoring, round_routes
from leaderboard.accepts import audiences
from leaderboard.accepts.entries import first_rules_hash
from leaderboard.accepts.feed import FEED, Feed
from leaderboard.boards import routes as board_routes
from leaderboard.catalog import CATALOG, Catalog, agreement, dev_errors, dev_seats
from leaderboard.catalog import routes as game_routes
from leaderboard.competitions.contexts import CONTEXTS
from leaderboard.competitions.events import routes as event_routes
from leaderboard.competitions.tournaments import routes as tournament_routes
from leaderboard.counting import projections_of
from leaderboard.erasure import routes as erasure_routes
from leaderboard.identity import player_routes, sign_in_routes
from leaderboard.live import engine as live_engine
from leaderboard.log import routes as log_routes
from leaderboard.log.rules import pin as pin_rules
from leaderboard.looks import routes as look_routes
from leaderboard.moderation import routes as moderation_routes
from leaderboard.ratings import routes as ladder_routes
from leaderboard.ratings.rebuild import redo_stalled
from leaderboard.runtime.background import keep_running
from leaderboard.runtime.clock import Clock, steady_clock, wall_clock
from leaderboard.runtime.outages import Outages
from leaderboard.runtime.settings import CannotStart, Settings
from leaderboard.runtime.site_clock import SiteClock
from leaderboard.schema import SCHEMA
from leaderboard.storage import Database, StorageError, UnusableDatabase
from leaderboard.storage.locate import database_at
from leaderboard.web import downloads, limits, origins, pages, reloading
from leaderboard.web.app_keys import CLOCK, DATABASE, OUTAGES, SETTINGS, SITE_CLOCK, STEADY_CLOCK, VERIFIER
from leaderboard.web.bodies import MAX_BODY_BYTES
from leaderboard.web.problems import answer_problems
from leaderboard.web.wrong_addresses import answer_people
from verifier.client import VerifierClient

VERIFIER_RETRY_S = 3
"""Long enough to ride out a restart, and short enough for a player to wait."""


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    """The database that `settings` names, claimed for serving and only then brought up to date."""
    with ExitStack() as stack:
        try:
            database = stack.enter_context(
                database_at(settings.data, settings.database, settings.database_password)
            )
            database.claim()
            database.migrate(SCHEMA)
        except (UnusableDatabase, StorageError) as error:
            raise CannotStart(str(error)) from error
        yield database


def create_app(
    settings: Settings, database: Database, clock: Clock = wall_clock, steady: Clock = steady_clock
) -> web.Application:
    """Build the app around the verifier that `settings` names."""
    try:
        verifier = VerifierClient(
            settings.verifier or "",
            settings.verifier_token,
            retry_for_s=VERIFIER_RETRY_S,
            default_audience=audiences.choose(database, settings.public_url),
        )
    except StorageError as error:
        raise CannotStart(str(error)) from error
    except ValueError as error:
        raise CannotStart(f"{error} Change --verifier.") from error

    app = web.Application(
        middlewares=[answer_people, answer_problems],
        client_max_size=MAX_BODY_BYTES,
        handler_args={"auto_decompress": False},
    )
    app[SETTINGS] = settings
    app[CLOCK] = clock
    app[STEADY_CLOCK] = steady
    site_clock = SiteClock(clock, steady)
    app[SITE_CLOCK] = site_clock.now_ms
    app[OUTAGES] = Outages(database, site_clock)
    app[VERIFIER] = verifier
    app[DATABASE] = database
    app[CATALOG] = Catalog(built_in.offered(settings), settings.games)
    app[FEED] = Feed(verifier, database, projections_of(app[CATALOG]), clock)
    app.cleanup_ctx.append(_close_last)

    app[OUTAGES].setup(app)
    monitoring.setup(app)
    player_routes.setup(app)
    app.add_routes(sign_in_routes.routes)
    pages.setup(app)
    built_in_pages = [game.page_path for game in app[CATALOG].built_in.values()]
    look_routes.setup(app, built_in_pages, has_matches=bool(app[CATALOG].matches))
    origins.setup(app)
    limits.setup(app)
    downloads.setup(app)
    round_routes.setup(app)
    live_engine.setup(app)
    agreement.setup(app, first_rules_hash, pin_rules)
    game_routes.setup(app)
    app.add_routes(board_routes.routes)
    ladder_routes.setup(app)
    built_in.setup(app)
    event_routes.setup(app)
    tournament_routes.setup(app)
    log_routes.setup(app, CONTEXTS)
    moderation_routes.setup(app)
    erasure_routes.setup(app)
    if settings.dev and settings.games:
        dev_errors.setup(app, settings.games)
        dev_seats.setup(app)
        reloading.setup(app, settings.games)
    keep_running(app, app[FEED].follow)
    keep_running(app, partial(redo_stalled, database))
    return app


async def _close_last(app: web.Application) -> AsyncIterator[None]:
    async with app[VERIFIER], app[DATABASE].connected():
        yield
