"""Game folders on the leaderboard: each gets boards, ranked rounds and its page."""

from collections.abc import Mapping
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from leaderboard.accepts.entries import first_rules_hash
from leaderboard.accepts.records import Record
from leaderboard.boards.standings import Boards
from leaderboard.catalog.folders import agreement, dev_errors, file_routes
from leaderboard.catalog.folders.folder import FOLDERS
from leaderboard.catalog.ranked import RANKED_GAMES, RankedGame
from leaderboard.solo import routes as solo_routes
from leaderboard.solo.game import SoloGame
from leaderboard.storage import Connection
from leaderboard.web import pages
from leaderboard.web.app_keys import SETTINGS
from rules.contract import BadSetup
from rules.manifest import Manifest, chosen_word


class FolderBoards(Boards):
    """They rank the rules of the game's first entry, whatever a verifier is given later."""

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        if record.fields.get("rules_hash") == first_rules_hash(db, self.game):
            super().count(db, entry_id, record)


def ranked(manifest: Manifest) -> RankedGame:
    def setup_of(fields: Mapping[str, object]) -> str:
        return ",".join(f"{name}={fields.get(name)}" for name in manifest.options)

    return RankedGame(
        name=manifest.name,
        title=manifest.title,
        best=manifest.best,
        unit=manifest.unit,
        hidden=manifest.hidden,
        options=manifest.options,
        setup_fields=(*manifest.options, "secret" if manifest.hidden else "seed"),
        choice_names=tuple(manifest.options),
        choose=partial(_choose, manifest),
        boards=FolderBoards(manifest.name, setup_of, manifest.best).for_each_period(),
        page_path=f"/games/{manifest.name}/",
    )


def setup(app: web.Application) -> None:
    app.cleanup_ctx.append(agreement.check_at_start)
    app.middlewares.append(_agree_before_a_ticket)
    if app[SETTINGS].dev and (games := app[SETTINGS].games):
        dev_errors.setup(app, games)
    for folder in sorted(app[FOLDERS].values(), key=lambda each: int(each.name.partition("/")[2])):
        game = app[RANKED_GAMES][folder.name]
        solo_routes.add_game(app, f"/api/games/{game.name}", SoloGame.of(folder.manifest, game.find_entry))
        file_routes.add(app, folder, game.page_path)
        pages.add_spelling(app, f"/games/{game.name.partition('/')[0]}", game.page_path)


def _choose(manifest: Manifest, typed: Mapping[str, str]) -> dict[str, str]:
    if typed.keys() - manifest.options.keys():
        raise BadSetup(f"The options of {manifest.name} are: {', '.join(manifest.options) or 'none'}.")
    return {name: chosen_word(name, words, typed.get(name)) for name, words in manifest.options.items()}


@web.middleware
async def _agree_before_a_ticket(request: web.Request, handler: Handler) -> web.StreamResponse:
    name, _, action = request.path.removeprefix("/api/games/").rpartition("/")
    if request.method == "POST" and action == "tickets" and (folder := request.app[FOLDERS].get(name)):
        await agreement.require_agreement(request, folder)
    return await handler(request)
