"""What makes a folder's rules these rules and no others."""

import re
from collections.abc import Mapping
from hashlib import sha256

import msgspec

from rules.manifest import Manifest


def plain_module(data: bytes) -> bytes:
    """A module as it is hashed, whichever editor saved it. Raises `UnicodeDecodeError`."""
    return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig")).encode()


def rules_hash(manifest: Manifest, files: Mapping[str, bytes]) -> str:
    """Tickets and records carry this, so its recipe must never change."""
    identity: list[object] = [
        "rules/1",
        [manifest.ticks_per_s, manifest.clock_ms, manifest.max_moves, manifest.move_numbers],
        [round(manifest.work * 1000), manifest.real_time, manifest.hidden],
        list(manifest.options.items()),
        [[name, sha256(data).hexdigest()] for name, data in sorted(files.items())],
    ]
    # A game that uses none of these has the hash that it had before they existed.
    if manifest.players == 2:
        identity.append(["match", manifest.turn_ms, manifest.best])
    if manifest.replay == "page":
        identity.append(["page", manifest.recorder, manifest.screen, manifest.trust, manifest.best])
    if manifest.stats:
        identity.append(["stats", sorted(manifest.stats), manifest.tie_breaks])
    return sha256(msgspec.json.encode(identity)).hexdigest()
