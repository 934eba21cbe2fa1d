"""The name that players sign for, where the verifier has none of its own. No two sites share one.

Every name that the site has had is kept, since a round that began under one counts after it has changed.
"""

import ipaddress

from sqlalchemy import Column, select
from yarl import URL

from leaderboard.storage import Boolean, Connection, Database, Text, insert_new, table
from verifier.client import is_audience

LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
MAX_ADDRESS_LENGTH = 200

AUDIENCES = table(
    "audiences", Column("name", Text, primary_key=True), Column("is_random", Boolean, nullable=False)
)


def read_public_url(typed: str) -> URL:
    """Raises `ValueError`."""
    url = URL(typed.strip() if "://" in typed else f"https://{typed.strip()}")
    if url.scheme not in ("http", "https") or not url.host or url.user or url.password:
        raise ValueError("That is no address of a site")
    if len(address := _address(url)) > MAX_ADDRESS_LENGTH or not is_audience(address):
        raise ValueError(f"It may have {MAX_ADDRESS_LENGTH} letters, digits, dots, dashes and slashes")
    return url


def choose(database: Database, public_url: URL | None) -> str:
    """Give the site's name from now on. Only a new one is written, so a site starts on a full disk."""
    with database.transaction(write=False) as db:
        random_name, known = lasting_name(db), all_names(db)
    if public_url is None:
        return random_name
    name = f"{_address(public_url)}/{random_name}" if _is_local(public_url) else _address(public_url)
    if name not in known:
        with database.transaction(write=True) as db:
            insert_new(db, AUDIENCES, {"name": name, "is_random": False})
    return name


def lasting_name(db: Connection) -> str:
    """The random one, which stays the same whatever the site's address."""
    return str(db.execute(select(AUDIENCES.c.name).where(AUDIENCES.c.is_random)).scalar_one())


def all_names(db: Connection) -> set[str]:
    return set(db.scalars(select(AUDIENCES.c.name)))


def _address(url: URL) -> str:
    return str(url.origin()).partition("://")[2] + url.raw_path.rstrip("/")


def _is_local(url: URL) -> bool:
    """Whether a site on another network could have the same address."""
    host = (url.raw_host or "").rstrip(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_DOMAINS)
