"""Whom a request comes from, behind proxies too."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from aiohttp import web

from leaderboard.web.app_keys import SETTINGS

SUBSCRIBER_PREFIX_BITS = 64
"""One IPv6 subscriber has a whole network of this size to pick addresses from."""

_ADDRESS = web.RequestKey("client address", str)


def client_address(request: web.Request) -> str:
    if _ADDRESS not in request:
        forwarded = ",".join(request.headers.getall("X-Forwarded-For", ()))
        trusted = request.app[SETTINGS].trusted_proxies
        request[_ADDRESS] = first_untrusted_hop(request.remote or "", forwarded, trusted)
    return request[_ADDRESS]


def is_behind_unknown_proxy(request: web.Request) -> bool:
    """Whether the peer says that it forwards for somebody, and is not believed."""
    peer = first_untrusted_hop(request.remote or "", "", ())
    return "X-Forwarded-For" in request.headers and client_address(request) == peer


def first_untrusted_hop(peer: str, forwarded: str, trusted: Sequence[IPv4Network | IPv6Network]) -> str:
    """Walk back along `X-Forwarded-For` only while the hop that wrote it is a trusted proxy.

    Everything further left is the client's own text.
    """
    address = _parse(peer)
    if address is None:
        return peer
    for hop in reversed(forwarded.split(",")):
        if not any(address in network for network in trusted) or (earlier := _parse(hop)) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), SUBSCRIBER_PREFIX_BITS), strict=False))
    return str(address)


def _parse(hop: str) -> IPv4Address | IPv6Address | None:
    """Read an address, which some proxies write with its port: `1.2.3.4:80`, `[::1]:80`."""
    hop = hop.strip()
    if hop.startswith("["):
        hop = hop[1:].partition("]")[0]
    elif hop.count(":") == 1:
        hop = hop.partition(":")[0]
    try:
        address = ip_address(hop)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
