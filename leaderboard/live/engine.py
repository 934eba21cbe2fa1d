"""Puts the live engine together, and gives each two-player game its routes."""

from functools import partial

from aiohttp import web

from leaderboard.accepts.feed import FEED
from leaderboard.catalog import CATALOG, Game, agreement
from leaderboard.live import no_shows, online, outlook, rematches, routes, sockets
from leaderboard.live.app_keys import ERRANDS, LOBBY, MESSAGE_LIMITER, REFEREE, REGISTRY
from leaderboard.live.connection import CONNECTIONS, UPGRADE_WARNINGS, abort_connections
from leaderboard.live.errands import Errands
from leaderboard.live.live_match import Services
from leaderboard.live.lobby import Lobby
from leaderboard.live.presence import Presence
from leaderboard.live.referee import Referee
from leaderboard.live.registry import MatchRegistry
from leaderboard.live.scheduler import Scheduler
from leaderboard.runtime.background import keep_running
from leaderboard.web.app_keys import DATABASE, OUTAGES, SITE_CLOCK, STEADY_CLOCK, VERIFIER
from leaderboard.web.rate_limit import RateLimiter
from verifier.client import IssuedTicket, VerifierAway


def setup(app: web.Application) -> None:
    database, presence = app[DATABASE], Presence(app[DATABASE])
    services = Services(database, app[SITE_CLOCK], app[OUTAGES], presence)
    services.listeners.extend([partial(no_shows.note, services), rematches.announce])
    app[REGISTRY] = MatchRegistry(services, app[CATALOG].matches)
    app[ERRANDS] = Errands(app[VERIFIER], app[FEED], database, app[SITE_CLOCK], partial(_check_rules, app))
    app[REFEREE] = Referee(app[REGISTRY], app[ERRANDS], app[VERIFIER])
    app[LOBBY] = Lobby(app[REGISTRY], app[ERRANDS])
    app[MESSAGE_LIMITER] = RateLimiter(app[STEADY_CLOCK], sockets.MESSAGES_PER_MINUTE)
    app[CONNECTIONS] = set()
    app[UPGRADE_WARNINGS] = RateLimiter(app[STEADY_CLOCK], 1)
    if database.shared:
        keep_running(app, presence.keep_reporting)
        keep_running(app, presence.keep_checking_peers)
    keep_running(app, Scheduler(app[REGISTRY], app[ERRANDS], app[REFEREE]).run)
    keep_running(app, app[LOBBY].pair_as_they_come)
    app.on_shutdown.append(abort_connections)
    for game in app[CATALOG].matches.values():
        for prefix in game.api_paths:
            _add_routes(app, game, prefix)


async def _check_rules(app: web.Application, issued: IssuedTicket) -> None:
    """The verifier may have been away as the site started, or have come back with other rules."""
    folder = app[CATALOG].folders.get(issued.game)
    if folder and not (folder.agreed and folder.rules.hash == issued.rules_hash):
        try:
            await agreement.agree(app, [folder])
        except agreement.Disagreement as error:
            raise VerifierAway(str(error)) from error


def _add_routes(app: web.Application, game: Game, prefix: str) -> None:
    for add_route, path, handler in (
        (app.router.add_post, "invitations", routes.post_invitation),
        (app.router.add_get, "invitations/{id}", routes.get_invitation),
        (app.router.add_post, "invitations/{id}/withdrawal", routes.post_withdrawal),
        (app.router.add_get, "matches", routes.get_matches),
        (app.router.add_get, "online", online.get_online),
        (app.router.add_get, "outlook/{first}/{second}", outlook.get_outlook),
        (app.router.add_get, "lobby", sockets.lobby_socket),
        (app.router.add_get, "lobby/{invitation_id}", sockets.lobby_socket),
        (app.router.add_get, "matches/{match_id}", sockets.match_socket),
        (app.router.add_get, "matches/{match_id}/rematch/lobby", sockets.lobby_socket),
    ):
        add_route(f"{prefix}/{path}", partial(handler, game))
