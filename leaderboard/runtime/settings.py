"""What an operator can set."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from yarl import URL

PER_ADDRESS = 1200
PER_WALLET = 60


class CannotStart(Exception):
    """The leaderboard cannot run as it is set up. The message says what to change."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: URL | None = None
    desk_url: URL | None = None
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    games: Path | None = None
    looks: Path | None = None
    title: str | None = None
    logo: Path | None = None
    default_look: tuple[str, ...] = ()
    built_in: tuple[str, ...] = ("all",)
    no_wallets: bool = False
    dev: bool = False
    moderators: tuple[str, ...] = ()
    allow_origin: tuple[str, ...] = ()
    data: Path = Path("data/leaderboard")
    database: str | None = field(default=None, repr=False)
    """A PostgreSQL URL. With none, the database is a SQLite file in `data`."""
    database_password: str | None = field(default=None, repr=False)
    verifier: str | None = None
    """A URL or `unix:PATH`. With none, `serve` starts a verifier of its own."""
    verifier_token: str | None = field(default=None, repr=False)
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    rate_limit: int | None = None
    wallet_rate_limit: int | None = None

    @property
    def per_address(self) -> int:
        """How many requests of one kind, such as tickets or posts, an address may make in a minute."""
        return self.rate_limit or PER_ADDRESS

    @property
    def per_wallet(self) -> int:
        return self.wallet_rate_limit or self.rate_limit or PER_WALLET
