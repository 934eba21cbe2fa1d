"""A game's folder, its entries and the verifier must all have the same rules."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress

import msgspec
from aiohttp import web
from sqlalchemy import Column, select

from leaderboard.catalog import CATALOG
from leaderboard.catalog.folder import Folder, Rules
from leaderboard.runtime.settings import CannotStart
from leaderboard.storage import Connection, Text, table, upsert
from leaderboard.web.app_keys import DATABASE, VERIFIER
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem
from verifier.client import Games, RequestRefused, VerifierAway

RETRY_AFTER_S = 30

# Which files the verifier last named as a game's rules, for a start while it is away.
RULE_FILES = table(
    "rule_files",
    Column("game", Text, primary_key=True),
    Column("rules_hash", Text, nullable=False),
    Column("names", Text, nullable=False),
    clustered=True,
)

FirstRules = Callable[[Connection, str], str | None]
"""Gives the `rules_hash` of a game's first entry."""
_FIRST_RULES: web.AppKey[FirstRules] = web.AppKey("first rules")
PinRules = Callable[[Connection, str, str], None]
"""Puts a game's `rules_hash` in the public log."""
_PIN_RULES: web.AppKey[PinRules] = web.AppKey("pin rules")

log = logging.getLogger(__name__)


class Disagreement(CannotStart):
    """The message tells the operator what to do."""


def setup(app: web.Application, first_rules: FirstRules, pin_rules: PinRules) -> None:
    app[_FIRST_RULES], app[_PIN_RULES] = first_rules, pin_rules
    app.cleanup_ctx.append(_check_at_start)


async def _check_at_start(app: web.Application) -> AsyncIterator[None]:
    folders = list(app[CATALOG].folders.values())
    for folder in folders:
        folder.rules = await app[DATABASE].read(_last_known, folder, app[_FIRST_RULES])
    if folders:
        with suppress(VerifierAway, RequestRefused):
            await agree(app, folders)
    yield


async def require_agreement(request: web.Request, folder: Folder) -> None:
    """The verifier may have been restarted with other rules since it was last asked."""
    limit(request, "requests")
    try:
        await agree(request.app, [folder])
    except Disagreement as error:
        log.error("%s", error)
        detail = f"{folder.manifest.title} is being changed, so nothing can be ranked just now."
        raise Problem(503, detail, RETRY_AFTER_S) from error


async def agree(app: web.Application, folders: Sequence[Folder]) -> None:
    offered = await app[VERIFIER].games()
    for folder in folders:
        rules_hash, names = _offer(offered, folder)
        rules = folder.rules if folder.agreed else folder.read_rules(names)
        if not folder.agreed and rules.hash == rules_hash:
            await app[DATABASE].write(_remember, folder, rules, app[_FIRST_RULES], app[_PIN_RULES])
            folder.rules, folder.agreed = rules, True
        if rules.hash != rules_hash:
            raise Disagreement(
                f"The verifier's rules of {folder.name} are not those in {folder.path}. "
                "Give both programs the same folder as --games, and restart them."
            )


def _offer(offered: Games, folder: Folder) -> tuple[str, list[str]]:
    for game in offered.games:
        if game.name == folder.name and game.rules_hash and game.rule_files:
            return game.rules_hash, game.rule_files
    raise Disagreement(f"The verifier does not offer {folder.name}. Start it with --games {folder.path}.")


def _last_known(db: Connection, folder: Folder, first_rules: FirstRules) -> Rules:
    known = db.execute(select(RULE_FILES).where(RULE_FILES.c.game == folder.name)).first()
    if known is None:
        return folder.rules
    rules = folder.read_rules(msgspec.json.decode(known.names))
    if first_rules(db, folder.name) == known.rules_hash != rules.hash:
        raise _changed(folder)
    return rules


def _remember(db: Connection, folder: Folder, rules: Rules, first_rules: FirstRules, pin: PinRules) -> None:
    if first_rules(db, folder.name) not in (None, rules.hash):
        raise _changed(folder)
    names = msgspec.json.encode(list(rules.files)).decode()
    upsert(db, RULE_FILES, {"game": folder.name, "rules_hash": rules.hash, "names": names})
    pin(db, folder.name, rules.hash)


def _changed(folder: Folder) -> Disagreement:
    slug, version = folder.name.split("/")
    return Disagreement(
        f"The rules of {folder.name} have changed since its first entry, and its boards would mix two games. "
        f'Put the old rules back, or give the new ones the name "{slug}/{int(version) + 1}" in '
        f"{folder.path / 'game.json'}. While you work on a game, serve it with --dev."
    )
