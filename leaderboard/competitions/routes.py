"""The routes by which a maker manages an event or a tournament, and what all their routes share."""

from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import msgspec
from aiohttp import web

from leaderboard.boards.selection import MAX_PAGE
from leaderboard.catalog import CATALOG
from leaderboard.competitions.makers import Competition, Kind, T
from leaderboard.identity.passes import signed_in
from leaderboard.storage import Connection
from leaderboard.web.app_keys import CLOCK, DATABASE
from leaderboard.web.bodies import Body, json_response, read_json, read_number, read_wallet
from leaderboard.web.limits import limit

CALLER = web.RequestKey("signed-in wallet", str)


class SignedIn(Body):
    key: str = msgspec.field(name="pass")


class WithTerms(SignedIn, Generic[T]):
    terms: T


class Removal(SignedIn):
    wallet: str


B = TypeVar("B", bound=SignedIn)
P = ParamSpec("P")


class Routes(Generic[T]):
    """Those under `/api/events` or `/api/tournaments`. `show` answers with the one that has an id."""

    def __init__(
        self, kind: Kind[T, Any], show: Callable[[web.Request, str], Awaitable[web.Response]]
    ) -> None:
        self._kind = kind
        self._show = show
        self._with_terms: type[WithTerms[T]] = WithTerms[kind.terms]  # type: ignore[name-defined]

    def shared(self) -> list[web.RouteDef]:
        path = f"/api/{self._kind.noun}s"
        return [
            web.get(path + "/{id}", self._get),
            web.post(path, self._make),
            web.post(path + "/{id}/edits", self._edit),
            web.post(path + "/{id}/cancellation", self._cancel),
            web.post(path + "/{id}/removals", self._remove),
        ]

    def id(self, request: web.Request) -> str:
        return self._kind.id_in(request.match_info["id"])

    async def read(self, request: web.Request, shape: type[B], limited_as: str = "changes to") -> B:
        """The body of a signed-in request, whose wallet is then `request[CALLER]`."""
        body = await read_json(request, shape)
        request[CALLER] = await signed_in(request.app, body.key)
        limit(request, f"{limited_as} {self._kind.noun}s", request[CALLER])
        return body

    async def change(
        self,
        request: web.Request,
        act: Callable[Concatenate[Connection, str, P], Competition],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> web.Response:
        """Act as the caller, and answer with what was changed."""
        changed = await request.app[DATABASE].write(act, request[CALLER], *args, **kwargs)
        return await self._show(request, changed.id)

    async def _get(self, request: web.Request) -> web.Response:
        return await self._show(request, self.id(request))

    async def _make(self, request: web.Request) -> web.Response:
        body, games = await self.read(request, self._with_terms), self._kind.games(request.app[CATALOG])
        return await self.change(request, self._kind.make, body.terms, games, now(request))

    async def _edit(self, request: web.Request) -> web.Response:
        body, games = await self.read(request, self._with_terms), self._kind.games(request.app[CATALOG])
        return await self.change(request, self._kind.edit, self.id(request), body.terms, games, now(request))

    async def _cancel(self, request: web.Request) -> web.Response:
        await self.read(request, SignedIn)
        return await self.change(request, self._kind.cancel, self.id(request), now(request))

    async def _remove(self, request: web.Request) -> web.Response:
        wallet = read_wallet((await self.read(request, Removal)).wallet)
        return await self.change(request, self._kind.remove, self.id(request), wallet, now(request))


def now(request: web.Request) -> int:
    return request.app[CLOCK]()


def page_number(request: web.Request) -> int:
    return read_number(request.query, "page", default=1, most=MAX_PAGE)


def answer(fields: dict[str, Any], now_ms: int) -> web.Response:
    """With the site's time, since a phone's own may be wrong."""
    return json_response(fields | {"now": now_ms})
