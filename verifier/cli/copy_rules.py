"""`verifier copy-rules`."""

from pathlib import Path

import click

from rules.manifest import manifest_text
from verifier.engines.folders import CannotLoad, load_folders


@click.command("copy-rules")
@click.argument("folder", type=Path)
@click.argument("target", type=Path)
def copy_rules(folder: Path, target: Path) -> None:
    """Copy a game's rules to TARGET as the verifier runs them, for a server of your own to give to pages.

    The copy has game.json and each file of the rules, with `**` rewritten as Math.pow. Give the verifier
    FOLDER itself. `leaderboard serve` needs no copy.
    """
    from rules.portable import portable_module

    if not (folder / "game.json").is_file():
        raise click.ClickException(f"{folder} is not one game's folder: it has no game.json.")
    if folder.resolve().is_relative_to(target.resolve()):
        raise click.ClickException(
            f"A copy in {target} could overwrite the game itself. Choose another folder."
        )
    try:
        [game] = load_folders(folder)
        for name, data in game.files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(portable_module(name, data))
        (target / "game.json").write_bytes(manifest_text((folder / "game.json").read_bytes()).encode())
    except (CannotLoad, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Copied the rules of {game.name} to {target}.")
