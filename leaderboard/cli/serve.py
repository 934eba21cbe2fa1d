"""`leaderboard serve`."""

import asyncio
import logging
import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

import click
from yarl import URL

from leaderboard.accepts.audiences import read_public_url
from leaderboard.cli import dev, server
from leaderboard.cli.options import (
    data_option,
    database_option,
    database_password,
    games_option,
    looks_option,
    setting,
)
from leaderboard.moderation.desk_host import read_desk_url
from leaderboard.monitoring import LOG_LINES_DROPPED
from leaderboard.runtime.clock import Clock
from leaderboard.runtime.settings import PER_ADDRESS, PER_WALLET, CannotStart, Settings
from leaderboard.web.origins import read_origin
from rules.text import forbidden_character
from verifier.client import read_token, wallet_address
from verifier.runtime.logs import route_logging

MAX_TITLE_CHARACTERS = 60


def _networks(
    _context: click.Context, _flag: click.Parameter, text: str
) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(each, strict=False) for each in text.replace(",", " ").split())
    except ValueError as error:
        raise click.BadParameter(
            f"{error}. Give addresses or networks, such as 127.0.0.1,10.0.0.0/8."
        ) from None


def _origins(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(read_origin(each) for each in " ".join(texts).replace(",", " ").split())
    except ValueError as error:
        raise click.BadParameter(f"{error}. Give one like https://games.example, or *.") from None


def _public_url(_context: click.Context, _flag: click.Parameter, text: str | None) -> URL | None:
    try:
        return read_public_url(text) if text else None
    except ValueError as error:
        raise click.BadParameter(f"{error}. Give one like https://play.example.") from None


def _desk_url(_context: click.Context, _flag: click.Parameter, text: str | None) -> URL | None:
    try:
        return read_desk_url(text) if text else None
    except ValueError as error:
        raise click.BadParameter(f"{error}. Give one like https://desk.play.example.") from None


def _title(_context: click.Context, _flag: click.Parameter, text: str | None) -> str | None:
    title = " ".join((text or "").split())
    if len(title) > MAX_TITLE_CHARACTERS:
        raise click.BadParameter(f"It has {len(title)} characters, and {MAX_TITLE_CHARACTERS} is the most.")
    if character := forbidden_character(title):
        raise click.BadParameter(f"It may not hold the character U+{ord(character):04X}.")
    return title or None


def _names(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(texts).replace(",", " ").lower().split())


def _wallets(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    wallets = []
    for number, typed in enumerate(re.findall(r"[^\s,;'\"\[\]]+", " ".join(texts)), 1):
        try:
            wallets.append(wallet_address(typed))
        except ValueError as error:  # It is not repeated, since it may be a secret key.
            raise click.BadParameter(f"Wallet number {number} is not an address. {error}") from None
    return tuple(wallets)


@click.command()
@setting("--host", help="The address to listen on. 0.0.0.0 lets phones on your network in.")
@setting("--port", type=click.IntRange(0, 65535), help="The port to listen on. 0 takes a free one.")
@setting(
    "--public-url",
    callback=_public_url,
    metavar="URL",
    help="Where players reach the site. They read it in what they sign.",
)
@setting(
    "--desk-url",
    callback=_desk_url,
    metavar="URL",
    help="Another name of this server, where moderators use passkeys. By default, desk. before the site's.",
)
@setting("--verifier", metavar="URL", help="A verifier's URL, or unix:PATH. With none, one is started.")
@data_option
@database_option
@setting(
    "--trusted-proxies",
    default="",
    callback=_networks,
    metavar="NETWORKS",
    help="The proxies whose X-Forwarded-For is believed, separated by commas.",
)
@setting(
    "--rate-limit",
    type=click.IntRange(min=1),
    help=f"Requests of one kind a minute, from one address. {PER_ADDRESS} by default.",
)
@setting(
    "--wallet-rate-limit",
    type=click.IntRange(min=1),
    help=f"The same for one wallet. {PER_WALLET} by default, or --rate-limit where that is set.",
)
@setting(
    "--metrics-port", type=click.IntRange(0, 65535), help="A port of its own for /metrics. None by default."
)
@setting("--metrics-host", help="The address that the metrics are served on.")
@games_option
@setting(
    "--built-in",
    multiple=True,
    callback=_names,
    metavar="NAMES",
    help="Which of our games to offer: all, none, or their names, separated by commas.",
)
@setting("--title", callback=_title, help="The site's name, on every page and in the SDK's sheets.")
@setting(
    "--logo",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A square picture for the header, the browser's tab and a link's preview.",
)
@looks_option
@setting(
    "--default-look",
    multiple=True,
    callback=_names,
    metavar="LOOKS",
    help="The arena, the skin or both that players see until they choose, such as daylight,candy.",
)
@setting("--no-wallets", is_flag=True, help="Players have a name and a guest key, and no wallet is offered.")
@setting("--dev", is_flag=True, help="Load --games anew as they are edited, and keep no boards.")
@setting(
    "--allow-origin",
    multiple=True,
    callback=_origins,
    metavar="ORIGIN",
    help="Another site whose pages may use /sdk.js and the JSON routes. Repeatable.",
)
@setting(
    "--moderators",
    multiple=True,
    callback=_wallets,
    metavar="WALLETS",
    help="The wallets that may use /admin, separated by commas.",
)
@click.pass_obj
def serve(clocks: tuple[Clock, Clock] | None, /, **flags: Any) -> None:
    """Serve the games and their boards.

    The token for --verifier comes from VERIFIER_TOKEN, or from the file that VERIFIER_TOKEN_FILE names.
    """
    route_logging(on_drop=LOG_LINES_DROPPED.inc)
    logging.getLogger("leaderboard").setLevel(logging.INFO)
    try:
        token = _token() if flags["verifier"] else None
        password = database_password() if flags["database"] else None
        settings = Settings(**flags, verifier_token=token, database_password=password)
        asyncio.run((dev.serve if settings.dev else server.serve)(settings, *clocks or ()))
    except CannotStart as error:
        raise click.ClickException(str(error)) from None


def _token() -> str | None:
    try:
        return read_token()
    except ValueError as error:
        raise CannotStart(str(error)) from None
