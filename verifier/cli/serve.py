"""`verifier serve` and `verifier keygen`."""

import os
from pathlib import Path
from typing import Any

import click

from verifier import server
from verifier.cli.options import data_option, games_option, redis_option, setting
from verifier.crypto.keyring import new_key
from verifier.ledger import LedgerSettings
from verifier.runtime.logs import route_logging
from verifier.runtime.secrets import read_keys, read_password, read_tokens
from verifier.runtime.settings import Settings

_DEFAULT = Settings()
_YEAR_S = 365 * 86_400


def _seconds(least: int) -> dict[str, Any]:
    return {"type": click.IntRange(least, 10 * _YEAR_S), "metavar": "SECONDS"}


@click.command()
@setting("--host", "The address to listen on. Any but loopback needs a token.", default=_DEFAULT.host)
@setting("--port", "The port. 0 takes a free one.", default=_DEFAULT.port, type=click.IntRange(0, 65_535))
@setting("--socket", "Listen on this Unix socket in place of a port.", type=Path, metavar="PATH")
@setting("--workers", "How many processes answer.", default=_DEFAULT.workers, type=click.IntRange(1, 256))
@setting("--audience", "Your site's name, as players see it when they sign.", default=_DEFAULT.audience)
@games_option
@setting("--grace", "How long a ticket outlives its game's clock.", default=_DEFAULT.grace_s, **_seconds(0))
@setting("--seal-within", "Require a seal made this close to the game's end.", **_seconds(0))
@data_option
@redis_option
@setting("--redis-wait", "Answer once this many replicas hold a claim.", default=0, type=click.IntRange(0))
@setting("--redis-durable", "State that every write is on disk, where Redis will not say.", is_flag=True)
@setting(
    "--keep-feed", "How long the feed keeps a record.", default=_DEFAULT.ledger.keep_feed_s, **_seconds(1)
)
@setting(
    "--keep-unread",
    "How long it keeps one that a named reader has yet to read.",
    default=_DEFAULT.ledger.keep_unread_s,
    **_seconds(0),
)
def serve(**flags: Any) -> None:
    """Run the verifier.

    Secrets come from variables alone. Each has a twin, NAME_FILE, that names a file to read it from.

    \b
      VERIFIER_KEYS            Ticket keys, separated by commas. The first signs and any verifies.
                               Needed with --redis; otherwise one is made and kept in --data.
      VERIFIER_TOKEN           Where set, every /v1 route needs it as a bearer token.
                               To change it, give the old and the new for a while.
      VERIFIER_REDIS_PASSWORD  Keeps the password out of the --redis URL.
    """
    route_logging()
    tokens = read_tokens(os.environ)
    ledger = LedgerSettings(
        data_dir=flags["data"],
        redis_url=(flags["redis"] or "").strip() or None,
        redis_password=read_password(os.environ),
        redis_wait_replicas=flags["redis_wait"],
        redis_durable=flags["redis_durable"],
        keep_feed_s=flags["keep_feed"],
        keep_unread_s=flags["keep_unread"],
    )
    settings = Settings(
        host=flags["host"].strip(),
        port=flags["port"],
        socket=flags["socket"],
        workers=flags["workers"],
        audience=flags["audience"].strip(),
        games=flags["games"],
        grace_s=flags["grace"],
        seal_within_s=flags["seal_within"],
        keys=read_keys(os.environ),
        token=tokens[0] if tokens else None,
        other_tokens=tokens[1:],
        ledger=ledger,
    )
    server.serve(settings, click.get_current_context().obj)


@click.command()
def keygen() -> None:
    """Print a new secret, for VERIFIER_KEYS or VERIFIER_TOKEN."""
    click.echo(new_key())
