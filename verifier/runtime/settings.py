"""How a verifier is set up, and the checks that keep an unsafe set-up from starting."""

import ipaddress
import logging
import socket
from pathlib import Path

from msgspec import Struct, structs

from verifier.crypto.keyring import MIN_KEY_LENGTH, kept_keys
from verifier.ledger import LedgerSettings
from verifier.protocol.messages import NO_AUDIENCE, is_audience
from verifier.protocol.problems import CannotStart
from verifier.runtime.secrets import FITS_A_HEADER
from verifier.system import IS_WINDOWS

_SECRET_FIELDS = ("keys", "token", "other_tokens")

_log = logging.getLogger(__name__)


class Settings(Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: int = 8080
    socket: Path | None = None
    workers: int = 1
    games: Path | None = None
    audience: str = NO_AUDIENCE
    grace_s: int = 600
    seal_within_s: int | None = None
    keys: tuple[str, ...] = ()
    token: str | None = None
    other_tokens: tuple[str, ...] = ()
    """As good as `token`, so that hosts can move from one to the next."""
    ledger: LedgerSettings = LedgerSettings()

    @property
    def tokens(self) -> tuple[str, ...]:
        return () if self.token is None else (self.token, *self.other_tokens)

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return [(name, value) for name, value in structs.asdict(self).items() if name not in _SECRET_FIELDS]

    def __repr__(self) -> str:
        return f"Settings({''.join(f'{name}={value!r}, ' for name, value in self.__rich_repr__())}...)"


def checked(settings: Settings) -> Settings:
    """Refuse what is unsafe. Where the keys are the data folder's to keep, fill them in."""
    if IS_WINDOWS and (settings.workers > 1 or settings.socket):
        raise CannotStart(
            "On Windows a verifier has one worker, on a port. Leave out --workers and --socket."
        )
    if not is_audience(settings.audience):
        raise CannotStart("Give --audience your site's name in ASCII with no spaces, such as play.example.")
    if not all(map(FITS_A_HEADER.fullmatch, settings.tokens)):
        raise CannotStart("VERIFIER_TOKEN must be ASCII with no spaces. `verifier keygen` prints one.")
    if not (settings.token or settings.socket or _is_loopback(settings.host)):
        raise CannotStart(
            f"Other machines could reach {settings.host or 'every address'}. "
            "Set VERIFIER_TOKEN, or keep --host on 127.0.0.1."
        )
    for place, key in enumerate(settings.keys, 1):
        if len(key) < MIN_KEY_LENGTH:
            raise CannotStart(
                f"Key {place} of VERIFIER_KEYS has {len(key)} characters, and needs {MIN_KEY_LENGTH}. "
                "`verifier keygen` prints one."
            )
    if set(settings.keys) & set(settings.tokens):
        _log.warning("VERIFIER_TOKEN is also a ticket key, so a host can forge tickets. Give each its own.")
    if settings.keys:
        return settings
    if settings.ledger.redis_url:
        raise CannotStart(
            "With --redis, give every replica the same VERIFIER_KEYS. `verifier keygen` prints one."
        )
    return structs.replace(settings, keys=kept_keys(settings.ledger.data_dir))


def _is_loopback(host: str) -> bool:
    try:
        found = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(address[0]).is_loopback for *_, address in found)
