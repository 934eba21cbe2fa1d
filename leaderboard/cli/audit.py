"""`leaderboard audit`."""

import asyncio
from pathlib import Path
from typing import BinaryIO

import click
from yarl import URL

from leaderboard import built_in
from leaderboard.accepts.access import Access
from leaderboard.audit import summary
from leaderboard.audit.report import Report
from leaderboard.audit.visitor import site_address
from leaderboard.catalog import Catalog
from leaderboard.cli.options import games_option
from leaderboard.competitions.events.store import id_in
from leaderboard.log import notes
from leaderboard.runtime.settings import CannotStart
from rules.contract import BadSetup
from verifier.protocol.problems import CannotStart as CannotLoadRules
from verifier.runtime.terminal import Progress, printable


class Unusable(click.ClickException):
    """Exit code 1 is kept for a site that is at fault."""

    exit_code = 2


def _address(_context: click.Context, _parameter: click.Parameter, typed: str) -> URL:
    try:
        return site_address(typed)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _checkpoint(_context: click.Context, _parameter: click.Parameter, file: BinaryIO | None) -> str | None:
    if file is None:
        return None
    try:
        note = notes.saved_checkpoint(file.read(4 * notes.MAX_NOTE_BYTES + 1))
        notes.read_checkpoint(note)
    except notes.BadNote as error:
        raise click.BadParameter(f"The file holds no checkpoint or proof. {error}") from None
    return note


def _room(typed: str) -> str:
    try:
        return next(game for game in built_in.GAMES if game.has_rooms).choose({"room": typed})["room"]
    except BadSetup as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("url", callback=_address)
@click.option(
    "--since",
    type=click.File("rb"),
    callback=_checkpoint,
    metavar="CHECKPOINT",
    help="A saved checkpoint or proof, which the log must extend.",
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="If the site passes, write its checkpoint here, for the next --since.",
)
@click.option(
    "--room", "rooms", type=_room, multiple=True, metavar="CODE", help="A room to check too, or its link."
)
@click.option(
    "--event", "events", type=id_in, multiple=True, metavar="LINK", help="An unlisted event to check too."
)
@games_option
def audit(
    url: URL,
    since: str | None,
    save: Path | None,
    rooms: tuple[str, ...],
    events: tuple[str, ...],
    games: Path | None,
) -> None:
    """Check a site from outside, with no access but a visitor's.

    This checks the site's public log, and every signature and replay in it. It then works out the boards, the
    ladders, and the tables of events and tournaments anew, and names any difference from those served.
    Rules that --games does not give are downloaded from the site, and run in the sandbox.

    Exits with 1 if the site is at fault, and with 2 if the audit could not be completed.
    """
    # No other command runs a game's rules, so none of them loads the sandbox.
    from leaderboard.audit.run import Audit
    from verifier.offline import RecordChecker

    if save and not save.parent.is_dir():
        raise Unusable(f"--save: there is no folder {save.parent}.")
    try:
        checker, catalog = RecordChecker(games), Catalog(built_in.GAMES, games)
    except (CannotStart, CannotLoadRules) as error:
        raise Unusable(str(error)) from None
    progress = Progress()

    def say(line: str) -> None:
        progress.clear()
        click.echo(printable(line))

    report = Report(on_fault=lambda fault: say(f"Fault: {fault}"), on_progress=progress.show)
    try:
        asyncio.run(
            Audit(checker, catalog, report, access=Access(frozenset(rooms), frozenset(events))).run(
                url, since
            )
        )
    except KeyboardInterrupt:
        report.stopped = "It was interrupted."
    for sentence in summary.sentences(report):
        say(sentence)
    if code := summary.exit_code(report):
        raise click.exceptions.Exit(code)
    if save:
        _save(save, report.checkpoint)


def _save(path: Path, note: str) -> None:
    """It may be the file that --since named, which a failed write must not spoil."""
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_bytes(note.encode())
        draft.replace(path)
    except OSError as error:
        raise Unusable(f"The checkpoint cannot be written to {path}: {error.strerror}.") from None
