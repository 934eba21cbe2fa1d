"""The `leaderboard` command."""

import click

from leaderboard.cli.audit import audit
from leaderboard.cli.erase import erase
from leaderboard.cli.events import events
from leaderboard.cli.ladder import rebuild_ladder
from leaderboard.cli.looks import list_looks
from leaderboard.cli.moderators import moderators
from leaderboard.cli.review import review
from leaderboard.cli.sdk import sdk
from leaderboard.cli.serve import serve
from leaderboard.cli.tournaments import tournaments
from leaderboard.cli.transfer import backup, copy, restore


@click.group(
    commands=[
        serve,
        review,
        moderators,
        erase,
        events,
        tournaments,
        rebuild_ladder,
        list_looks,
        copy,
        backup,
        restore,
        audit,
        sdk,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="replay-verifier")
def main() -> None:
    """A site where our games and your own are played, with boards of verified scores."""
