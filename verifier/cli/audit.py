"""`verifier audit`."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from verifier.cli.auditor import Auditor
from verifier.cli.options import UnusableFile, games_option, games_or_exit
from verifier.cli.record_files import records_in
from verifier.core.audit import BadRecord, RulesMissing
from verifier.engines.catalog import limits_of
from verifier.protocol.problems import Problem
from verifier.runtime.terminal import Progress, printable

_ROOM_IN_A_RECORD = 4  # times the largest body: a record also holds its verdict
_MOST_RULES_NAMED = 20

_LIMITS = (
    "An audit cannot prove that a ticket was really issued, that its times or its seal are true, that no "
    "record was left out, or that a person played. A witnessed round also rests on the host's word."
)


@click.command(epilog=_LIMITS)
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--audience",
    multiple=True,
    help="The site that every record must be for. Repeat it for an earlier name.  [default: the first's]",
)
@games_option
def audit(file: BinaryIO, audience: tuple[str, ...], games: Path | None) -> None:
    """Check exported records again, with no server and no key.

    FILE, or standard input, holds one record a line. For each, this checks the signatures, the replay, that
    the verdict agrees with the request and its ticket, and that no ticket comes twice.

    Exits with 1 if any is bad. Exits with 2 if the file holds none or cannot be read, or if the rules of
    any are not here.
    """
    counts: Counter[str] = Counter()
    progress = Progress()
    catalog, missing = games_or_exit(games), set[str]()
    most = limits_of(catalog).body_bytes * _ROOM_IN_A_RECORD
    with contextlib.closing(Auditor(catalog, *filter(None, audience))) as auditor:
        for line, text in _records(file, most):
            try:
                if text is None:
                    raise BadRecord(f"It is longer than {most:,} characters, so it is no single record.")
                counts["witnessed" if auditor.check(text.encode(), line).witnessed else "signed"] += 1
            except RulesMissing as rules:
                counts["unchecked"] += 1
                if len(missing) < _MOST_RULES_NAMED:
                    missing.add(str(rules))
            except BadRecord as fault:
                counts["bad"] += 1
                progress.clear()
                click.echo(f"Bad record on line {line}. {printable(str(fault))}")
            progress.show(f"Checked {counts.total():,} records, {counts['bad']:,} bad")
    progress.clear()
    site = f" for {printable(', '.join(auditor.audiences))}" if auditor.audiences else ""
    click.echo(
        f"Records{site}: {counts.total():,}. Sound and signed by every player: {counts['signed']:,}. "
        f"Sound and witnessed: {counts['witnessed']:,}. Bad: {counts['bad']:,}.\n{_LIMITS}"
    )
    if missing:
        click.echo(
            f"Not checked: {counts['unchecked']:,}, for lack of the rules of {', '.join(sorted(missing))}. "
            "Give their folder with --games, or install their plug-in."
        )
    if counts["bad"] or missing:
        raise click.exceptions.Exit(1 if counts["bad"] else 2)


def _records(file: BinaryIO, most_characters: int) -> Iterator[tuple[int, str | None]]:
    """A file that cannot be read, or has no record, is no pass."""
    line = 0
    try:
        for line, text in records_in(file, most_characters):
            yield line, text
    except Problem as problem:
        raise UnusableFile(problem.detail) from problem
    if not line:
        raise UnusableFile("The file holds no record, so nothing was checked.")
