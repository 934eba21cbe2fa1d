"""`leaderboard copy`, `backup` and `restore`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

import click

from leaderboard.cli.options import data_option, database_option, located, require_boards
from leaderboard.log import notes, restoring
from leaderboard.log.witness import Witness
from leaderboard.runtime.clock import wall_clock
from leaderboard.schema import SCHEMA
from leaderboard.storage import Connection, backups, replacing
from leaderboard.storage.sqlite import FILE_NAME, SqliteDatabase
from leaderboard.storage.transfer import transfer

OWN_VERIFIER = "verifier"
LEDGER_BACKUP = "verifier.backup"

backup_argument = click.argument("folder", metavar="BACKUP", type=click.Path(path_type=Path))
replace_option = click.option("--replace", is_flag=True, help="Take the place of a site that is there.")


@click.command()
@data_option
@click.option("--to", "url", required=True, metavar="URL", help="postgresql://USER@HOST/NAME")
@replace_option
def copy(data: Path, url: str, replace: bool) -> None:
    """Copy a stopped site from its data folder to an empty PostgreSQL database, all or nothing."""
    with located(data, None) as source, located(data, url) as target:
        require_boards(source)
        target.exists()  # A wrong URL or password is found before the folder is upgraded.
        source.claim()
        source.migrate(SCHEMA)
        replaced, about_the_log = restoring.last_checkpoint(target), list[str]()

        def carry_on(db: Connection) -> None:
            about_the_log.append(restoring.after_copy(db, Witness(source), replaced, wall_clock()))

        transfer(source, target, SCHEMA, replace=replace, on_table=_print_table, finish=carry_on)
    click.echo(f"Copied the site to {target.name}. Serve it with --database and --verifier.")
    click.echo(f"{about_the_log[0]} If {data} is served again, it begins a new log.")
    if (data / OWN_VERIFIER).is_dir():
        click.echo(f"Its verifier goes on with: verifier serve --data {data / OWN_VERIFIER} --seal-within 10")


@click.command()
@backup_argument
@data_option
@database_option
def backup(folder: Path, data: Path, database: str | None) -> None:
    """Write the whole site into a new folder, with its own verifier's ledger and key. Play goes on."""
    has_own_verifier = not database and (data / OWN_VERIFIER).is_dir()
    with located(data, database) as source:
        require_boards(source)
        with backups.making(folder, source, SCHEMA) as partial:
            # The ledger is taken last, so that its feed has whatever the boards lack.
            if has_own_verifier:
                _run_verifier("backup", partial / LEDGER_BACKUP, data / OWN_VERIFIER)
    if has_own_verifier:
        click.echo(f"Backed up {source.name} and its verifier to {folder}. It holds keys: keep it secret.")
    else:
        click.echo(f"Backed up {source.name} to {folder}. It holds the public log's key: keep it secret.")
        click.echo("Its verifier needs `verifier backup`.")


@click.command()
@backup_argument
@data_option
@database_option
@replace_option
@click.option("--keep-ledger", is_flag=True, help="Leave the folder's own verifier as it is.")
@click.option(
    "--last-checkpoint",
    type=click.File("rb"),
    metavar="FILE",
    help="The last that the site signed. If the backup has all of it, the public log goes on.",
)
def restore(
    folder: Path,
    data: Path,
    database: str | None,
    replace: bool,
    keep_ledger: bool,
    last_checkpoint: BinaryIO | None,
) -> None:
    """Put a backup of either database into either, while no leaderboard serves it."""
    with located(data, database) as target:
        with_ledger = LEDGER_BACKUP in backups.check(folder) and not keep_ledger
        in_a_folder = isinstance(target, SqliteDatabase)
        if in_a_folder:
            target.claim()
        with located(data, database) as old:
            replaced = restoring.last_checkpoint(old) if replace else None
        with backups.unpacked(folder, SCHEMA, within=data if in_a_folder else None) as ready:
            about_the_log = _carry_the_log_on(ready, replaced, last_checkpoint)
            if in_a_folder:
                _restore_folder(folder, ready, data, with_ledger, replace)
                Witness(target).forget()
            else:
                transfer(ready, target, SCHEMA, replace=replace, on_table=_print_table)
    if with_ledger and not in_a_folder:
        click.echo(f"If its verifier is lost too, run: verifier restore {folder / LEDGER_BACKUP}")
    click.echo(f"Restored {folder} to {target.name}.\n{about_the_log}")


def _carry_the_log_on(ready: SqliteDatabase, replaced: str | None, file: BinaryIO | None) -> str:
    try:
        given = notes.saved_checkpoint(file.read(notes.MAX_FILE_BYTES + 1)) if file else None
        with ready.transaction(write=True) as db:
            return restoring.after_restore(db, replaced, given, wall_clock())
    except notes.BadNote as error:
        raise click.ClickException(f"Nothing was changed. --last-checkpoint: {error}") from None


def _restore_folder(
    backup: Path, ready: SqliteDatabase, data: Path, with_ledger: bool, replace: bool
) -> None:
    """All is made ready beside what is there, which is then moved aside and never deleted."""
    restored = [OWN_VERIFIER, FILE_NAME] if with_ledger else [FILE_NAME]
    if replacing.in_the_way(data, restored) and not replace:
        raise click.ClickException(f"{data} holds a site already. --replace moves it aside.")
    ready.close()
    if with_ledger:
        _run_verifier("restore", backup / LEDGER_BACKUP, ready.folder / OWN_VERIFIER)
    if aside := replacing.replace(data, ready.folder):
        click.echo(f"What was there is now in {aside}.")


def _run_verifier(command: str, file: Path, data: Path) -> None:
    arguments = [sys.executable, "-P", "-m", "verifier", command, "--data", str(data), "--", str(file)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(
            f"Nothing was changed, as `verifier {command}` failed. {done.stderr.strip()}"
        )


def _print_table(name: str, rows: int) -> None:
    click.echo(f"{rows:>12,}  {name}")
