"""What a leaf says in place of a name that must not be public for ever.

A plain hash of a name that can be guessed is that name. So each name is hashed with a salt of its own, which
comes from the log's secret and is served only beside a record that shows the name anyway.
"""

import hmac
import re
from collections.abc import Callable
from hashlib import sha256

from leaderboard.identity.erased import ERASED_PREFIX

PREFIX = "#"
SALT_BYTES = 16
PUBLIC_SALT = "00" * SALT_BYTES
"""That of a wallet which a leaf of format 1 holds as it is, so that a reader knows it in later leaves too."""

_WALLET = re.compile("[1-9A-HJ-NP-Za-km-z]{32,44}")


def alias_of(name: str, salt: str) -> str:
    """Raises `ValueError` for a salt of another length, with which one alias could stand for two names."""
    if len(raw := bytes.fromhex(salt)) != SALT_BYTES:
        raise ValueError(f"A salt has {SALT_BYTES} bytes.")
    return PREFIX + sha256(raw + name.encode()).hexdigest()


def is_wallet(player: str) -> bool:
    return _WALLET.fullmatch(player) is not None


def salt_from(secret: bytes, name: str) -> str:
    """So a name has the same alias in every leaf of a site."""
    return hmac.digest(secret, name.encode(), "sha256")[:SALT_BYTES].hex()


class Aliases:
    def __init__(self, salt: Callable[[str], str]) -> None:
        self.salt = salt

    def of(self, name: str) -> str:
        return alias_of(name, self.salt(name))

    def of_player(self, player: str) -> str:
        """An erased player keeps the alias that they had."""
        if player.startswith(ERASED_PREFIX):
            return PREFIX + player.removeprefix(ERASED_PREFIX)
        return self.of(player)
