"""The `verifier` command."""

import click

from verifier.cli.adopt import adopt
from verifier.cli.audit import audit
from verifier.cli.backup import backup, restore
from verifier.cli.check import check
from verifier.cli.copy_rules import copy_rules
from verifier.cli.demo import demo
from verifier.cli.export import export
from verifier.cli.new import new
from verifier.cli.replay import replay
from verifier.cli.serve import keygen, serve
from verifier.client import RequestRefused, VerifierAway
from verifier.protocol.clock import system_clock
from verifier.protocol.problems import CannotStart


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except (CannotStart, VerifierAway, RequestRefused) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[serve, keygen, demo, adopt, new, check, copy_rules, replay, export, audit, backup, restore],
    # The context's object is the clock, which a test can replace and no user can.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "obj": system_clock},
)
@click.version_option(package_name="replay-verifier")
def main() -> None:
    """Replay a game's signed move log, and accept each true score once."""
