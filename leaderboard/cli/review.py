"""`leaderboard review`."""

import re
from collections.abc import Sequence
from typing import Any

import click
import msgspec

from leaderboard import built_in
from leaderboard.accepts.listing import COMPARISONS, Condition, Listed, list_entries, stored_games
from leaderboard.cli.ladder import rebuild_now
from leaderboard.cli.options import on_the_database
from leaderboard.cli.tables import print_table, utc
from leaderboard.identity.players import player_id
from leaderboard.moderation import marks
from leaderboard.moderation.acts import Act, Action, CannotAct, perform
from leaderboard.moderation.review import history
from leaderboard.ratings.ladder import Ladder
from leaderboard.ratings.rebuild import outdated
from leaderboard.runtime.clock import wall_clock
from leaderboard.storage import Database

CONDITION = re.compile(rf"\s*(\w+)\s*({'|'.join(COMPARISONS)})\s*(-?\d{{1,18}})\s*")

ACTS: dict[Action, str] = {
    "hide": """Take an entry, an event, a card, or all that a wallet has and will have, off the site.

    An entry is named by its ticket id or its replay's link, an event by its link, and a card as card:WALLET.
    """,
    "restore": "Undo a `hide`.",
    "approve": "Mark an entry as reviewed, which boards show and can filter by.",
    "unapprove": "Undo an `approve`.",
    "dismiss": "Take something off the queue, and change nothing else.",
}


@click.group()
def review() -> None:
    """Look over entries, and hide or restore them. Safe while the leaderboard runs; nothing is deleted."""


def _condition(text: str) -> Condition:
    if not (parts := CONDITION.fullmatch(text)):
        raise click.BadParameter(
            f"{text!r} is not a name, a comparison and a whole number, such as 'flips>=70'."
        )
    return Condition(parts[1], parts[2], int(parts[3]))


@review.command("list")
@on_the_database
@click.option("--game", type=str.strip, metavar="NAME", help="This game alone. Give its version too.")
@click.option("--wallet", type=player_id, metavar="WALLET", help="This wallet's alone.")
@click.option(
    "--where",
    "conditions",
    type=_condition,
    multiple=True,
    metavar="TEST",
    help="Such as 'flips>=70'. Repeatable.",
)
@click.option("--hidden", "hidden_only", is_flag=True, help="Hidden entries alone.")
@click.option("--sort", default="accepted_at", show_default=True, metavar="NAME", help="A signal, or score.")
@click.option("--ascending", is_flag=True, help="Lowest first.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=20, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def list_(database: Database, as_json: bool, game: str | None, **choice: Any) -> None:
    """List rounds and matches by their signals.

    \b
    leaderboard review list --where 'score>=20' --sort instant_flips_percent
    """
    with database.transaction(write=False) as db:
        entries = list_entries(db, game=game, **choice)
        known = {*(each.name for each in built_in.GAMES), *stored_games(db)}
        if game and not entries and game.lower() not in map(str.lower, known):
            raise click.BadParameter(f"Use one of: {', '.join(sorted(known))}.", param_hint="--game")
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(entries), nl=False)
    elif entries:
        signals = list(dict.fromkeys(name for entry in entries for name in entry.signals))
        heading = ["entry", "game", "accepted (UTC)", "score", *signals, "marks", "wallets"]
        print_table([heading, *(_cells(entry, signals) for entry in entries)])
    else:
        click.echo("No entry matches.")


@review.command()
@on_the_database
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, show_default=True)
def queue(database: Database, limit: int) -> None:
    """List what deserves a look, the newest first. A running leaderboard fills the list."""
    with database.transaction(write=False) as db:
        found = marks.open_marks(db, marks.waiting(db, limit))
    rows = [[each.subject, utc(each.marked_at), each.kind, each.detail] for each in found]
    if rows:
        print_table([["subject", "when (UTC)", "mark", "detail"], *rows])
    else:
        click.echo("The queue is empty.")


@review.command("history")
@on_the_database
def history_(database: Database) -> None:
    """List every act, with its moderator where it was signed at the desk."""
    with database.transaction(write=False) as db:
        acts = history(db)
    rows = [["when (UTC)", "action", "entry or wallet", "reason", "moderator"]]
    rows += [
        [utc(act.reviewed_at), act.action, act.subject, act.reason, act.moderator or "-"] for act in acts
    ]
    print_table(rows if any(act.moderator for act in acts) else [row[:-1] for row in rows])


def _add_act(action: Action, about: str) -> None:
    @review.command(action, help=about, context_settings={"ignore_unknown_options": True})
    @click.argument("subject")
    @on_the_database
    @click.option("--reason", default="", help="A note for `review history`.")
    def act(subject: str, database: Database, reason: str) -> None:
        try:
            with database.transaction(write=True) as db:
                [outcome] = perform(db, Act.read(db, action, [subject], reason), None, wall_clock())
                to_rebuild = outdated(db)
        except CannotAct as error:
            raise click.ClickException(str(error)) from None
        click.echo(outcome)
        for game in to_rebuild:
            rebuild_now(database, Ladder(game))


for _action, _about in ACTS.items():
    _add_act(_action, _about)


def _cells(entry: Listed, signals: Sequence[str]) -> list[str]:
    states = ",".join(state for state in ("copy", "hidden", "reviewed") if getattr(entry, state))
    figures = [str(entry.signals.get(name, "-")) for name in signals]
    wallets = " ".join(filter(None, (entry.wallet, entry.opponent)))
    return [
        entry.ticket_id,
        entry.game,
        utc(entry.accepted_at),
        str(entry.score),
        *figures,
        states or "-",
        wallets,
    ]
