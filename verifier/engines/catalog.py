"""The games on offer: ours, installed plug-ins and game folders, and what sets a folder game apart."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import msgspec

from rules.catalog import CatalogError, load_catalog
from rules.contract import MAX_MOVES, Ruleset
from verifier.engines.folders import CannotLoad, FolderGame, load_folders
from verifier.protocol.limits import Limits
from verifier.protocol.problems import CannotStart, Problem, excerpt
from verifier.protocol.schema import Game

Catalog: TypeAlias = Mapping[str, Ruleset]


def load_games(folder: Path | None = None) -> Catalog:
    try:
        catalog = dict(load_catalog())
        found = load_folders(folder) if folder else []
    except (CatalogError, CannotLoad) as error:
        raise CannotStart(str(error)) from error
    for game in found:
        if game.name in catalog:
            raise CannotStart(f"{game.folder / 'game.json'}: another game has the name {game.name}.")
        catalog[game.name] = game
    return catalog


def find_game(catalog: Catalog, name: str) -> Ruleset:
    if game := catalog.get(name.strip().lower()):
        return game
    raise Problem(f"The `game` {excerpt(name)} is not on offer. Choose from {', '.join(catalog)}.")


def describe_game(game: Ruleset) -> Game:
    fields = {field.name: str(field.description) for field in game.setup_fields}
    if not isinstance(game, FolderGame):
        return Game(game.name, game.players, game.clock_ms, fields)
    more = {"players": game.players, "setup_fields": fields, "rules_hash": game.rules_hash}
    manifest = game.manifest
    unused = {"turn_ms": manifest.turn_ms if game.players == 2 else None, "stats": manifest.stats or None}
    return msgspec.convert(
        msgspec.structs.asdict(manifest) | more | unused | {"rule_files": sorted(game.files)}, Game
    )


def limits_of(catalog: Catalog) -> Limits:
    manifests = [game.manifest for game in catalog.values() if isinstance(game, FolderGame)]
    return Limits.for_logs([(each.max_moves, each.move_numbers) for each in manifests])


def max_moves(game: Ruleset) -> int:
    return game.manifest.max_moves if isinstance(game, FolderGame) else MAX_MOVES


def rules_hash(game: Ruleset) -> str | None:
    return game.rules_hash if isinstance(game, FolderGame) else None


def is_hidden(game: Ruleset) -> bool:
    return isinstance(game, FolderGame) and game.manifest.hidden


def takes_seals(game: Ruleset) -> bool:
    return not isinstance(game, FolderGame) or game.manifest.needs_seal
