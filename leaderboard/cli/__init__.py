"""The `leaderboard` command."""

import click

from leaderboard.cli.review import review
from leaderboard.cli.serve import serve


@click.group(commands=[serve, review], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="replay-verifier")
def main() -> None:
    """A site where Noku and Beads are played, with boards of verified scores."""
