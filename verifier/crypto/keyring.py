"""Ticket keys: making one, keeping one, and the MAC that they give."""

import os
import secrets
import tempfile
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import msgspec

from verifier.files import flush
from verifier.protocol.problems import CannotStart
from verifier.protocol.text import decode_text

MIN_KEY_LENGTH = 32
KEY_FILE = "keys.json"

_KEY_FILE_FORMAT = 1
_TAG_BYTES = 16


class Mac:
    """Tags text for one purpose and one audience. The first key signs and any verifies."""

    def __init__(self, keys: Sequence[str], purpose: str, audience: str, tag_bytes: int = _TAG_BYTES) -> None:
        derived = (blake2b(msgspec.json.encode([purpose, audience, key])).digest() for key in keys)
        self._hashes = [blake2b(key=key, digest_size=tag_bytes) for key in derived]

    def sign(self, text: str) -> str:
        return _tag(self._hashes[0], text)

    def tags(self, text: str) -> list[str]:
        """Give the tag under each key."""
        return [_tag(keyed, text) for keyed in self._hashes]

    def signed(self, text: str, tag: str) -> bool:
        """The tag covers the text as written and is compared as text, so neither has a second spelling."""
        if tag.isascii():
            for keyed in self._hashes:
                if secrets.compare_digest(_tag(keyed, text), tag):
                    return True
        return False


def _tag(keyed: blake2b, text: str) -> str:
    fresh = keyed.copy()
    fresh.update(text.encode())
    return fresh.hexdigest()


def new_key() -> str:
    return secrets.token_urlsafe(32)


def kept_keys(folder: Path) -> tuple[str, ...]:
    """Read the keys in a data folder. The first call makes one."""
    path = folder / KEY_FILE
    try:
        if not path.exists():
            _keep_new_key(path)
        stored = msgspec.json.decode(decode_text(path.read_bytes()), type=dict)
        if msgspec.convert(stored.get("format"), int) > _KEY_FILE_FORMAT:
            raise CannotStart(f"{path} comes from a newer verifier. Upgrade, or give another --data folder.")
        keys = msgspec.convert(stored.get("keys"), tuple[str, ...])
    except OSError as error:
        raise CannotStart(
            f"The data folder {folder} cannot be used ({error.strerror}). "
            "Give --data a folder that this user can read and write."
        ) from error
    except (msgspec.DecodeError, UnicodeError):
        keys = ()
    if not keys or min(map(len, keys)) < MIN_KEY_LENGTH:
        raise CannotStart(f"{path} is damaged. Restore it, or delete it and lose the rounds under way.")
    return keys


def _keep_new_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is its owner's alone. Linking it in shows it whole or not at all, and never replaces
    # the key of a verifier that started in the same instant.
    with tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as draft:
        draft.write(msgspec.json.encode({"format": _KEY_FILE_FORMAT, "keys": [new_key()]}))
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return
    flush(path.parent)
