"""A page game's early check, and its verdict.

A page can play differently in a browser than in the verifier. Such a round is unconfirmed, and not false.
"""

from functools import partial

import msgspec
from aiohttp import web

from leaderboard.accepts.records import Verdict
from leaderboard.catalog import CATALOG, Game
from leaderboard.competitions.events import rounds as events
from leaderboard.monitoring import METRICS
from leaderboard.solo import dev_rounds, early_checks, host
from leaderboard.solo.confirmations import Confirmations
from leaderboard.solo.early_checks import EarlyChecks
from leaderboard.solo.logs import Post
from leaderboard.web.addresses import client_address
from leaderboard.web.app_keys import DATABASE, SETTINGS, STEADY_CLOCK, VERIFIER
from leaderboard.web.bodies import Body, json_response, read_json
from leaderboard.web.budgets import scaled
from verifier.client import Accept, Reject, RequestRefused

OF_THE_REPLAY = ("illegal_move", "score_mismatch", "over_limit", "rules_failed")
"""The verifier gives these only once the player's signature has passed."""

_EARLY_CHECKS = web.AppKey("early checks", EarlyChecks)
_CONFIRMATIONS = web.AppKey("confirmations", Confirmations)


class Check(Body):
    ticket: str


def setup(app: web.Application) -> None:
    games = [game for game in app[CATALOG].solo.values() if game.replay == "page"]
    per_address = scaled(app[SETTINGS], early_checks.PER_ADDRESS)
    app[_EARLY_CHECKS] = EarlyChecks(app[VERIFIER], app[DATABASE], app[STEADY_CLOCK], per_address)
    app[_CONFIRMATIONS] = Confirmations(app[METRICS], games)
    for game in games:
        app.router.add_post(f"/api/games/{game.name}/checks", partial(_post_check, game))
        if app[SETTINGS].dev and game.folder:
            app.router.add_post(
                f"/api/dev/rounds/{game.name}", partial(dev_rounds.post_round, game, game.folder)
            )


async def _post_check(game: Game, request: web.Request) -> web.Response:
    ticket = (await read_json(request, Check)).ticket.strip()
    differs = await request.app[_EARLY_CHECKS].differs(client_address(request), game, ticket)
    request.app[_CONFIRMATIONS].count(game, ticket, _user_agent(request), "early", confirmed=not differs)
    return json_response({"differs": differs})


async def judge(
    game: Game, request: web.Request, post: Post
) -> Accept | Verdict | Reject | dict[str, object]:
    """As `host.judge`. The reject of a round that was replayed also says what has become of its try."""
    count = partial(request.app[_CONFIRMATIONS].count, game, post.ticket, _user_agent(request), "post")
    try:
        verdict = await host.judge(request.app, game, client_address(request), post)
    except RequestRefused as refusal:
        if refusal.code in OF_THE_REPLAY:
            count(confirmed=False)
            await events.give_back_unconfirmed(request.app, post.ticket)
        raise
    if not isinstance(verdict, Reject):
        count(confirmed=True)
    elif verdict.reason in OF_THE_REPLAY:
        count(confirmed=False)
        is_given_back = await events.give_back_unconfirmed(request.app, post.ticket)
        return {**msgspec.to_builtins(verdict), "unconfirmed": True, "try_given_back": is_given_back}
    return verdict


def _user_agent(request: web.Request) -> str:
    return request.headers.get("User-Agent", "")
