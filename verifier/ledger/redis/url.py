"""Reads `--redis`. No message here quotes the URL, since any part of a mistyped one may be a password."""

import re
import ssl
from typing import Literal, NamedTuple, cast
from urllib.parse import SplitResult, unquote, urlsplit

from msgspec import Struct

from verifier.ledger.contract import LedgerUnfit

Mode = Literal["standalone", "sentinel", "cluster"]

_SCHEME = re.compile(r"(?:redis(?P<tls>s)?(?:\+(?P<mode>sentinel|cluster))?|unix)://", re.IGNORECASE)
_HOST = re.compile(
    r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?))(?::(?P<port>\d{1,5}))?",
    re.ASCII | re.IGNORECASE,
)
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")


class Address(NamedTuple):
    host: str
    port: int | None
    """None where the host is the path of a Unix socket."""

    def __str__(self) -> str:
        return self.host if self.port is None else f"{self.host}:{self.port}"


class Login(Struct, frozen=True):
    username: str
    password: str

    def __repr__(self) -> str:
        return "Login(...)"


class RedisUrl(Struct, frozen=True, kw_only=True):
    mode: Mode
    addresses: list[Address]
    database: int
    master_name: str
    login: Login | None
    sentinel_login: Login | None
    tls: dict[str, str] | None
    """The TLS options, or None for no TLS."""


def read_url(text: str, password: str | None) -> RedisUrl:
    """Read a URL. A password that is given apart from it wins over its own."""
    scheme = _SCHEME.match(text.strip())
    if not scheme:
        raise _bad(
            "must start with redis://, redis+sentinel://, redis+cluster:// (rediss for TLS) or unix://"
        )
    mode = cast(Mode, (scheme["mode"] or "standalone").lower())
    userinfo, hosts, url = _split(scheme.string[scheme.end() :])
    options = _options(url.query, mode, tls=bool(scheme["tls"]))
    if scheme[0].lower() == "unix://":
        addresses, steps = [_socket(hosts, url.path)], []
    else:
        addresses, steps = _addresses(hosts, mode), [unquote(step) for step in url.path.split("/") if step]
    if mode == "sentinel" and not steps:
        raise _bad("must name the master, as in redis+sentinel://host1,host2,host3/mymaster")
    master_name = steps.pop(0) if mode == "sentinel" else ""
    # One word before the @ is a password, as redis-cli has it, unless the password is given apart.
    username, _, own_password = (userinfo if ":" in userinfo or password else f":{userinfo}").partition(":")
    return RedisUrl(
        mode=mode,
        addresses=addresses,
        database=_database("/".join(steps) or options.get("db", "0"), mode),
        master_name=master_name,
        login=_login(unquote(username), password or unquote(own_password)),
        sentinel_login=_login(options.get("sentinel_username", ""), options.get("sentinel_password", "")),
        tls=_tls(options) if scheme["tls"] else None,
    )


def _split(text: str) -> tuple[str, str, SplitResult]:
    # By hand, because `urlsplit` refuses a list of IPv6 hosts, and quotes the password when it does.
    authority = re.split("[/?#]", text, maxsplit=1)[0]
    rest = text[len(authority) :]
    if "@" in rest or "#" in rest:
        raise _bad("has a stray @ or #. In a password, write / ? # @ as %2F %3F %23 %40")
    userinfo, _, hosts = authority.rpartition("@")
    return userinfo, hosts, urlsplit(f"//host{rest}")


def _options(query: str, mode: Mode, *, tls: bool) -> dict[str, str]:
    # Not `parse_qsl`, which would turn a password's + into a space.
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    options = {name: unquote(value) for name, _, value in pairs}
    known = ["db", *(_TLS_OPTIONS if tls else ()), *(_SENTINEL_OPTIONS if mode == "sentinel" else ())]
    if options.keys() - known:
        raise _bad(f"has an unknown option. With this scheme it takes: {', '.join(known)}")
    return options


def _addresses(hosts: str, mode: Mode) -> list[Address]:
    addresses = []
    for host in hosts.split(","):
        match = _HOST.fullmatch(host.strip())
        port = int(match["port"] or (26379 if mode == "sentinel" else 6379)) if match else 0
        if not match or not 0 < port < 65536:
            raise _bad("needs a host, or host:port with a port from 1 to 65535")
        addresses.append(Address(match["ipv6"] or match["name"], port))
    if mode == "standalone" and len(addresses) > 1:
        raise _bad("lists several hosts, which takes redis+sentinel:// or redis+cluster://")
    return addresses


def _socket(hosts: str, path: str) -> Address:
    if hosts or not path:
        raise _bad("needs the socket's full path, as in unix:///run/redis.sock")
    return Address(unquote(path), None)


def _database(text: str, mode: Mode) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise _bad("must give the database as a number, as in redis://host/0")
    if mode == "cluster" and int(text):
        raise _bad("names a database, but a cluster has database 0 alone")
    return int(text)


def _login(username: str, password: str) -> Login | None:
    return Login(username, password) if username or password else None


def _tls(options: dict[str, str]) -> dict[str, str]:
    """Load the files once now, since later a bad one would look like an outage."""
    files = {name: options[name] for name in _TLS_OPTIONS if name in options}
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if "ssl_ca_certs" in files:
            context.load_verify_locations(files["ssl_ca_certs"])
        if files.keys() - {"ssl_ca_certs"}:
            context.load_cert_chain(files.get("ssl_certfile", ""), files.get("ssl_keyfile"), password="")
    except (OSError, ValueError) as error:
        raise _bad(
            f"names a TLS file that cannot be loaded ({error}). Check {', '.join(_TLS_OPTIONS)}"
        ) from None
    return files


def _bad(problem: str) -> LedgerUnfit:
    return LedgerUnfit(f"The --redis URL {problem}.")
